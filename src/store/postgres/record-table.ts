import type { RecordState, Slot } from "../../core/records.js";
import type { RecordEntry, RecordQuery, StoredRecord } from "../port.js";
import { type Filed, type RecordRow, recordColumns } from "../record-rows.js";
import { PendingTallies } from "../tallies.js";
import { sequenceOf } from "./event-table.js";
import { byColumn, type PgValue, type Scalar } from "./link.js";
import { COLUMNS, countRecords, selectRecords } from "./record-queries.js";
import { BY_INDEX } from "./schema.js";
import { isFull, type TableContext } from "./scope.js";
import { keyOf, storable } from "./text.js";

const SELECT = `SELECT ${COLUMNS} FROM records`;
const CHANGING =
  "facet status at sequence pinned due rank until parent digest slot position successor state".split(" ");
const PUT = `INSERT INTO records SELECT $1, * FROM unnest($2::int[], $3::text[], $4::text[], $5::int[], $6::text[],
    $7::float8[], $8::int8[], $9::int2[], $10::float8[], $11::float8[], $12::float8[], $13::text[], $14::text[],
    $15::text[], $16::text[], $17::text[], $18::text[])
  ON CONFLICT (workspace, number) DO UPDATE SET ${CHANGING.map((name) => `${name} = excluded.${name}`).join(", ")}`;
/** The places in a row from `parent` to `successor`, which are only ever compared. */
const KEYS = [11, 12, 13, 14, 15];
const MOST_SEEN = 1000;

/** The SQL of records' current states and their tallies. Changes wait until a read could see them. */
export class RecordTable {
  readonly #scope: TableContext;
  readonly #tallies = new PendingTallies();
  readonly #pending = new Map<number, Scalar[]>();
  readonly #pendingIds = new Set<string>();
  #characters = 0;
  /** Where the latest records that were read or put are filed. A rule reads a record before it changes it. */
  readonly #seen = new Map<string, Filed>();

  constructor(scope: TableContext) {
    this.#scope = scope;
  }

  async get(id: string): Promise<StoredRecord | undefined> {
    if (this.#pendingIds.has(storable(id))) this.flush();
    return (await this.#read(`${SELECT} WHERE ${BY_INDEX} AND id = $2`, id))[0];
  }

  async numbered(numbers: readonly number[]): Promise<StoredRecord[]> {
    if (numbers.length === 0) return [];
    this.flush();
    const sql = `SELECT found.* FROM unnest($2::int[]) WITH ORDINALITY AS wanted (document, place),
      LATERAL (${SELECT} WHERE workspace = $1 AND number = document LIMIT 1) AS found ORDER BY place`;
    return this.#read(sql, Array.from(numbers));
  }

  async find(query: RecordQuery, facets: readonly number[], limit?: number): Promise<StoredRecord[]> {
    if (facets.length === 0) return [];
    this.flushAll();
    return this.#read(...selectRecords(query, facets, limit));
  }

  async count(query: RecordQuery, facets: readonly number[]): Promise<number> {
    if (facets.length === 0) return 0;
    this.flushAll();
    return (await this.#scope.value<number>(...countRecords(query, facets))) ?? 0;
  }

  async total(): Promise<number> {
    this.flush();
    return (await this.#scope.value<number>("SELECT count(*) FROM records WHERE workspace = $1"))!;
  }

  async facetsChangedAfter(sequence: number): Promise<Set<number>> {
    this.flushAll();
    const sql = "SELECT facet FROM tallies WHERE workspace = $1 AND changed > $2";
    return new Set((await this.#scope.rows<Filed>(sql, sequenceOf(sequence))).map(({ facet }) => facet));
  }

  async neighbours({ name, position }: Slot): Promise<{ before?: StoredRecord; after?: StoredRecord }> {
    this.flush();
    const [[before], [after]] = await Promise.all([
      this.#inSlot("position < $3 ORDER BY position DESC, number DESC", name, position),
      this.#inSlot("position > $3 ORDER BY position, number", name, position),
    ]);
    return { before, after };
  }

  /** Gives the record's number, which it keeps until the indexes are reset. */
  async put(entry: RecordEntry, facet: number): Promise<number> {
    if (isFull(this.#pending.size, this.#characters)) await this.#scope.spill(() => this.flush());
    const id = storable(entry.state.id);
    const known = entry.isNew ? undefined : await this.#filed(id);
    const filed = {
      number: known?.number ?? ++this.#scope.head.records,
      facet,
      status: storable(entry.listing.status),
    };
    if (known) this.#tallies.add(known, -1);
    this.#tallies.add(filed, 1);
    const row = [filed.number, ...recordColumns(entry, facet)];
    for (const place of KEYS) if (row[place] !== null) row[place] = keyOf(String(row[place]));
    this.#pending.set(filed.number, row);
    this.#pendingIds.add(id);
    this.#characters += String(row.at(-1)).length;
    this.#note(id, filed);
    return filed.number;
  }

  /** Gives the number that it had. */
  async remove(id: string): Promise<number | undefined> {
    const gone = await this.#filed(storable(id));
    if (!gone) return undefined;
    this.flush();
    this.#seen.delete(storable(id));
    this.#tallies.add(gone, -1);
    this.#scope.send("DELETE FROM records WHERE workspace = $1 AND number = $2", gone.number);
    // The highest number is given out again, as in SQLite, so that both stores number documents alike.
    const highest = "SELECT number FROM records WHERE workspace = $1 ORDER BY number DESC LIMIT 1";
    if (gone.number === this.#scope.head.records)
      this.#scope.head.records = (await this.#scope.value<number>(highest)) ?? 0;
    return gone.number;
  }

  flush(): void {
    if (this.#pending.size === 0) return;
    this.#scope.send(PUT, ...byColumn([...this.#pending.values()]));
    this.#pending.clear();
    this.#pendingIds.clear();
    this.#characters = 0;
  }

  /** With the tallies. It must run before a commit. */
  flushAll(): void {
    this.flush();
    const cells = this.#tallies.drain().map(({ facet, status, count }) => [facet, status, count]);
    if (cells.length === 0) return;
    const sql = `INSERT INTO tallies SELECT $1, *, $5::int8 FROM unnest($2::int[], $3::text[], $4::int[])
      ON CONFLICT (workspace, facet, status) DO UPDATE SET count = tallies.count + excluded.count, changed = excluded.changed`;
    this.#scope.send(sql, ...byColumn(cells), this.#scope.head.sequence);
  }

  #inSlot(side: string, name: string, position: string): Promise<StoredRecord[]> {
    return this.#read(
      `${SELECT} WHERE ${BY_INDEX} AND slot = $2 AND ${side} LIMIT 1`,
      keyOf(name),
      keyOf(position),
    );
  }

  async #filed(id: string): Promise<Filed | undefined> {
    if (!this.#seen.has(id)) await this.get(id);
    return this.#seen.get(id);
  }

  #note(id: string, filed: Filed): void {
    if (this.#seen.size >= MOST_SEEN) this.#seen.clear();
    this.#seen.set(id, filed);
  }

  async #read(sql: string, ...values: PgValue[]): Promise<StoredRecord[]> {
    const rows = await this.#scope.rows<RecordRow & Filed & { id: string }>(sql, ...values);
    return rows.map(({ id, facet, status, number, at, due, rank, sequence, state }) => {
      if (!this.#seen.has(id)) this.#note(id, { number, facet, status });
      return { number, at, due, rank, sequence, state: JSON.parse(state) as RecordState };
    });
  }
}
