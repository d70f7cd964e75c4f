import type { LogEvent } from "../../core/events.js";
import type { RecordState } from "../../core/records.js";
import { stateOf } from "../../engine/find.js";
import { recordTypeNamed } from "../../engine/record-types.js";
import { parseHistory } from "../../engine/replay.js";
import { eventsOfImport, isAmong, UNDO } from "./ledger.js";
import { reversalOf } from "./reversal.js";
import type { Run } from "./run.js";

// The log keeps an export's events when their import is undone, so importing them again would add nothing.
// What the undo took out is brought back by new events.

/** Those that an undo here was the last to change. An export may also hold an undo of its own. */
export async function undoneRecords({ context, format, undone: all }: Run): Promise<Set<string>> {
  const undone = all.filter((entry) => entry.format === format);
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
      const history = parseHistory(await writer.transaction.eventsOf(id));
      const undoing = history.slice(history.findLastIndex(({ source }) => source?.imported !== UNDO) + 1);
      const { changes } = reversalOf(type, history, (event) => undoing.some((one) => one.id === event.id));
      await writer.commit(type, state, changes, run.by());
    }
  });
}
