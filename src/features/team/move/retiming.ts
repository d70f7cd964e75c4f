import { CLOCK_PATTERN, CLOCK_START, msOf, tick } from "../../../core/clock.js";
import type { LogEvent } from "../../../core/events.js";
import { LIMITS } from "../../../core/limits.js";
import { DAY_MS, toIso } from "../../../core/time.js";
import type { Recall } from "../../../core/usage.js";
import { eventsAfter } from "../../../engine/replay.js";
import type { Snapshot } from "../../../store/port.js";

// A logical clock never runs back, so one write under a wrong date leaves every later event of a home ahead.
// A workspace would inherit that. Such events move with earlier readings, in the same order.

export type Retime = (event: LogEvent) => LogEvent;

/**
 * For the log as far as the sequence `last`. The new readings follow the log's last sound one, and not `now`,
 * so that a move which is resumed has the same checksums.
 */
export async function retiming(snapshot: Snapshot, last: number, now: Date): Promise<Retime> {
  const limit = now.getTime() + LIMITS.move.aheadMs;
  const ahead = new Set<string>();
  let sound = CLOCK_START;
  for await (const { sequence, event } of eventsAfter(snapshot, 0)) {
    if (sequence > last) break;
    const [clock, time] = [String(event.clock), Date.parse(String(event.time))];
    if (!CLOCK_PATTERN.test(clock)) continue;
    if (msOf(clock) >= limit) ahead.add(clock);
    else if (clock > sound) sound = clock;
    if (time < limit && time > msOf(sound)) sound = tick(sound, time);
  }
  if (sound === CLOCK_START) sound = tick(sound, now.getTime() - (now.getTime() % DAY_MS));

  const at = msOf(sound);
  const clocks = new Map([...ahead].toSorted().map((clock) => [clock, (sound = tick(sound, 0))]));
  return (event) => {
    const clock = clocks.get(event.clock) ?? event.clock;
    return timedBy({ ...event, clock }, limit, at);
  };
}

/** Puts `at` for the times that a wall clock past `limit` gave. Dates in what a record says stay. */
function timedBy(event: LogEvent, limit: number, at: number): LogEvent {
  const isAhead = Date.parse(event.time) >= limit;
  const { until, recalls } = (event.payload ?? {}) as { until?: string; recalls?: Recall[] };
  let payload = event.payload as object | null;
  // A claim or a reservation would otherwise hold teammates up until that date.
  if (isAhead && until !== undefined) payload = { ...payload, until: toIso(at) };
  if (recalls) payload = { recalls: recalls.map((one) => (one.at < limit ? one : { ...one, at })) };
  return { ...event, time: isAhead ? toIso(at) : event.time, payload };
}

/** Keeps what a workspace wrote on a retimed record after that record's events, in a home that has them as they were. */
export class Rejoining {
  /** By record: the home's latest reading that the workspace has in another way. */
  readonly #floors = new Map<string, string>();

  /** Takes the pages of a workspace's export, in their order. */
  async inOrder(snapshot: Snapshot, events: readonly LogEvent[]): Promise<LogEvent[]> {
    const held = new Map<unknown, string>();
    for (const record of await snapshot.recordsWithEvents([...new Set(events.map((one) => one.record))]))
      for (const { event } of await snapshot.eventsOf(record)) held.set(event.id, String(event.clock));
    return events.map((event) => {
      const floor = this.#floors.get(event.record) ?? CLOCK_START;
      const clock = held.get(event.id) ?? (event.clock < floor ? tick(floor, 0) : event.clock);
      if (clock > event.clock && clock > floor) this.#floors.set(event.record, clock);
      return { ...event, clock };
    });
  }
}
