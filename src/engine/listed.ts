import { LIMITS } from "../core/limits.js";
import { defined } from "../core/objects.js";
import { decodeCursor, encodeCursor, fitPage } from "../core/paging.js";
import type { RecordState } from "../core/records.js";
import type { RecordQuery, Snapshot } from "../store/port.js";
import { placeOf, scanRecords } from "./find.js";

export interface Listed<Item> {
  readonly items: Item[];
  /** Gives the next page. */
  readonly cursor?: string;
  /** Whether there is a next page now. */
  readonly more: boolean;
}

/** One page of a query. A record for which `present` gives nothing is passed over. */
export async function pageOfRecords<Item>(
  snapshot: Snapshot,
  feed: string,
  query: RecordQuery,
  { cursor, limit = LIMITS.list.usual }: { readonly cursor?: string; readonly limit?: number },
  present: (state: RecordState) => Promise<Item | undefined>,
): Promise<Listed<Item>> {
  const [place, number = 0] = cursor === undefined ? [] : decodeCursor(feed, cursor, "cursor");
  const after = place === undefined ? undefined : { place, number };
  const found = [];
  for await (const record of scanRecords(snapshot, { ...query, after }, limit + 1)) {
    const item = await present(record.state);
    if (item !== undefined && found.push({ item, ...placeOf(query, record) }) > limit) break;
  }
  const items = fitPage(
    found.map(({ item }) => item),
    limit,
  );
  const last = items.length < found.length ? found[items.length - 1] : undefined;
  return defined({
    items,
    cursor: last && encodeCursor(feed, [last.place, last.number]),
    more: last !== undefined,
  });
}
