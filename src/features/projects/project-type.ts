import * as z from "zod/mini";
import { digest } from "../../core/digest.js";
import { sameJson } from "../../core/objects.js";
import { type ChangeOf, headOf, type RecordType } from "../../core/records.js";
import { WORKSPACE_AUDIENCE } from "../../core/visibility.js";
import { type Marks, mergeMarks, NO_MARKS, type Project } from "./project.js";

const texts = z.readonly(z.array(z.string()));

const PAYLOADS = {
  "project.seen": z.strictObject({
    name: z.string(),
    marks: z.strictObject({ folders: texts, remotes: texts, roots: texts }),
  }),
};

type ProjectChange = ChangeOf<typeof PAYLOADS>;

export const projectType: RecordType<Project, ProjectChange> = {
  name: "project",
  payloads: PAYLOADS,
  apply: (project, event) => ({
    type: "project",
    ...headOf(event),
    name: project?.name ?? event.payload.name,
    marks: mergeMarks(project?.marks ?? NO_MARKS, event.payload.marks),
  }),
  listing: (project) => ({
    facet: { type: "project", audience: WORKSPACE_AUDIENCE },
    status: "active",
    at: Date.parse(project.updatedAt),
  }),
};

/** From the most portable mark, so that two homes usually give one repository the same id. */
export function newProjectId(marks: Marks): string {
  return `project:${digest(marks.remotes[0] ?? marks.roots[0] ?? marks.folders[0])}`;
}

export function decideSeen(project: Project | undefined, name: string, marks: Marks): ProjectChange[] {
  const nothingNew = project && sameJson(mergeMarks(project.marks, marks), project.marks);
  return nothingNew ? [] : [{ type: "project.seen", payload: { name, marks } }];
}
