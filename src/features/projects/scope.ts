import { actorKey } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import type { Selection } from "../../core/selection.js";
import { didYouMean } from "../../core/suggest.js";
import { quote } from "../../core/text.js";
import { choices, flag, type Parsed, phrase } from "../../engine/fields.js";
import { findStates, RECORD_TYPES } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import type { SearchSpace } from "../../search/search.js";
import type { SearchFilter } from "../../search/search-index.js";
import type { Snapshot, StoredRecord } from "../../store/port.js";
import { findParty } from "../agents/parties.js";
import { KINDS, type Recallable } from "../memory/rules/memory.js";
import { type AnyWork, asRecallable } from "../work/any-work.js";
import { isWork } from "../work/work.js";
import { placesInScope, projectsOf } from "./neighbours.js";
import { matchProjects, type Project } from "./project.js";

// Which memories a read is about: those the actor may see, here, and as the filters narrow them.

export const RECALLED_TYPES = ["memory", "section", "todo", "memo", "kudos", "council"] as const;

export const SCOPE_FIELDS = {
  kind: choices("Only these kinds", KINDS),
  agent: phrase("Only what this agent wrote, or me, or human"),
  allProjects: flag("Every project, not just this one and what is global"),
};

export async function selectMemories(
  context: Context,
  snapshot: Snapshot,
  { kind, agent, allProjects: everywhere }: Parsed<typeof SCOPE_FIELDS>,
): Promise<Selection> {
  const author = agent === undefined ? undefined : await findParty(context, snapshot, agent, "agent");
  return {
    reader: context.principal,
    types: ["memory"],
    kinds: kind?.length ? kind : undefined,
    author: author && actorKey(author.actor),
    projects: await projectsInScope(context, snapshot, everywhere),
  };
}

export async function projectsInScope(
  context: Context,
  snapshot: Snapshot,
  everywhere = false,
): Promise<Selection["projects"]> {
  if (everywhere) return undefined;
  const places = await placesInScope(await allProjects(context, snapshot), context.workplace);
  return [null, ...new Set(places.flatMap(({ projects }) => projects))];
}

export async function searchSpaceOf(snapshot: Snapshot, filter: SearchFilter): Promise<SearchSpace> {
  return {
    corpus: await snapshot.corpus(filter),
    load: async (documents) =>
      documents.length > 0 ? (await snapshot.documents(documents)).map(recallableOf) : [],
  };
}

export function recallableOf({ state }: StoredRecord): Recallable {
  const record = state as Recallable | AnyWork;
  return isWork(record) ? asRecallable(record) : record;
}

export function allProjects(context: Context, snapshot: Snapshot): Promise<Project[]> {
  return findStates<Project>(snapshot, { reader: context.principal, types: ["project"] });
}

/** None outside a project, or in a place where nothing was ever remembered. */
export async function projectsHere(context: Context, snapshot: Snapshot): Promise<Project[]> {
  const checkout = context.workplace.checkout();
  return checkout ? projectsOf(await allProjects(context, snapshot), checkout) : [];
}

/** On a server, a repository in which a member keeps only private things is nobody else's to know of. */
export async function visibleProjects(context: Context, snapshot: Snapshot): Promise<Project[]> {
  const all = await allProjects(context, snapshot);
  if (!context.hosted) return all;
  const visible = new Set<Project>();
  for (const project of all) {
    const query = { reader: context.principal, types: [...RECORD_TYPES, "page"], projects: [project.id] };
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
