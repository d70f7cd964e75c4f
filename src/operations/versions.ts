import { advance } from "../core/records.js";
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
