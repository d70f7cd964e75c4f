import { type Change, EVENT_FORMAT, type LogEvent } from "../../core/events.js";
import { advance, type RecordState, type RecordType } from "../../core/records.js";
import type { Authorship, Context, Writer } from "../../engine/operation.js";
import type { Snapshot, StoredRecord, Transaction } from "../../store/port.js";
import type { Memory } from "../memory/index.js";

/** Stands in for every turn, since there may be millions and nothing refers to one. */
const SOME_TURN = { type: "memory", purged: {} } as Memory;

/** For a dry run: writers that remember what they were given, and store nothing. */
export function draftWriters({ principal, now }: Context): (snapshot: Snapshot) => Writer {
  const states = new Map<string, RecordState>();
  const settings = new Map<string, unknown>();
  const own: Authorship = { actor: principal.actor, time: now.toISOString() };
  const envelope = { id: "", format: EVENT_FORMAT, workspace: "", origin: "", counter: 0, clock: "" };

  async function commit<State extends RecordState, Of extends Change>(
    type: RecordType<State, Of>,
    record: State | string,
    changes: readonly Of[],
    by = own,
  ): Promise<State> {
    const id = typeof record === "string" ? record : record.id;
    let state = typeof record === "string" ? undefined : record;
    for (const change of changes) {
      const event: LogEvent<Of> = { ...envelope, ...by, record: id, version: 1, ...change };
      state = advance(type, state, event);
    }
    states.set(id, (state as Partial<Memory>).content?.kind === "turn" ? SOME_TURN : state!);
    return state!;
  }
  return (snapshot) => {
    const transaction: Snapshot & Pick<Transaction, "putSetting"> = {
      ...snapshot,
      record: async (id) =>
        states.has(id) ? ({ state: states.get(id) } as StoredRecord) : snapshot.record(id),
      setting: async (name) => settings.get(name) ?? snapshot.setting(name),
      putSetting: async (name, value) => void settings.set(name, value),
    };
    return { transaction: transaction as Transaction, commit, newId: () => "" };
  };
}
