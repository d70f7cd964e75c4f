import type { Principal } from "../core/actors.js";
import type { LogEvent } from "../core/events.js";
import { advance } from "../core/records.js";
import { canRead } from "../core/visibility.js";
import type { MemoryChange } from "../memory/events.js";
import type { Memory } from "../memory/memory.js";
import { isProposal } from "../memory/pins.js";
import { memoryType } from "../memory/type.js";
import type { Snapshot } from "../store/port.js";
import type { AnyRecord } from "./find.js";
import { recordTypeNamed } from "./record-types.js";
import { parseHistory } from "./replay.js";

/** The record as it was then. Nothing for a version that a purge erased, or that is yet to come. */
export async function atVersion<State extends AnyRecord>(
  snapshot: Snapshot,
  record: State,
  version: number,
): Promise<State | undefined> {
  if (version === record.version) return record;
  const type = recordTypeNamed<State>(record.type);
  let state: State | undefined;
  for (const event of parseHistory(await snapshot.eventsOf(record.id))) {
    state = advance(type, state, event);
    if (state?.version === version) return state;
  }
  return undefined;
}

/**
 * The events from while a record was closed to this reader, by id, each with the state in which it next was open.
 * Sharing a record shares none of its drafts.
 */
export function closedTo<State extends AnyRecord>(
  reader: Principal,
  record: State,
  events: readonly LogEvent[],
): Map<string, State> {
  const type = recordTypeNamed<State>(record.type);
  const [closed, waiting] = [new Map<string, State>(), [] as string[]];
  let state: State | undefined;
  for (const event of events) {
    state = advance(type, state, event);
    if (state && mayRead(reader, state)) for (const id of waiting.splice(0)) closed.set(id, state);
    else waiting.push(event.id);
  }
  return closed;
}

export function mayRead(reader: Principal, state: AnyRecord): boolean {
  return canRead(reader, recordTypeNamed(state.type).listing(state).facet.audience);
}

/** The ids of the events in a memory's history that were held as proposals. */
export function proposalsAmong(events: readonly LogEvent[]): Set<string> {
  const ids = new Set<string>();
  let memory: Memory | undefined;
  for (const event of events) {
    if (memory && isProposal(memory, event)) ids.add(event.id);
    memory = advance(memoryType, memory, event as LogEvent<MemoryChange>);
  }
  return ids;
}
