import { type Actor, isTeammate, personMark } from "../../../core/actors.js";
import type { LogEvent } from "../../../core/events.js";
import { ULID } from "../../../core/ids.js";
import { defined, sameJson } from "../../../core/objects.js";
import { advance, type RecordState, type RecordType } from "../../../core/records.js";
import type { Placement } from "../../../core/visibility.js";
import { isPageName, pageRecordId } from "../../pages/index.js";
import { type Marks, matchProjects, mergeMarks, NO_MARKS, type Project } from "../../projects/index.js";
import { WORK_TYPES } from "../../work/index.js";

// What leaves for a shared keep, and what is let in from one. `projects` are the ids that it is for.

type Shareable = RecordState & {
  readonly placement?: Placement;
  readonly project?: string;
  readonly owner?: Actor;
};
type Fields = Record<string, unknown>;
type Projects = ReadonlySet<string>;

const PLACED = ["memory", ...WORK_TYPES];
/** All that teammates learn of a record that was taken back. */
const WITHDRAWN: Placement = { visibility: "private" };
/** What a memory or a todo can have said earlier and says no more. */
export const WORDING =
  "text title key tags people rationale goal outcome constraints source verify unknowns thread files description reason".split(
    " ",
  );
const MOST_PURGES = 200;

/** The project under which a record is shared, if it is. */
export function sharedIn(state: Shareable | undefined, projects: Projects): string | undefined {
  if (state?.type === "page") return projects.has(state.project!) ? state.project : undefined;
  return state && PLACED.includes(state.type) ? placedIn(state.placement, projects) : undefined;
}

/** A shared record's history, in which all from before it last became shared reads as it did at that moment. */
export function sharedHistory(
  type: RecordType,
  history: readonly LogEvent[],
  projects: Projects,
): LogEvent[] {
  const states: (Shareable | undefined)[] = [];
  for (const event of history) states.push(advance(type, states.at(-1), event));
  const since = states.findLastIndex((state) => sharedIn(state, projects) === undefined) + 1;
  return history.map((event, index) => (index < since ? asOf(event, states[since]!) : event));
}

/** For a record that was shared and is no more: the event that tells so, and no more than that. */
export function withdrawal(event: LogEvent, projects: Projects): LogEvent | undefined {
  const payload = event.payload as Fields | null;
  if (
    !/\.(?:moved|purged)$/.test(event.type) ||
    !payload?.placement ||
    placedIn(payload.placement as Placement, projects)
  )
    return undefined;
  return {
    ...event,
    payload: defined({ ...payload, placement: WITHDRAWN, keyDigest: undefined, replacement: undefined }),
  };
}

/** `wait` may become `take` when more has arrived. Anything else says why the event is refused. */
export function admission(
  type: RecordType,
  event: LogEvent,
  known: Shareable | undefined,
  projects: Projects,
): "take" | "wait" | { refused: string } {
  const payload = (event.payload ?? {}) as Fields;
  if (event.type === type.purgedBy && event.payload === null)
    return { refused: "it purges with no tombstone" };
  if (event.type === type.purgedBy && event.actor.kind !== "human")
    return { refused: "only a human can purge" };
  if (type.name === "page") {
    const [project, name] = [String(payload.project), String(payload.name)];
    const sound =
      event.payload === null
        ? event.record.startsWith("page:")
        : projects.has(project) && isPageName(name) && isRecordOf(event.record, project, name);
    if (!sound) return { refused: "it is for a page outside the shared projects" };
    return (known ? sharedIn(known, projects) : event.payload !== null) ? "take" : "wait";
  }
  if (!PLACED.includes(type.name) || !ULID.test(event.record) || (known && known.type !== type.name))
    return { refused: "a shared keep holds only the records of its projects" };

  const theirs = known?.owner !== undefined && isTeammate(known.owner.id);
  // One's own record that is not shared now is changed by nothing from here.
  if (known && !theirs && sharedIn(known, projects) === undefined) return "wait";
  const opens = advance(type, undefined, event) !== undefined;
  if (!known && !opens) return "wait";
  if (known && opens && event.type !== type.purgedBy)
    return { refused: "it would make an existing record anew" };
  if (known?.owner && event.type.endsWith(".moved") && personMark(event.actor) !== personMark(known.owner))
    return { refused: "only a record's owner can move it" };

  const placement = payload.placement as Placement | undefined;
  if (!placement || (placedIn(placement, projects) && !placement.participants)) return "take";
  if (!withdrawal(event, projects) || !sameJson(placement, WITHDRAWN))
    return { refused: "it is for a record outside the shared projects" };
  // One's own withdrawals come by the home's keep. From here, one could forge a private record.
  return theirs && isTeammate(((payload.owner as Actor | undefined) ?? known.owner).id) ? "take" : "wait";
}

/** The ids that the added projects go by, here and in other homes. */
export function projectsOf(all: readonly Project[], added: readonly string[]): Set<string> {
  const marks = all.filter(({ id }) => added.includes(id)).map((project) => project.marks);
  return new Set(matchProjects(all, marks.reduce(mergeMarks, NO_MARKS)).map(({ id }) => id));
}

/** Whether a teammate's `project.seen` is of a shared project, and ties no other project of this home to it. */
export function admitsProject(
  all: readonly Project[],
  added: readonly string[],
  id: string,
  marks: Marks,
): boolean {
  const before = projectsOf(all, added);
  const known = all.find((project) => project.id === id);
  if (!id.startsWith("project:") || (known && !before.has(id))) return false;
  const seen = { ...known, id, marks: mergeMarks(known?.marks ?? NO_MARKS, marks) } as Project;
  const after = projectsOf([...all.filter((project) => project !== known), seen], added);
  return after.has(id) && [...after].every((one) => one === id || before.has(one));
}

/** Ids of pages can be foreseen, so one could otherwise take the id that another project's page will have. */
export function isRecordOf(record: string, project: string, name: string): boolean {
  for (let purges = 0; purges < MOST_PURGES; purges += 1)
    if (record === pageRecordId(project, name, purges)) return true;
  return false;
}

function placedIn(placement: Placement | undefined, projects: Projects): string | undefined {
  const open = placement?.visibility === "workspace" || placement?.visibility === "public";
  return open && placement.project !== undefined && projects.has(placement.project)
    ? placement.project
    : undefined;
}

/** An earlier event, with the wording and the placement of a later state. */
export function asOf(event: LogEvent, state: Shareable): LogEvent {
  if (event.payload === null) return event;
  const { content, forgotten } = state as { content?: Fields; forgotten?: Fields };
  const now: Fields = { ...state, ...content, ...forgotten };
  const reworded = (fields: Fields): Fields =>
    defined(
      Object.fromEntries(
        Object.entries(fields).map(([name, value]) => [name, WORDING.includes(name) ? now[name] : value]),
      ),
    );
  const payload =
    state.type === "memory" || state.type === "todo"
      ? reworded(event.payload as Fields)
      : { ...(event.payload as Fields) };
  for (const part of ["content", "set"]) if (payload[part]) payload[part] = reworded(payload[part] as Fields);
  if (payload.placement) payload.placement = state.placement;
  return { ...event, payload };
}
