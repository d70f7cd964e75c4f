import { invalidField } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { notify } from "../../engine/extension-points.js";
import { idempotencyKey, list, phrase, recordId } from "../../engine/fields.js";
import { findRecord, wrongType } from "../../engine/find.js";
import { type Context, operation } from "../../engine/operation.js";
import { warned } from "../../engine/warnings.js";
import {
  decideForget,
  decideUnforget,
  type Memory,
  type MemoryChange,
  memoryType,
  type Outcome,
  outcomeOf,
} from "../memory/index.js";
import { type Council, type CouncilChange, councilType, decideAbandon, decideResume } from "../work/index.js";

/** A memory's, or a council's. */
interface Changed extends Omit<Outcome, "status"> {
  readonly status: Outcome["status"] | Council["status"];
}

/** That of the first record. Where there were several, `items` has each one's. */
export interface Outcomes extends Changed {
  readonly items?: Changed[];
}

interface Decisions {
  memory(memory: Memory): MemoryChange[];
  council(council: Council): CouncilChange[];
}

export const forget = operation({
  summary:
    "Take memories out of recall and briefs, all of them or none. They can be brought back, without their links. An open council is abandoned",
  fields: {
    id: { ...recordId(), required: false },
    ids: list("The ids, whole or short", "commas"),
    reason: phrase("Why", LIMITS.detailBytes),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, { id, ids = [], reason }): Promise<Outcomes> {
    const all = id === undefined ? ids : [id, ...ids];
    if (all.length === 0)
      throw invalidField("id", "is missing", "Give one or more, as recall or list shows them.");
    return change(context, all, {
      memory: (memory) => decideForget(memory, reason, context.principal),
      council: (council) => decideAbandon(council, reason, context.principal),
    });
  },
});

export const unforget = operation({
  summary: "Bring a forgotten memory or an abandoned council back",
  fields: { id: recordId(), idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  run: (context, { id }): Promise<Outcomes> =>
    change(context, [id], {
      memory: (memory) => decideUnforget(memory, context.principal),
      council: (council) => decideResume(council, context.principal),
    }),
});

async function change(context: Context, ids: readonly string[], decide: Decisions): Promise<Outcomes> {
  const items = await context.write(async (writer) => {
    const outcomes = new Map<string, Changed>();
    for (const id of ids) {
      const record = await findRecord(context, writer.transaction, id, "memory");
      if (record.type === "memory")
        outcomes.set(record.id, outcomeOf(await writer.commit(memoryType, record, decide.memory(record))));
      else if (record.type === "council") {
        const { version, status } = await writer.commit(councilType, record, decide.council(record));
        outcomes.set(record.id, { id: record.id, version, status });
      } else throw wrongType(context, id, record, "memory");
    }
    return [...outcomes.values()];
  });
  const warnings = await notify(
    context,
    "afterMemoryChange",
    items.map(({ id }) => id),
  );
  return { ...items[0]!, ...(items.length > 1 && { items }), ...warned(warnings) };
}
