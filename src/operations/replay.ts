import { RookeryError } from "../core/errors.js";
import { inLogOrder, type LogEvent } from "../core/events.js";
import { advance, type RecordState, type RecordType } from "../core/records.js";
import type { LogHead, RawEvent, Snapshot, Transaction } from "../store/port.js";
import type { Progress } from "./operation.js";
import { project } from "./projector.js";
import { parseEvent, recordTypeOf, requireKnown } from "./record-types.js";
import { RULES_VERSION } from "./rules-version.js";

const PAGE = 200;

/** Starts every write: refuses a log that this release does not understand, and indexes what is new. */
export async function catchUp(transaction: Transaction, progress: Progress): Promise<LogHead> {
  const head = await transaction.head();
  if (head.rulesVersion > RULES_VERSION) {
    throw new RookeryError(
      "newer_format",
      "A newer Rookery made this home's indexes.",
      "Upgrade Rookery. Or run `rookery rebuild`, which works if the log holds nothing newer.",
    );
  }
  if (head.rulesVersion < RULES_VERSION) return reindex(transaction, progress);
  await requireKnownEvents(transaction);
  if (head.indexed < head.sequence) await indexAfter(transaction, head.indexed, head.sequence, progress);
  return head;
}

export async function reindex(transaction: Transaction, progress: Progress): Promise<LogHead> {
  await requireKnownEvents(transaction);
  await transaction.resetIndexes(RULES_VERSION);
  const head = await transaction.head();
  await indexAfter(transaction, 0, head.sequence, progress);
  return head;
}

/** Indexes the events from `after` to `last`, which may have arrived in any order. */
async function indexAfter(
  transaction: Transaction,
  after: number,
  last: number,
  progress: Progress,
): Promise<void> {
  for await (const { sequence, event } of eventsAfter(transaction, after)) {
    progress("Indexing", sequence - after, last - after);
    await indexRecord(transaction, String(event.record), sequence);
  }
  await transaction.markIndexed(last);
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
