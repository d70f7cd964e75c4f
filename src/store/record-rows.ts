import { shortId } from "../core/ids.js";
import type { RecordEntry, RecordQuery, StoredRecord } from "./port.js";
import type { TallyCell } from "./tallies.js";

// The table of records, in the SQL that the stores share.

export type RecordRow = Omit<StoredRecord, "state"> & { state: string };
export type Filed = TallyCell & { number: number };

/** Its values stand in the SQL as question marks. */
export type Condition = [sql: string, ...values: (string | number)[]];

/** In the order of the columns, from `id` to `state`. */
export function recordColumns(
  { state, listing, sequence }: RecordEntry,
  facet: number,
): (string | number | null)[] {
  return [
    state.id,
    shortId(state.id),
    facet,
    listing.status,
    listing.at,
    sequence,
    listing.pinned ? 1 : 0,
    listing.due ?? null,
    listing.rank ?? null,
    listing.until ?? null,
    listing.parent ?? null,
    listing.digest ?? null,
    listing.slot?.name ?? null,
    listing.slot?.position ?? null,
    listing.successor ?? null,
    JSON.stringify(state),
  ];
}

/** Those that have a narrower index than the facet's. */
export function indexedConditions({
  pinned,
  dueBy,
  liveAt,
  parent,
  digest,
  successor,
}: RecordQuery): Condition[] {
  const parts: Condition[] = [];
  if (pinned) parts.push(["pinned = 1"]);
  if (dueBy !== undefined) parts.push(["due <= ?", dueBy]);
  if (liveAt !== undefined) parts.push(["until > ?", liveAt]);
  if (parent !== undefined) parts.push(["parent = ?", parent]);
  if (digest !== undefined) parts.push(["digest = ?", digest]);
  if (successor !== undefined) parts.push(["successor = ?", successor]);
  return parts;
}

/** The rest, but for facet, status and id, which each store words in its own way. */
export function otherConditions(query: RecordQuery): Condition[] {
  const { ranked, freeAt, after } = query;
  const parts: Condition[] = [];
  if (ranked) parts.push(["rank IS NOT NULL"]);
  if (freeAt !== undefined) parts.push(["coalesce(until, 0) <= ?", freeAt]);
  if (after) {
    const rising = risingColumn(query);
    const further = rising
      ? `${rising} >= ? AND (${rising} > ? OR number > ?)`
      : "at <= ? AND (at < ? OR number < ?)";
    parts.push([further, after.place, after.place, after.number]);
  }
  return parts;
}

export function orderOf(query: RecordQuery): string {
  const rising = risingColumn(query);
  return rising ? `${rising}, number` : "at DESC, number DESC";
}

function risingColumn({ ranked, dueBy }: RecordQuery): "rank" | "due" | undefined {
  if (ranked) return "rank";
  return dueBy === undefined ? undefined : "due";
}
