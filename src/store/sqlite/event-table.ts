import type { Actor } from "../../core/actors.js";
import { CLOCK_START } from "../../core/clock.js";
import type { LogEvent, Receipt } from "../../core/events.js";
import { columnsOf, type EventRow, json, toRawEvent } from "../event-rows.js";
import type { RawEvent } from "../port.js";
import { type Connection, IN_LIST } from "./connection.js";

/** The SQL of the log. */
export class EventTable {
  readonly #db: Connection;
  #appendedClock = CLOCK_START;

  constructor(db: Connection) {
    this.#db = db;
  }

  lastSequence(): number {
    return this.#db.value<number>("SELECT max(sequence) FROM events") ?? 0;
  }

  lastCounter(origin: string): number {
    return this.#db.value<number>("SELECT max(counter) FROM events WHERE origin = ?", origin) ?? 0;
  }

  latestClock(): string {
    this.flush();
    return this.#db.value<string>("SELECT value FROM home WHERE name = 'clock'") ?? CLOCK_START;
  }

  /** Notes the highest clock that was appended. It must run before a commit. */
  flush(): void {
    if (this.#appendedClock === CLOCK_START) return;
    const sql =
      "INSERT INTO home VALUES ('clock', ?) ON CONFLICT DO UPDATE SET value = max(value, excluded.value)";
    this.#db.run(sql, this.#appendedClock);
    this.#appendedClock = CLOCK_START;
  }

  /** Jumps through the index from one pair to the next, so the length of the log does not matter. */
  types(): { type: string; format: number }[] {
    const types = [];
    let pair = this.#nextType("", 0);
    while (pair) {
      types.push({ type: pair.type, format: pair.format });
      pair = this.#nextType(pair.type, pair.format);
    }
    return types;
  }

  after(sequence: number, limit: number): RawEvent[] {
    return this.#read("SELECT * FROM events WHERE sequence > ? ORDER BY sequence LIMIT ?", sequence, limit);
  }

  ofRecord(record: string): RawEvent[] {
    return this.#read("SELECT * FROM events WHERE record = ? ORDER BY sequence", record);
  }

  sequencesOf(ids: readonly string[]): Map<string, number> {
    const rows = this.#db.all<{ id: string; sequence: number }>(
      `SELECT id, sequence FROM events WHERE id ${IN_LIST}`,
      JSON.stringify(ids),
    );
    return new Map(rows.map(({ id, sequence }) => [id, sequence]));
  }

  recordsAmong(records: readonly string[]): Set<string> {
    const sql = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM events WHERE record = value)";
    return new Set(this.#db.all<{ value: string }>(sql, JSON.stringify(records)).map(({ value }) => value));
  }

  inFacets(
    facets: readonly number[],
    from: number,
    limit: number,
    skip: readonly string[],
    way?: "back",
  ): RawEvent[] {
    return this.#read(
      `SELECT events.* FROM events CROSS JOIN records ON records.id = events.record
       WHERE events.sequence ${way ? "<" : ">"} ? AND +records.facet ${IN_LIST} AND events.type NOT ${IN_LIST}
       ORDER BY events.sequence ${way ? "DESC" : ""} LIMIT ?`,
      from,
      JSON.stringify(facets),
      JSON.stringify(skip),
      limit,
    );
  }

  lastInFacets(facets: readonly number[]): number {
    if (facets.length === 0) return 0;
    const sql = `SELECT events.sequence FROM events CROSS JOIN records ON records.id = events.record
      WHERE +records.facet ${IN_LIST} ORDER BY events.sequence DESC LIMIT 1`;
    return this.#db.value<number>(sql, JSON.stringify(facets)) ?? 0;
  }

  lastBy({ kind, id }: Actor, facets: readonly number[]): string | undefined {
    const sql = `SELECT time FROM events CROSS JOIN records ON records.id = events.record
      WHERE actor_kind = ? AND actor_id = ? AND +records.facet ${IN_LIST} ORDER BY events.sequence DESC LIMIT 1`;
    return this.#db.value<string>(sql, kind, id, JSON.stringify(facets));
  }

  receipt(actor: Actor, key: string): Receipt | undefined {
    const row = this.#db.get<{ request: string | null; result: string }>(
      `SELECT request, result FROM events WHERE actor_kind = ? AND actor_id = ? AND idempotency_key = ?
       ORDER BY clock LIMIT 1`,
      actor.kind,
      actor.id,
      JSON.stringify(key),
    );
    return row && { key, request: row.request, result: JSON.parse(row.result) };
  }

  append(event: LogEvent): number {
    if (event.clock > this.#appendedClock) this.#appendedClock = event.clock;
    return this.#db.run(
      "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      ...columnsOf(event),
    );
  }

  attachReceipt(sequence: number, { key, request, result }: Receipt): void {
    const sql = "UPDATE events SET idempotency_key = ?, request = ?, result = ? WHERE sequence = ?";
    this.#db.run(sql, json(key), request, json(result), sequence);
  }

  /** The one change ever made to a committed event. */
  blank(record: string, keep: string, only?: readonly string[]): void {
    this.#db.run(
      `UPDATE events SET payload = 'null', request = NULL WHERE record = ? AND type <> ?
       AND (? OR id IN (SELECT value FROM json_each(?)))`,
      record,
      keep,
      Number(only === undefined),
      JSON.stringify(only ?? []),
    );
  }

  #nextType(type: string, format: number): { type: string; format: number } | undefined {
    const select = "SELECT type, format FROM events";
    return (
      this.#db.get(`${select} WHERE type = ? AND format > ? ORDER BY format LIMIT 1`, type, format) ??
      this.#db.get(`${select} WHERE type > ? ORDER BY type, format LIMIT 1`, type)
    );
  }

  #read(sql: string, ...values: (string | number)[]): RawEvent[] {
    return this.#db.all<EventRow>(sql, ...values).map(toRawEvent);
  }
}
