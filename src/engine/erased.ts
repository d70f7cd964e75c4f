import type { RecordType } from "../core/records.js";
import type { Snapshot, Transaction } from "../store/port.js";
import { notify } from "./extension-points.js";
import type { Context } from "./operation.js";
import { recordTypeOf } from "./record-types.js";
import { parseHistory } from "./replay.js";

// Most purges erase a whole record. The profile's erases one entry, so there it goes by the event.

/** Blanks the events that a record's purges cover. Gives whether any still held text. */
export async function blankPart(
  transaction: Transaction,
  type: Pick<RecordType, "purgedBy" | "purgedIn">,
  record: string,
): Promise<boolean> {
  const ids = type.purgedIn!(parseHistory(await transaction.eventsOf(record)));
  if (ids.length > 0) await transaction.blank(record, type.purgedBy!, ids);
  return ids.length > 0;
}

export async function blankEvents(snapshot: Snapshot, record: string): Promise<string[]> {
  return (await snapshot.eventsOf(record)).flatMap(({ event }) =>
    event.payload === null ? String(event.id) : [],
  );
}

/** What a keep must blank for these purged records: the id of each, or of its blank events if only a part went. */
export async function erasedIds(snapshot: Snapshot, records: Iterable<string>): Promise<Set<string>> {
  const ids: string[] = [];
  for (const record of records) {
    const [first] = await snapshot.eventsOf(record);
    const isPartial = first && recordTypeOf(String(first.event.type))?.purgedIn;
    ids.push(...(isPartial ? await blankEvents(snapshot, record) : [record]));
  }
  return new Set(ids);
}

/** After a purge's write: erases the text from all else that holds it. Gives the places that it could not reach. */
export async function eraseCopies(
  context: Context,
  type: Pick<RecordType, "name" | "purgedBy" | "purgedIn">,
  id: string,
): Promise<string[]> {
  context.ports.files.dropHookNotes();
  const unreachable = await notify(context, "onPurge", { id, type: type.name });
  const only = type.purgedIn && (await context.read((snapshot) => blankEvents(snapshot, id)));
  return [...unreachable, ...(await context.store.scrub(id, type.purgedBy!, only))];
}
