import { LIMITS } from "../core/limits.js";
import { decideForget, decideUnforget } from "../memory/decide.js";
import type { MemoryChange } from "../memory/events.js";
import type { Memory } from "../memory/memory.js";
import { memoryType } from "../memory/type.js";
import { followDecisions } from "./decision-entries.js";
import { idempotencyKey, phrase, recordId } from "./fields.js";
import { findMemory } from "./find.js";
import { type Context, operation } from "./operation.js";
import { type Outcome, outcomeOf, warned } from "./present.js";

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

async function change(
  context: Context,
  id: string,
  decide: (memory: Memory) => MemoryChange[],
): Promise<Outcome> {
  const outcome = await context.write(async (writer) => {
    const memory = await findMemory(context, writer.transaction, id);
    return outcomeOf(await writer.commit(memoryType, memory, decide(memory)));
  });
  return { ...outcome, ...warned(await followDecisions(context, [outcome.id])) };
}
