import type { Principal } from "../core/actors.js";
import type { LogEvent } from "../core/events.js";
import { sameJson } from "../core/objects.js";
import { advance } from "../core/records.js";
import { canRead } from "../core/visibility.js";
import type { MemoryChange } from "../features/memory/rules/events.js";
import type { Memory } from "../features/memory/rules/memory.js";
import { isProposal } from "../features/memory/rules/pins.js";
import { memoryType } from "../features/memory/rules/type.js";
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
 * The events that left a record with words which this reader could never read, by id. Each comes with the state
 * in which the record next was open to them. Sharing a record shares none of its drafts.
 */
export function draftsOf<State extends AnyRecord>(
  reader: Principal,
  record: State,
  events: readonly LogEvent[],
): Map<string, State> {
  const type = recordTypeNamed<State>(record.type);
  const wordsOf = (state?: State): unknown =>
    state && { ...type.searchable?.(state)?.content, links: undefined };
  const [drafts, closed] = [new Map<string, State>(), [] as [id: string, state?: State][]];
  let state: State | undefined;
  for (const event of events) {
    state = advance(type, state, event);
    if (!state || !canRead(reader, type.listing(state).facet.audience)) closed.push([event.id, state]);
    else
      for (const [id, then] of closed.splice(0))
        if (!sameJson(wordsOf(then), wordsOf(state))) drafts.set(id, state);
  }
  return drafts;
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
