import type { Actor } from "../../core/actors.js";
import { digest } from "../../core/digest.js";
import type { LogEvent, Receipt } from "../../core/events.js";
import { columnsOf, type EventRow, json, toRawEvent } from "../event-rows.js";
import type { RawEvent } from "../port.js";
import { byColumn, limitOf, type PgConnection, type PgValue, type Scalar } from "./link.js";
import { BY_INDEX } from "./schema.js";
import { isFull, type TableContext } from "./scope.js";
import { matchable } from "./text.js";

const INSERT = `INSERT INTO events (workspace, sequence, receipt, id, type, format, stated_workspace, record, version,
    actor_kind, actor_id, time, origin, counter, clock, idempotency_key, request, result, source, payload)
  SELECT $1, * FROM unnest($2::int8[], $3::text[], $4::text[], $5::text[], $6::int8[], $7::text[], $8::text[], $9::int8[],
    $10::text[], $11::text[], $12::text[], $13::text[], $14::int8[], $15::text[], $16::text[], $17::text[], $18::text[],
    $19::text[], $20::text[])`;
/** Where a waiting row has the receipt's digest, and where its key, request and result start. */
const [RECEIPT, KEY] = [1, 14];

const AFTER = "SELECT * FROM events WHERE workspace = $1 AND sequence > $2";
const IN_ORDER = "ORDER BY sequence LIMIT $3";
const FACET = `(SELECT facet FROM records WHERE ${BY_INDEX} AND id = events.record)`;

/** Not prepared, so that it also gives the columns that a later release added. */
export async function rawEvents(
  link: PgConnection,
  workspace: string,
  after: number,
  limit: number,
): Promise<RawEvent[]> {
  return (
    await link.once<EventRow>(`${AFTER} ${IN_ORDER}`, [workspace, sequenceOf(after), limitOf(limit)])
  ).map(toEvent);
}

/** The SQL of the log. Appended events wait until a read could see them. */
export class EventTable {
  readonly #scope: TableContext;
  readonly #pending = new Map<number, { actor: Actor; row: Scalar[] }>();
  #characters = 0;

  constructor(scope: TableContext) {
    this.#scope = scope;
  }

