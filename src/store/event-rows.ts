import type { LogEvent } from "../core/events.js";
import type { RawEvent } from "./port.js";

export type EventRow = Record<string, string | number | null> & { sequence: number };

/** The columns that are not an event's fields as they stand. */
const NESTED = new Set(
  "sequence actor_kind actor_id idempotency_key request result source payload".split(" "),
);

/** In the order of the columns, from `id` to `payload`. */
export function columnsOf(event: LogEvent): (string | number | null)[] {
  const { idempotency: receipt } = event;
  return [
    event.id,
    event.type,
    event.format,
    event.workspace,
    event.record,
    event.version,
    event.actor.kind,
    event.actor.id,
    event.time,
    event.origin,
    event.counter,
    event.clock,
    json(receipt?.key),
    receipt?.request ?? null,
    json(receipt?.result),
    json(event.source),
    json(event.payload),
  ];
}

/** Never throws, and keeps columns that a later release added: export must lose nothing. */
export function toRawEvent(row: EventRow): RawEvent {
  const event: Record<string, unknown> = {};
  for (const column in row) if (!NESTED.has(column)) event[column] = row[column];
  let damaged: Record<string, string> | undefined;
  const parse = (field: string): unknown => {
    const text = row[field];
    if (text === null || text === undefined) return undefined;
    try {
      return JSON.parse(String(text));
    } catch {
      damaged = { ...damaged, [field]: String(text) };
      return undefined;
    }
  };
  event.actor = { kind: row.actor_kind, id: row.actor_id };
  const key = parse("idempotency_key");
  if (key !== undefined) event.idempotency = { key, request: row.request, result: parse("result") };
  const [source, payload] = [parse("source"), parse("payload")];
  if (source !== undefined) event.source = source;
  if (payload !== undefined) event.payload = payload;
  if (damaged) event.damaged = damaged;
  return { sequence: row.sequence, event };
}

export function json(value: unknown): string | null {
  return value === undefined ? null : JSON.stringify(value);
}
