import { invalidField } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { decideForget, decideUnforget } from "../memory/decide.js";
import type { MemoryChange } from "../memory/events.js";
import type { Memory } from "../memory/memory.js";
import { memoryType } from "../memory/type.js";
import { followDecisions } from "./decision-entries.js";
import { idempotencyKey, list, phrase, recordId } from "./fields.js";
import { findMemory } from "./find.js";
import { type Context, operation } from "./operation.js";
import { type Outcome, outcomeOf, warned } from "./present.js";

/** That of the first memory. Where there were several, `items` has each one's. */
export interface Outcomes extends Outcome {
  readonly items?: Outcome[];
}

export const forget = operation({
  summary:
    "Take memories out of recall and briefs, all of them or none. They can be brought back, without their links",
  fields: {
    id: { ...recordId(), required: false },
    ids: list("The ids, whole or short", "commas"),
    reason: phrase("Why", LIMITS.detailBytes),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  async run(context, { id, ids = [], reason }): Promise<Outcomes> {
    const all = id === undefined ? ids : [id, ...ids];
    if (all.length === 0)
      throw invalidField("id", "is missing", "Give one or more, as recall or list shows them.");
    return change(context, all, (memory) => decideForget(memory, reason, context.principal));
  },
});

export const unforget = operation({
  summary: "Bring a forgotten memory back",
  fields: { id: recordId(), idempotencyKey: idempotencyKey() },
  readOnly: false,
  run: (context, { id }): Promise<Outcome> =>
    change(context, [id], (memory) => decideUnforget(memory, context.principal)),
});

async function change(
  context: Context,
  ids: readonly string[],
  decide: (memory: Memory) => MemoryChange[],
): Promise<Outcomes> {
  const items = await context.write(async (writer) => {
    const outcomes = new Map<string, Outcome>();
    for (const id of ids) {
      const memory = await findMemory(context, writer.transaction, id);
      outcomes.set(memory.id, outcomeOf(await writer.commit(memoryType, memory, decide(memory))));
    }
    return [...outcomes.values()];
  });
  const warnings = await followDecisions(
    context,
    items.map(({ id }) => id),
  );
  return { ...items[0]!, ...(items.length > 1 && { items }), ...warned(warnings) };
}