  async after(sequence: number, limit: number): Promise<RawEvent[]> {
    if (sequence >= this.#scope.head.sequence) return [];
    return this.#read(`${AFTER} ${IN_ORDER}`, sequenceOf(sequence), limitOf(limit));
  }

  ofRecord(record: string): Promise<RawEvent[]> {
    return this.#read(`SELECT * FROM events WHERE ${BY_INDEX} AND record = $2 ORDER BY sequence`, record);
  }

  async sequencesOf(ids: readonly string[]): Promise<Map<string, number>> {
    const sql = `SELECT id, sequence FROM unnest($2::text[]) AS wanted,
      LATERAL (SELECT id, sequence FROM events WHERE ${BY_INDEX} AND id = wanted LIMIT 1) AS found`;
    const rows = await this.#rows<{ id: string; sequence: number }>(sql, matchable(ids));
    return new Map(rows.map(({ id, sequence }) => [id, sequence]));
  }

  async recordsAmong(records: readonly string[]): Promise<Set<string>> {
    const sql = `SELECT record FROM unnest($2::text[]) AS wanted,
      LATERAL (SELECT record FROM events WHERE ${BY_INDEX} AND record = wanted LIMIT 1) AS found`;
    return new Set(
      (await this.#rows<{ record: string }>(sql, matchable(records))).map(({ record }) => record),
    );
  }

  async inFacets(
    facets: readonly number[],
    after: number,
    limit: number,
    skip: readonly string[],
  ): Promise<RawEvent[]> {
    if (facets.length === 0 || after >= this.#scope.head.sequence) return [];
    const sql = `${AFTER} AND type <> ALL ($5::text[]) AND ${FACET} = ANY ($4::int[]) ${IN_ORDER}`;
    return this.#read(sql, sequenceOf(after), limitOf(limit), facets, matchable(skip));
  }

  async inFacetsBefore(
    facets: readonly number[],
    before: number,
    limit: number,
    skip: readonly string[],
  ): Promise<RawEvent[]> {
    if (facets.length === 0) return [];
    const sql = `SELECT * FROM events WHERE workspace = $1 AND sequence < $2 AND type <> ALL ($5::text[])
      AND ${FACET} = ANY ($4::int[]) ORDER BY sequence DESC LIMIT $3`;
    return this.#read(sql, sequenceOf(before), limitOf(limit), facets, matchable(skip));
  }

  async lastInFacets(facets: readonly number[]): Promise<number> {
    if (facets.length === 0) return 0;
    const sql = `SELECT sequence FROM events WHERE workspace = $1 AND ${FACET} = ANY ($2::int[]) ORDER BY sequence DESC LIMIT 1`;
    return (await this.#rows<{ sequence: number }>(sql, facets))[0]?.sequence ?? 0;
  }

  async lastBy({ kind, id }: Actor, facets: readonly number[]): Promise<string | undefined> {
    if (facets.length === 0) return undefined;
    const sql = `SELECT time FROM events WHERE ${BY_INDEX} AND actor_kind = $2 AND actor_id = $3
      AND ${FACET} = ANY ($4::int[]) ORDER BY sequence DESC LIMIT 1`;
    return (await this.#rows<{ time: string }>(sql, kind, id, facets))[0]?.time;
  }

  async receipt(actor: Actor, key: string): Promise<Receipt | undefined> {
    const sql = `SELECT request, result FROM events WHERE ${BY_INDEX} AND receipt = $2 ORDER BY clock, sequence LIMIT 1`;
    const [row] = await this.#rows<{ request: string | null; result: string }>(sql, receiptOf(actor, key));
    return row && { key, request: row.request, result: JSON.parse(row.result) };
  }

  async append(event: LogEvent): Promise<number> {
    if (isFull(this.#pending.size, this.#characters)) await this.#scope.spill(() => this.flush());
    const { head } = this.#scope;
    const { type, format, actor, idempotency } = event;
    const row = [
      ++head.sequence,
      idempotency ? receiptOf(actor, idempotency.key) : null,
      ...columnsOf(event),
    ];
    this.#pending.set(head.sequence, { actor, row });
    this.#characters += String(row.at(-1)).length;
    if (event.clock > head.clock) head.clock = event.clock;
    if (event.origin === head.origin) head.counter = Math.max(head.counter, event.counter);
    if (!head.types.some((known) => known.type === type && known.format === format))
      head.types = [...head.types, { type, format }].toSorted((a, b) =>
        a.type === b.type ? a.format - b.format : a.type < b.type ? -1 : 1,
      );
    return head.sequence;
  }

  async attachReceipt(sequence: number, { key, request, result }: Receipt): Promise<void> {
    const columns = [json(key), request, json(result)];
    const waiting = this.#pending.get(sequence);
    if (waiting) {
      waiting.row[RECEIPT] = receiptOf(waiting.actor, key);
      waiting.row.splice(KEY, columns.length, ...columns);
      return;
    }
    const where = "WHERE workspace = $1 AND sequence = $2";
    const [actor] = await this.#rows<Actor>(
      `SELECT actor_kind AS kind, actor_id AS id FROM events ${where}`,
      sequence,
    );
    const sql = `UPDATE events SET receipt = $3, idempotency_key = $4, request = $5, result = $6 ${where}`;
    if (actor) this.#scope.send(sql, sequence, receiptOf(actor, key), ...columns);
  }

  /** The one change ever made to a committed event. */
  blank(record: string, keep: string, only?: readonly string[]): void {
    this.flush();
    const sql = `UPDATE events SET payload = 'null', request = NULL WHERE ${BY_INDEX} AND record = $2 AND type <> $3`;
    if (only) this.#scope.send(`${sql} AND id = ANY ($4)`, record, keep, [...only]);
    else this.#scope.send(sql, record, keep);
  }

  flush(): void {
    if (this.#pending.size === 0) return;
    this.#scope.send(INSERT, ...byColumn([...this.#pending.values()].map(({ row }) => row)));
    this.#pending.clear();
    this.#characters = 0;
  }

  #rows<Row>(sql: string, ...values: PgValue[]): Promise<Row[]> {
    this.flush();
    return this.#scope.rows<Row>(sql, ...values);
  }

  async #read(sql: string, ...values: PgValue[]): Promise<RawEvent[]> {
    return (await this.#rows<EventRow>(sql, ...values)).map(toEvent);
  }
}

/** A key may be too long for an index entry. */
function receiptOf({ kind, id }: Actor, key: string): string {
  return digest([kind, id, key]);
}

/** A cursor may hold any number. */
export function sequenceOf(after: number): number {
  return Math.min(Math.floor(Math.max(after, -1)), Number.MAX_SAFE_INTEGER);
}

function toEvent({ stated_workspace, receipt, ...row }: EventRow): RawEvent {
  row.workspace = stated_workspace ?? null;
  return toRawEvent(row);
}
