import { join } from "node:path";
import { requireConfirmed } from "../../core/consent.js";
import { invalidField } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { asFlag, flag, list, type Parsed, phrase } from "../../engine/fields.js";
import { type Context, requireHuman } from "../../engine/operation.js";
import { isInside, resolvedPath } from "../../machine/paths.js";
import { allProjects, enterProject, findProject, mergeMarks, seeProject } from "../projects/index.js";
import { configOf, writeConfig } from "./git/config.js";
import type { Keep } from "./git/keep.js";
import { gitFolderOf, MIRROR_FOLDER } from "./git/layout.js";
import { leaveOut, letIn } from "./git/left-out.js";
import { requireMemfs } from "./git/memfs.js";
import { projectsOf } from "./git/sharing.js";

const [HERE, NONE] = [".", "none"];

export const SETTINGS = {
  addProjects: asFlag(
    list(`Projects to share, or to let in again: by name, or "${HERE}" for this one`, "list"),
    { singular: "add-project", placeholder: "NAME" },
  ),
  removeProjects: asFlag(
    list("Projects to stop sharing, or to leave out of the home's or an agent's keep", "list"),
    { singular: "remove-project", placeholder: "NAME" },
  ),
  skipJunk: flag("Leave out new caches, build debris and large binaries"),
  atEnd: flag("Sync in the background when a conversation ends"),
  memfs: asFlag(phrase(`A Letta MEMFS repository to commit and mirror, or "${NONE}"`, LIMITS.pathBytes), {
    placeholder: "DIR",
  }),
  pushMemfs: flag("Push that repository too"),
};

/** The keep with these settings. The one that travels with it is written to its folder. */
export async function withSettings(
  context: Context,
  keep: Keep,
  settings: Parsed<typeof SETTINGS>,
): Promise<Keep> {
  const {
    addProjects = [],
    removeProjects = [],
    skipJunk,
    atEnd = keep.atEnd,
    pushMemfs = keep.pushMemfs,
  } = settings;
  const named = checkSettings(context, keep, settings);
  const memfs = settings.memfs === undefined ? keep.memfs : named;

  const [added, removed] = [
    await projectIds(context, addProjects, "addProjects"),
    await projectIds(context, removeProjects, "removeProjects"),
  ];
  const all = await context.read((snapshot) => allProjects(context, snapshot));
  const kept = (keep.projects ?? []).filter(({ id }) => !projectsOf(all, removed).has(id));
  const shared = projectsOf(
    all,
    kept.map(({ id }) => id),
  );
  const projects = [
    ...kept,
    ...added.filter((id) => !shared.has(id)).map((id) => ({ id, confirmed: false })),
  ];

  if (keep.audience !== "shared") {
    for (const id of added) letIn(keep.folder, all, id);
    for (const id of removed) {
      const same = all.filter((project) => projectsOf(all, [id]).has(project.id));
      leaveOut(keep.folder, same.map(({ marks }) => marks).reduce(mergeMarks));
    }
  }
  if (skipJunk !== undefined && skipJunk !== configOf(keep).skipJunk) {
    gitFolderOf(keep.folder);
    writeConfig(keep.folder, { ...configOf(keep), skipJunk });
  }
  return defined({
    ...keep,
    projects: keep.audience === "home" ? undefined : projects,
    atEnd,
    memfs,
    pushMemfs,
  });
}

/** Changes nothing. Gives the MEMFS folder that the settings name. */
export function checkSettings(
  context: Context,
  { audience, folder }: Pick<Keep, "audience" | "folder">,
  { addProjects = [], memfs }: Parsed<typeof SETTINGS>,
): string | undefined {
  if (audience !== "shared" && addProjects.length > 0) requireHuman(context, "let a project into a keep");
  if (addProjects.length > 0) requireConfirmed(context.principal, "share a project");
  if (memfs === undefined || memfs === NONE) return undefined;
  const [named, mirror] = [
    resolvedPath(context.scope.absolute(memfs)),
    join(resolvedPath(folder), MIRROR_FOLDER),
  ];
  requireMemfs(named);
  if (isInside(named, mirror) || isInside(mirror, named))
    throw invalidField("memfs", `overlaps its own mirror, ${mirror}`, "Name a repository outside the keep.");
  return named;
}

export async function projectIds(
  context: Context,
  names: readonly string[],
  field: string,
): Promise<string[]> {
  const ids = [];
  for (const name of names) {
    const seenProject = name === HERE ? await seeProject(context) : undefined;
    if (name === HERE && !seenProject)
      throw invalidField(
        field,
        "is needed, since there is no project here",
        "Run it in the project, or name one.",
      );
    ids.push(
      seenProject
        ? await context.writeAside((writer) => enterProject(context, writer, seenProject))
        : (await context.read((snapshot) => findProject(context, snapshot, name))).id,
    );
  }
  return ids;
}
