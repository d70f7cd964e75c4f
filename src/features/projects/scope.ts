import { RookeryError } from "../../core/errors.js";
import type { Selection } from "../../core/selection.js";
import { didYouMean } from "../../core/suggest.js";
import { quote } from "../../core/text.js";
import { findableTypes, findStates, stateOf } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import { hidesUnreadable } from "../../engine/privacy.js";
import type { Snapshot } from "../../store/port.js";
import { placesInScope, projectsOf } from "./neighbours.js";
import { matchProjects, type Project } from "./project.js";

export async function projectsInScope(
  context: Context,
  snapshot: Snapshot,
  everywhere = false,
): Promise<Selection["projects"]> {
  if (everywhere) return undefined;
  const places = await placesInScope(await allProjects(context, snapshot), context.scope);
  return [null, ...new Set(places.flatMap(({ projects }) => projects))];
}

export function allProjects(context: Context, snapshot: Snapshot): Promise<Project[]> {
  return findStates<Project>(snapshot, { reader: context.principal, types: ["project"] });
}

/** None outside a project, or in a place where nothing was ever remembered. */
export async function projectsHere(context: Context, snapshot: Snapshot): Promise<Project[]> {
  const checkout = context.scope.checkout();
  return checkout ? projectsOf(await allProjects(context, snapshot), checkout) : [];
}

/** On a server, a repository in which a member keeps only private things is nobody else's to know of. */
export async function visibleProjects(context: Context, snapshot: Snapshot): Promise<Project[]> {
  const all = await allProjects(context, snapshot);
  if (!hidesUnreadable(context)) return all;
  const visible = new Set<Project>();
  for (const project of all) {
    const query = {
      reader: context.principal,
      types: [...findableTypes(context), "page"],
      projects: [project.id],
    };
    if (!visible.has(project) && (await snapshot.count(query)) > 0)
      for (const same of matchProjects(all, project.marks)) visible.add(same);
  }
  return all.filter((project) => visible.has(project));
}

export async function findProject(context: Context, snapshot: Snapshot, name: string): Promise<Project> {
  const known = await visibleProjects(context, snapshot);
  const [project, ...others] = known.filter(
    (one) => one.id === name || one.name.toLowerCase() === name.toLowerCase(),
  );
  const nextStep = 'Run the command inside that project, with the project ".".';
  if (!project) {
    const hint = didYouMean(name, new Set(known.map((one) => one.name)));
    throw new RookeryError("not_found", `No project is named ${quote(name)}.`, hint + nextStep);
  }
  if (others.length > 0)
    throw new RookeryError("ambiguous", `Several projects are named ${quote(name)}.`, nextStep);
  return project;
}

export async function projectName(snapshot: Snapshot, id: string | undefined): Promise<string | undefined> {
  return id === undefined ? undefined : ((await stateOf<Project>(snapshot, id))?.name ?? id);
}
