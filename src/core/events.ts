import type { Actor } from "./actors.js";

/** The newest event format that this release reads, and the one it writes. */
export const EVENT_FORMAT = 2;

/** Where the actor was working. */
export interface EventSource {
  readonly harness?: string;
  readonly session?: string;
  readonly repository?: string;
  readonly branch?: string;
  readonly commit?: string;
  /** The persona that it had summoned. It gives no rights. */
  readonly persona?: string;
  /** The format that it was imported from. */
  readonly imported?: string;
}

/** What a retry is answered from. It holds ids and numbers, never stored text. */
export interface Receipt {
  readonly key: string;
  /** A digest of the request. `purge` clears it, since a short secret can be guessed from its digest. */
  readonly request: string | null;
  readonly result: unknown;
}

/** What a rule decides. The log adds the rest. */
export interface Change<Type extends string = string, Payload = unknown> {
  readonly type: Type;
  readonly payload: Payload;
}

export interface Envelope {
  readonly id: string;
  readonly format: number;
  readonly workspace: string;
  readonly record: string;
  /** The version that the writer gave the record. Two homes may give the same one. */
  readonly version: number;
  readonly actor: Actor;
  readonly time: string;
  readonly origin: string;
  readonly counter: number;
  readonly clock: string;
  readonly idempotency?: Receipt;
  readonly source?: EventSource;
}

/** An event of the log. Its payload is `null` once its record is purged. */
export type LogEvent<Of extends Change = Change> = Envelope & Of;

/** Text that sorts as (clock, origin, counter): the one order that all homes agree on. */
export function orderOf(event: Pick<Envelope, "clock" | "origin" | "counter">): string {
  return `${event.clock}-${event.origin}-${String(event.counter).padStart(12, "0")}`;
}

export function inLogOrder<Event extends Envelope>(events: readonly Event[]): Event[] {
  return events
    .map((event) => ({ event, order: orderOf(event) + event.id }))
    .toSorted((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ event }) => event);
}
