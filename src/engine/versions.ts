import type { Principal } from "../core/actors.js";
import { invalidField, RookeryError } from "../core/errors.js";
import type { LogEvent } from "../core/events.js";
import { sameJson } from "../core/objects.js";
import { advance } from "../core/records.js";
import { canRead } from "../core/visibility.js";
import type { Snapshot } from "../store/port.js";
import type { AnyRecord } from "./find.js";
import type { Context } from "./operation.js";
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

export async function earlier<State extends AnyRecord>(
  { principal }: Context,
  snapshot: Snapshot,
  record: State,
  version: number,
): Promise<State> {
  const state = await atVersion(snapshot, record, version);
  const events = parseHistory(await snapshot.eventsOf(record.id));
  if (state && !draftsOf(principal, record, events).has(events[version - 1]?.id ?? "")) return state;
  if (state)
    throw new RookeryError(
      "forbidden",
      `Version ${version} is from when the ${record.type} was closed to you.`,
      "Ask its owner, or leave out the version.",
    );
  const problem =
    version < record.version
      ? `is gone, since the ${record.type} was purged`
      : `is past the ${record.type}'s last, ${record.version}`;
  throw invalidField("version", problem, `Leave it out to get the ${record.type} as it is now.`);
}
