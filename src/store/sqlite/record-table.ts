import { shortId } from "../../core/ids.js";
import type { RecordState, Slot } from "../../core/records.js";
import type { RecordEntry, RecordQuery, StoredRecord } from "../port.js";
import type { Connection, Value } from "./connection.js";

type RecordRow = Omit<StoredRecord, "state"> & { state: string };

const COLUMNS = "number, at, due, sequence, state";
const SELECT = `SELECT ${COLUMNS} FROM records`;
const INSERT = "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
const REPLACE = INSERT.replace("INSERT", "REPLACE");
const IN_LIST = "IN (SELECT value FROM json_each(?))";

/** The SQL of records' current states. */
export class RecordTable {
  readonly #db: Connection;

  constructor(db: Connection) {
    this.#db = db;
  }

  get(id: string): StoredRecord | undefined {
    return this.#read(`${SELECT} WHERE id = ?`, id)[0];
  }

  numbered(numbers: readonly number[]): StoredRecord[] {
    const sql = `SELECT ${COLUMNS} FROM json_each(?) AS wanted CROSS JOIN records ON number = wanted.value`;
    return this.#read(sql, JSON.stringify(numbers));
  }

  find(query: RecordQuery, facets: readonly number[], limit: number): StoredRecord[] {
    const { sql, values } = conditions(query, facets);
    const order = query.dueBy === undefined ? "at DESC, number DESC" : "due, number";
    // The inner query sorts index entries, so only the states that are returned get read.
    const chosen = `SELECT number FROM records ${sql} ORDER BY ${order} LIMIT ?`;
    return this.#read(`${SELECT} WHERE number IN (${chosen}) ORDER BY ${order}`, ...values, limit);
  }

  count(query: RecordQuery, facets: readonly number[]): number {
    const { sql, values } = conditions(query, facets);
    return this.#db.value<number>(`SELECT count(*) FROM records ${sql}`, ...values) ?? 0;
  }

  total(): number {
    return this.#db.value<number>("SELECT count(*) FROM records") ?? 0;
  }

  neighbours({ name, position }: Slot): { before?: StoredRecord; after?: StoredRecord } {
    const inSlot = `${SELECT} WHERE slot = ?`;
    return {
      before: this.#read(`${inSlot} AND position < ? ORDER BY position DESC LIMIT 1`, name, position)[0],
      after: this.#read(`${inSlot} AND position > ? ORDER BY position LIMIT 1`, name, position)[0],
    };
  }

  /** Gives the record's number, which it keeps until the indexes are reset. */
  put({ state, listing, sequence, isNew }: RecordEntry, facet: number): number {
    const known = isNew
      ? undefined
      : this.#db.value<number>("SELECT number FROM records WHERE id = ?", state.id);
    return this.#db.run(
      known === undefined ? INSERT : REPLACE,
      known ?? null,
      state.id,
      shortId(state.id),
      facet,
      listing.status,
      listing.at,
      sequence,
      listing.pinned ? 1 : 0,
      listing.due ?? null,
      listing.digest ?? null,
      listing.slot?.name ?? null,
      listing.slot?.position ?? null,
      listing.successor ?? null,
      JSON.stringify(state),
    );
  }

  /** Gives the number that it had. */
  remove(id: string): number | undefined {
    return this.#db.value<number>("DELETE FROM records WHERE id = ? RETURNING number", id);
  }

  #read(sql: string, ...values: Value[]): StoredRecord[] {
    return this.#db
      .all<RecordRow>(sql, ...values)
      .map((row) => ({ ...row, state: JSON.parse(row.state) as RecordState }));
  }
}

function conditions(query: RecordQuery, facets: readonly number[]): { sql: string; values: Value[] } {
  const { statuses, pinned, dueBy, digest, successor, idLike, after } = query;
  const parts: [sql: string, ...values: Value[]][] = [];
  if (pinned) parts.push(["pinned = 1"]);
  if (dueBy !== undefined) parts.push(["due <= ?", dueBy]);
  if (digest !== undefined) parts.push(["digest = ?", digest]);
  if (successor !== undefined) parts.push(["successor = ?", successor]);
  if (idLike !== undefined)
    parts.push(["(short_id = ? OR id BETWEEN ? AND ?)", idLike, idLike, `${idLike}~`]);
  // Each condition so far has a narrower index than the facet's. A "+" keeps the planner off that one.
  parts.push([`${parts.length > 0 ? "+" : ""}facet ${IN_LIST}`, JSON.stringify(facets)]);
  if (statuses) parts.push([`status ${IN_LIST}`, JSON.stringify(statuses)]);
  if (after) {
    const further =
      dueBy === undefined ? "at <= ? AND (at < ? OR number < ?)" : "due >= ? AND (due > ? OR number > ?)";
    parts.push([further, after.place, after.place, after.number]);
  }
  return {
    sql: `WHERE ${parts.map(([sql]) => sql).join(" AND ")}`,
    values: parts.flatMap(([, ...values]) => values),
  };
}
