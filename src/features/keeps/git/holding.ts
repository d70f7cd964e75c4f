import { isTeammate } from "../../../core/actors.js";
import type { LogEvent } from "../../../core/events.js";
import { isPlainObject, textsIn } from "../../../core/objects.js";
import { advance, type RecordState, type RecordType } from "../../../core/records.js";
import type { Placement } from "../../../core/visibility.js";
import type { Memory } from "../../memory/index.js";
import type { Work } from "../../work/index.js";
import { asOf, sharedHistory, sharedIn, WORDING } from "./sharing.js";

// What an agent says without naming the team as its audience leaves for a shared keep only when a human passes it on.

export interface HoldStatus {
  /** Whether the keep has it. */
  readonly isThere: (event: LogEvent) => boolean;
  /** The ids of events at which a human agreed to the record as it then was. */
  readonly passed: ReadonlySet<string>;
  /** A human has said that its agents' words are to stay, so they are not asked about. */
  readonly keptBack: boolean;
}

export interface Sorted {
  /** In the form in which they go. */
  readonly leaving: LogEvent[];
  /** They wait for a human. */
  readonly held: LogEvent[];
  /** What those would tell the team. */
  readonly words: string[];
}

type Fields = Record<string, unknown>;

const SAID = [...WORDING, "body", "evidence", "tradeOffs"];
/** A reservation is made to tell others. */
const ADDRESSED = "reservation";

/** A teammate's agent has had its words passed on by its own human. An import gets no audience but a named one. */
export function isByOwnAgent({ actor, source }: LogEvent): boolean {
  return actor.kind === "agent" && !isTeammate(actor.id) && source?.imported === undefined;
}

/** For a shared memory, or shared work, with its events in the log's order. */
export function sortOutRecord(
  type: RecordType,
  events: readonly LogEvent[],
  projects: ReadonlySet<string>,
  { isThere, passed, keptBack }: HoldStatus,
): Sorted {
  const states: RecordState[] = [];
  for (const event of events) states.push(advance(type, states.at(-1), event)!);
  const history = sharedHistory(type, events, projects);
  const now = states.at(-1)!;
  const opening = states.findLastIndex((state) => sharedIn(state, projects) === undefined) + 1;
  const agreed = keptBack ? -1 : history.findLastIndex((event) => passed.has(event.id) || namesTeam(event));
  const isProposal = (index: number): boolean =>
    (states[index] as Memory | undefined)?.proposals?.some(({ id }) => id === history[index]!.id) ?? false;

  const sorted = { leaving: [] as LogEvent[], held: [] as LogEvent[] };
  let blocked = false;
  for (const [index, event] of history.entries()) {
    if (isThere(event)) continue;
    const unasked = index >= opening && needsConsent(event, now, index === opening);
    if (!unasked) {
      const { proposal, accepted } = (event.payload ?? {}) as Fields;
      const rejectsUnsent = accepted === false && !history.some((one) => one.id === proposal && isThere(one));
      if (!blocked && !rejectsUnsent) sorted.leaving.push(event);
    } else if (isProposal(index)) {
      const verdict = verdictOn(event, history);
      const isOpen = (now as Memory).proposals?.some(({ id }) => id === event.id);
      if (verdict || (isOpen && index <= agreed)) sorted.leaving.push(event);
      else if (isOpen) sorted.held.push(event);
    } else if (index <= agreed) {
      // Only the wording that was agreed to leaves, and none that the agent had before it.
      sorted.leaving.push(
        /\.(?:created|revised|updated)$/.test(event.type) ? asOf(event, states[agreed]!) : event,
      );
    } else if (index === opening) {
      const isOver = now.type === "memory" && type.listing(now).status !== "current";
      return keptBack || isOver ? NOTHING : { leaving: [], held: [event], words: wordsOf(now) };
    } else if (!isOverwritten(event, history.slice(index + 1))) {
      sorted.held.push(event);
      // The steps of work make sense only in their order.
      blocked ||= now.type !== "memory" && !keptBack;
    }
  }
  const held = keptBack ? [] : sorted.held;
  return { leaving: sorted.leaving, held, words: held.flatMap(({ payload }) => wordsIn(payload)) };
}

const NOTHING: Sorted = { leaving: [], held: [], words: [] };

function namesTeam({ actor, payload, type }: LogEvent): boolean {
  const { placement, forTeam } = (payload ?? {}) as { placement?: Placement; forTeam?: true };
  if (isTeammate(actor.id) || (!forTeam && !type.endsWith(".moved"))) return false;
  return forTeam === true || isNamed(placement);
}

/** Nothing is public by default, so that was named also where an earlier release did not note it. */
function isNamed(placement: Placement | undefined): boolean {
  return placement?.chosen === "named" || (placement?.visibility === "public" && !placement.chosen);
}

function needsConsent(event: LogEvent, record: RecordState, opens: boolean): boolean {
  if (!isByOwnAgent(event) || event.payload === null || record.type === ADDRESSED) return false;
  const { placement, set } = event.payload as { placement?: Placement; set?: Fields };
  // Work for a teammate is meant for them, and so is the answer to work of theirs.
  const parties = record.type === "memory" ? [] : [(record as Work).owner, (record as Work).to];
  if (parties.some((party) => party && isTeammate(party.id))) return false;
  if (opens) return !isNamed(placement);
  return wordsIn(event.payload).length > 0 || set?.pin === true;
}

/** Whether a human accepted a proposal, if one has settled it. */
function verdictOn({ id }: LogEvent, history: readonly LogEvent[]): boolean | undefined {
  const payloads = history.flatMap(({ type, payload }) =>
    type === "memory.settled" ? [payload as Fields] : [],
  );
  return payloads.find((payload) => payload.proposal === id)?.accepted as boolean | undefined;
}

/** Whether later edits have replaced all that this one set, as a revert does. Then it has nothing left to tell. */
function isOverwritten(event: LogEvent, later: readonly LogEvent[]): boolean {
  const fieldsOf = ({ payload }: LogEvent): string[] => {
    const { set = {}, clear = [] } = (payload ?? {}) as { set?: Fields; clear?: string[] };
    return [...Object.keys(set), ...clear];
  };
  const replaced = new Set(later.flatMap(fieldsOf));
  return fieldsOf(event).length > 0 && fieldsOf(event).every((field) => replaced.has(field));
}

function wordsOf(record: RecordState): string[] {
  const { content, remarks = [] } = record as { content?: unknown; remarks?: unknown[] };
  return [content ?? record, ...remarks].flatMap(wordsIn);
}

function wordsIn(payload: unknown): string[] {
  if (!isPlainObject(payload)) return [];
  const own = SAID.flatMap((field) => textsIn(field === "files" ? pathsIn(payload.files) : payload[field]));
  return [...own, ...wordsIn(payload.content), ...wordsIn(payload.set)];
}

function pathsIn(files: unknown): string[] {
  return ((files ?? []) as { path: string }[]).map(({ path }) => path);
}
