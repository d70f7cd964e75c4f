import { hasCode } from "../../core/errors.js";
import type { RecordState } from "../../core/records.js";
import type { Snapshot, StoredRecord } from "../../store/port.js";
import { type Folded, fold } from "../replay.js";

/** A longer history would take a hook too long. */
const MOST_EVENTS = 200;

/**
 * The snapshot with the state of each record after that sequence worked out from its events. So today's
 * rules, such as who may change a pin, hold also for what a rebuild has not reached.
 */
export function refolded<Of extends Snapshot>(snapshot: Of, after: number): Of {
  async function one(stored: StoredRecord): Promise<StoredRecord> {
    if (stored.sequence <= after || stored.state.version > MOST_EVENTS) return stored;
    const history = await snapshot.eventsOf(stored.state.id);
    try {
      const folded = fold(history);
      return folded ? { ...stored, state: await linked(snapshot, folded) } : stored;
    } catch (error) {
      // An event that cannot be understood stops writes, and no read.
      if (hasCode(error, "damaged", "newer_format")) return stored;
      throw error;
    }
  }
  async function all(records: readonly StoredRecord[]): Promise<StoredRecord[]> {
    const found = [];
    for (const stored of records) found.push(await one(stored));
    return found;
  }
  const ifAny = async (stored: StoredRecord | undefined): Promise<StoredRecord | undefined> =>
    stored && one(stored);
  const reads: Pick<Snapshot, "record" | "records" | "documents" | "neighbours"> = {
    record: async (id) => ifAny(await snapshot.record(id)),
    records: async (query, limit) => all(await snapshot.records(query, limit)),
    documents: async (numbers) => all(await snapshot.documents(numbers)),
    async neighbours(slot) {
      const around = await snapshot.neighbours(slot);
      return { before: await ifAny(around.before), after: await ifAny(around.after) };
    },
  };
  return { ...snapshot, ...reads };
}

/** The state as it is filed, which notes what follows it in its slot. */
export async function linked(snapshot: Snapshot, { type, state }: Folded): Promise<RecordState> {
  const { slot } = type.listing(state);
  return slot && type.followedBy
    ? type.followedBy(state, (await snapshot.neighbours(slot)).after?.state)
    : state;
}
