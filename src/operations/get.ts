import { invalidField } from "../core/errors.js";
import { advance, type RecordType } from "../core/records.js";
import type { Memory } from "../memory/memory.js";
import { memoryType } from "../memory/type.js";
import type { Snapshot } from "../store/port.js";
import { integer, recordId } from "./fields.js";
import { findMemory, findRecallable } from "./find.js";
import { operation } from "./operation.js";
import { refreshIfAble } from "./page-refresh.js";
import { type MemoryRecord, presentWhole } from "./present.js";
import { parseHistory } from "./replay.js";

export const get = operation({
  summary: "Show one whole record",
  fields: { id: recordId(), version: integer("An earlier version, as history numbers them") },
  readOnly: true,
  async run(context, { id, version }): Promise<MemoryRecord> {
    await refreshIfAble(context);
    return context.read(async (snapshot) => {
      const found = await findRecallable(context, snapshot, id);
      const wanted =
        version === undefined || version === found.version
          ? found
          : await earlier(snapshot, await findMemory(context, snapshot, id), version);
      return presentWhole(context, snapshot, wanted);
    });
  },
});

async function earlier(snapshot: Snapshot, memory: Memory, version: number): Promise<Memory> {
  const type: RecordType<Memory> = memoryType;
  let state: Memory | undefined;
  for (const event of parseHistory(await snapshot.eventsOf(memory.id))) {
    state = advance(type, state, event);
    if (state?.version === version) return state;
  }
  const problem = memory.purged
    ? "is gone, since the memory was purged"
    : `is past the memory's last, ${memory.version}`;
  throw invalidField("version", problem, "Leave it out to get the memory as it is now.");
}
