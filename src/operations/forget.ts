import { LIMITS } from "../core/limits.js";
import { decideForget, decideUnforget } from "../memory/decide.js";
import type { MemoryChange } from "../memory/events.js";
import type { Memory } from "../memory/memory.js";
import { memoryType } from "../memory/type.js";
import { idempotencyKey, phrase, recordId } from "./fields.js";
import { findMemory } from "./find.js";
import { type Context, operation } from "./operation.js";
import { type Outcome, outcomeOf } from "./present.js";

export const forget = operation({
  summary: "Take a memory out of recall and briefs. It can be brought back",
  fields: { id: recordId(), reason: phrase("Why", LIMITS.detailBytes), idempotencyKey: idempotencyKey() },
  readOnly: false,
  run: (context, { id, reason }): Promise<Outcome> =>
    change(context, id, (memory) => decideForget(memory, reason, context.principal)),
});

export const unforget = operation({
  summary: "Bring a forgotten memory back",
  fields: { id: recordId(), idempotencyKey: idempotencyKey() },
  readOnly: false,
  run: (context, { id }): Promise<Outcome> =>
    change(context, id, (memory) => decideUnforget(memory, context.principal)),
});

function change(context: Context, id: string, decide: (memory: Memory) => MemoryChange[]): Promise<Outcome> {
  return context.write(async (writer) => {
    const memory = await findMemory(context, writer.transaction, id);
    return outcomeOf(await writer.commit(memoryType, memory, decide(memory)));
  });
}
