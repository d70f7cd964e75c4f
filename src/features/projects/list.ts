import { operation } from "../../engine/operation.js";
import type { Marks } from "./project.js";
import { visibleProjects } from "./scope.js";

export interface ProjectSummary {
  readonly id: string;
  readonly name: string;
  /** With the name, as `place.project`, they put a call in this project. */
  readonly marks: Marks;
}

export const listProjects = operation({
  summary: "List the projects in which something was saved",
  fields: {},
  readOnly: true,
  served: true,
  run: (context): Promise<{ items: ProjectSummary[] }> =>
    context.read(async (snapshot) => ({
      items: (await visibleProjects(context, snapshot))
        .map(({ id, name, marks }) => ({ id, name, marks }))
        .toSorted((a, b) => a.name.localeCompare(b.name)),
    })),
});
