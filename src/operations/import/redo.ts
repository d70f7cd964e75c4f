import type { Change, LogEvent } from "../../core/events.js";
import type { RecordState } from "../../core/records.js";
import { stateOf } from "../find.js";
import { recordTypeNamed } from "../record-types.js";
import { parseHistory } from "../replay.js";
import { eventsOfImport, isAmong, ledgerOf } from "./ledger.js";
import type { Run } from "./run.js";
import { UNDO } from "./undo-event.js";

// The log keeps an export's events when their import is undone, so importing them again would add nothing.
// What the undo took out is brought back by new events.

/** Those that an undo here was the last to change. An export may also hold an undo of its own. */
export async function undoneRecords({ context, format }: Run): Promise<Set<string>> {
  const undone = await context.read(async (snapshot) => {
    const entries = [];
    for await (const entry of ledgerOf(snapshot))
      if (entry.format === format && entry.undoneAt) entries.push(entry);
    return entries;
  });
  const ids = new Set<string>();
  for (const entry of undone)
    for await (const events of eventsOfImport(context, entry))
      await context.read(async (snapshot) => {
        for (const id of new Set(events.map(({ record }) => record))) {
          const last = (await snapshot.eventsOf(id)).toSorted((a, b) => a.sequence - b.sequence).at(-1)!;
          const isUndo = (last.event as Partial<LogEvent>).source?.imported === UNDO;
          if (isUndo && !undone.some((one) => isAmong(one, last.sequence))) ids.add(id);
        }
      });
  return ids;
}

export function redo(run: Run, ids: ReadonlySet<string>): Promise<void> {
  return run.write(async (writer) => {
    for (const id of ids) {
      const state = (await stateOf<RecordState>(writer.transaction, id))!;
      const type = recordTypeNamed(state.type);
      const stored = parseHistory(await writer.transaction.eventsOf(id));
      const history = [...(type.packing?.unpacked(stored) ?? stored)];
      const undoing = history.slice(history.findLastIndex(({ source }) => source?.imported !== UNDO) + 1);
      const changes = undoing.flatMap((event) => oppositeOf(event, history) ?? []);
      await writer.commit(type, state, changes, run.by());
    }
  });
}

function oppositeOf({ type, payload }: LogEvent, history: readonly LogEvent[]): Change | undefined {
  if (type.endsWith(".withdrawn")) return { type: type.replace(".withdrawn", ".reinstated"), payload };
  if (type === "memory.unlinked") return { type: "memory.linked", payload };
  const keyOf = (of: unknown): unknown => (of as { key?: string } | null)?.key;
  const setBy = { "profile.unset": "profile.set", "page.removed": "page.saved" }[type];
  const last = history.findLast((event) => event.type === setBy && keyOf(event.payload) === keyOf(payload));
  return last && { type: last.type, payload: last.payload };
}
