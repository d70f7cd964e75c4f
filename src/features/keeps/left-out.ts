import { defined, isPlainObject } from "../../core/objects.js";
import type { RecordState } from "../../core/records.js";
import type { Recall } from "../../core/usage.js";
import type { Placement } from "../../core/visibility.js";
import { stateOf } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import { isInside } from "../../machine/paths.js";
import type { Snapshot } from "../../store/port.js";
import { type Project, projectsOf as projectsAt } from "../projects/index.js";
import type { Keep } from "./git/keep.js";
import { leaveOut, leavesOutAny, leftOutNotes } from "./git/left-out.js";
import type { SegmentLine } from "./git/segment-text.js";
import { projectsOf } from "./git/sharing.js";
import { everyProject, homeKeep } from "./team.js";

type Placed = RecordState & { readonly placement?: Placement; readonly project?: string };

/** Nothing where the keep takes every project. An agent's keep also leaves out what the home's does, unless it was added. */
export async function leftOutOf(context: Context, keep: Keep): Promise<Project[] | undefined> {
  const home = keep.audience === "agent" ? homeKeep(context)?.folder : undefined;
  if (keep.audience === "shared" || ![keep.folder, home].some((folder) => folder && leavesOutAny(folder)))
    return undefined;
  const all = await context.read(everyProject);
  const notedIn = (folder: string): Project[] =>
    leftOutNotes(folder, all).flatMap(({ projects }) => projects);
  const added = projectsOf(all, keep.projects?.map(({ id }) => id) ?? []);
  const inherited = home === undefined ? [] : notedIn(home).filter(({ id }) => !added.has(id));
  return [...new Set([...notedIn(keep.folder), ...inherited])];
}

/** A submodule or a folder inside a left-out project is part of the same work. It is noted, so that it stays out when its checkout has gone. */
export async function leaveOutInner(context: Context, keep: Keep): Promise<void> {
  if (keep.audience === "shared" || !leavesOutAny(keep.folder)) return;
  const all = await context.read(everyProject);
  const out = new Set(leftOutNotes(keep.folder, all).flatMap(({ projects }) => projects));
  const places = [];
  for (const place of context.ports.checkouts.used())
    places.push({ root: place.absolute("."), projects: await projectsAt(all, place.checkout()) });
  const outer = places.filter(({ projects }) => projects.some((project) => out.has(project)));
  for (const { root, projects } of places)
    if (outer.some((place) => isInside(place.root, root)))
      for (const project of projects) if (!out.has(project)) leaveOut(keep.folder, project.marks);
}

/**
 * Gives each event as the keep may have it, and nothing for one of a left-out project. `isThere` tells whether the
 * keep has had a record, in which case other machines must still learn that it is purged or has moved.
 */
export function leavingOut(
  snapshot: Snapshot,
  leftOut: readonly Project[],
  isThere: (record: string) => Promise<boolean>,
): (event: SegmentLine) => Promise<SegmentLine | undefined> {
  const ids = new Set<unknown>(leftOut.map(({ id }) => id));
  const verdicts = new Map<string, boolean>();
  const isOut = async (record: string): Promise<boolean> => {
    if (!verdicts.has(record)) {
      const state = await stateOf<Placed>(snapshot, record);
      verdicts.set(record, ids.has(record) || ids.has(state?.placement?.project ?? state?.project));
    }
    return verdicts.get(record)!;
  };
  const cameFromOutside = async (record: string): Promise<boolean> =>
    (await snapshot.eventsOf(record)).some(({ event }) => {
      const { placement } = (event.payload ?? {}) as Partial<Placed>;
      return placement !== undefined && !ids.has(placement.project);
    });

  return async (event) => {
    const [record, type] = [String(event.record), String(event.type)];
    const payload = isPlainObject(event.payload) ? event.payload : {};
    if (await isOut(record)) {
      const isNews = type.endsWith(".purged") || (type.endsWith(".moved") && (await cameFromOutside(record)));
      return isNews && (await isThere(record)) ? unplaced({ ...event, idempotency: undefined }) : undefined;
    }
    if (ids.has(payload.project)) return undefined;
    if (type !== "usage.rolled") return unplaced(event);
    const recalls = [];
    for (const recall of (payload.recalls ?? []) as Recall[]) {
      const kept = [];
      for (const id of recall.ids) if ((await stateOf(snapshot, id)) && !(await isOut(id))) kept.push(id);
      if (kept.length > 0) recalls.push({ ...recall, ids: kept });
    }
    return recalls.length > 0 ? unplaced({ ...event, payload: { recalls } }) : undefined;
  };
}

/** Any event, such as a global memory's, names the checkout that it was written in, which may be a left-out one. */
function unplaced(event: SegmentLine): SegmentLine {
  if (!isPlainObject(event.source)) return event;
  const source = defined({ ...event.source, repository: undefined, branch: undefined, commit: undefined });
  return { ...event, source: Object.keys(source).length > 0 ? source : undefined };
}
