import { RookeryError } from "../core/errors.js";
import { inLogOrder, type LogEvent } from "../core/events.js";
import { advance, type RecordState, type RecordType } from "../core/records.js";
import type { LogHead, RawEvent, Snapshot, Transaction } from "../store/port.js";
import { hasReadableIndexes, isEmptied, noteRebuild, rebuildUnderWay } from "./indexes/under-way.js";
import type { Progress } from "./operation.js";
import { project } from "./projector.js";
import { parseEvent, recordTypeOf, requireKnown } from "./record-types.js";
import { RULES_VERSION } from "./rules-version.js";

const PAGE = 200;

/**
 * Starts every write: refuses a log that this release does not understand, and indexes what is new. Past the
 * time `until`, it leaves the rest of that for another transaction.
 */
export async function catchUp(
  transaction: Transaction,
  progress: Progress,
  until = Infinity,
): Promise<LogHead> {
  let head = await transaction.head();
  if (head.rulesVersion > RULES_VERSION) {
    throw new RookeryError(
      "newer_format",
      "A newer Rookery made this home's indexes.",
      "Upgrade Rookery. Or run `rookery rebuild`, which works if the log holds nothing newer.",
    );
  }
  if (head.rulesVersion < RULES_VERSION) head = await startRebuild(transaction);
  else await requireKnownEvents(transaction);
  if (head.indexed === head.sequence) return head;

  let { indexed } = head;
  for await (const { sequence, event } of eventsAfter(transaction, indexed)) {
    progress("Indexing", sequence, head.sequence);
    await indexRecord(transaction, String(event.record), sequence);
    indexed = sequence;
    if (Date.now() > until) break;
  }
  await transaction.markIndexed(indexed);
  if (indexed === head.sequence && isEmptied(await rebuildUnderWay(transaction))) {
    await transaction.relinkVectors();
    await noteRebuild(transaction, undefined);
  }
  return { ...head, indexed };
}

/** Indexes that this release can read stay in use while they are made anew, unless they are to be emptied. */
export async function startRebuild(transaction: Transaction, how?: "empty"): Promise<LogHead> {
  await requireKnownEvents(transaction);
  const head = await transaction.head();
  if (how !== "empty" && (await hasReadableIndexes(transaction, head))) {
    await transaction.markIndexed(head.indexed, RULES_VERSION);
    await noteRebuild(transaction, { after: 0 });
  } else {
    await transaction.resetIndexes(RULES_VERSION);
    await noteRebuild(transaction, head.sequence > 0 ? {} : undefined);
  }
  return transaction.head();
}

/** Files a record anew from all its events, unless it is filed as far as `sequence` already. */
export async function indexRecord(transaction: Transaction, record: string, sequence: number): Promise<void> {
  const filed = await transaction.record(record);
  if (filed && filed.sequence >= sequence) return;
  const folded = fold(await transaction.eventsOf(record));
  if (folded) await project(transaction, folded.type, filed?.state, folded);
}

export async function* eventsAfter(snapshot: Snapshot, after: number): AsyncGenerator<RawEvent> {
  for (let page = await snapshot.events(after, PAGE); page.length > 0; ) {
    yield* page;
    page = await snapshot.events(page.at(-1)!.sequence, PAGE);
  }
}

export interface Folded {
  readonly type: RecordType;
  readonly state: RecordState;
  readonly sequence: number;
}

/** The state that a record's events give. None while its creation is missing. */
export function fold(history: readonly RawEvent[]): Folded | undefined {
  return foldEvents(parseHistory(history), history.at(-1)?.sequence ?? 0);
}

/** For events that are checked and in the log's order. `sequence` is that of the last to arrive. */
export function foldEvents(events: readonly LogEvent[], sequence: number): Folded | undefined {
  const type = recordTypeOf(events[0]?.type ?? "");
  if (!type) return undefined;
  let state: RecordState | undefined;
  for (const event of type.packing?.unpacked(events) ?? events)
    if (recordTypeOf(event.type) === type) state = advance(type, state, event);
  return state && { type, state, sequence };
}

export function parseHistory(history: readonly RawEvent[]): LogEvent[] {
  return inLogOrder(history.map(parseStored));
}

export function parseStored({ event, sequence }: RawEvent): LogEvent {
  return parseEvent(event, `sequence ${sequence}`);
}

async function requireKnownEvents(snapshot: Snapshot): Promise<void> {
  for (const { type, format } of await snapshot.eventTypes()) requireKnown(type, format);
}
