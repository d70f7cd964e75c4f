import type { RecordState, Slot } from "../../core/records.js";
import type { Usage } from "../../core/usage.js";
import type { RecordEntry, RecordQuery, StoredRecord } from "../port.js";
import {
  type Filed,
  indexedConditions,
  orderOf,
  otherConditions,
  type RecordRow,
  recordColumns,
} from "../record-rows.js";
import { type Connection, IN_LIST, type Value } from "./connection.js";
import { TallyTable } from "./tally-table.js";

const COLUMNS = "number, at, due, rank, sequence, state";
const SELECT = `SELECT ${COLUMNS} FROM records`;
const INSERT = "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
const REPLACE = INSERT.replace("INSERT", "REPLACE");

/** The SQL of records' current states. */
export class RecordTable {
  readonly tallies: TallyTable;
  readonly #db: Connection;

  constructor(db: Connection) {
    this.#db = db;
    this.tallies = new TallyTable(db);
  }

  get(id: string): StoredRecord | undefined {
    return this.#read(`${SELECT} WHERE id = ?`, id)[0];
  }

  numbered(numbers: readonly number[]): StoredRecord[] {
    const sql = `SELECT ${COLUMNS} FROM json_each(?) AS wanted CROSS JOIN records ON number = wanted.value`;
    return this.#read(sql, JSON.stringify(numbers));
  }

  find(query: RecordQuery, facets: readonly number[], limit: number): StoredRecord[] {
    if (facets.length === 0) return [];
    const { sql, values } = conditions(query, facets);
    const order = orderOf(query);
    // The inner query sorts index entries, so only the states that are returned get read.
    const chosen = `SELECT number FROM records ${sql} ORDER BY ${order} LIMIT ?`;
    return this.#read(`${SELECT} WHERE number IN (${chosen}) ORDER BY ${order}`, ...values, limit);
  }

  count(query: RecordQuery, facets: readonly number[]): number {
    if (facets.length === 0) return 0;
    const { sql, values, narrowed } = conditions(query, facets);
    if (!narrowed) return this.tallies.count(facets, query.statuses);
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
  put(entry: RecordEntry, facet: number): number {
    const { state, listing, isNew } = entry;
    const known = isNew
      ? undefined
      : this.#db.get<Filed>("SELECT number, facet, status FROM records WHERE id = ?", state.id);
    if (known) this.tallies.add(known, -1);
    this.tallies.add({ facet, status: listing.status }, 1);
    return this.#db.run(
      known === undefined ? INSERT : REPLACE,
      known?.number ?? null,
      ...recordColumns(entry, facet),
    );
  }

  usage(ids: readonly string[]): Map<string, Usage> {
    const rows = this.#db.all<{ id: string; usage: string }>(
      `SELECT id, usage FROM usage WHERE id ${IN_LIST}`,
      JSON.stringify(ids),
    );
    return new Map(rows.map(({ id, usage }) => [id, JSON.parse(usage) as Usage]));
  }

  putUsage(id: string, usage: Usage): void {
    this.#db.run("REPLACE INTO usage VALUES (?, ?)", id, JSON.stringify(usage));
  }

  /** Gives the number that it had. */
  remove(id: string): number | undefined {
    const gone = this.#db.get<Filed>("DELETE FROM records WHERE id = ? RETURNING number, facet, status", id);
    if (gone) this.tallies.add(gone, -1);
    return gone?.number;
  }

  #read(sql: string, ...values: Value[]): StoredRecord[] {
    return this.#db
      .all<RecordRow>(sql, ...values)
      .map((row) => ({ ...row, state: JSON.parse(row.state) as RecordState }));
  }
}

/** `narrowed` says that there is more to it than facet and status. */
function conditions(
  query: RecordQuery,
  facets: readonly number[],
): { sql: string; values: Value[]; narrowed: boolean } {
  const { statuses, idLike } = query;
  const parts = indexedConditions(query);
  if (idLike !== undefined)
    parts.push(["(short_id = ? OR id BETWEEN ? AND ?)", idLike, idLike, `${idLike}~`]);
  // Each condition so far has a narrower index than the facet's. A "+" keeps the planner off that one.
  parts.push([`${parts.length > 0 ? "+" : ""}facet ${IN_LIST}`, JSON.stringify(facets)]);
  if (statuses) parts.push([`status ${IN_LIST}`, JSON.stringify(statuses)]);
  parts.push(...otherConditions(query));
  return {
    sql: `WHERE ${parts.map(([sql]) => sql).join(" AND ")}`,
    values: parts.flatMap(([, ...values]) => values),
    narrowed: parts.length > (statuses ? 2 : 1),
  };
}
