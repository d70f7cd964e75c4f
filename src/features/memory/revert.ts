import { bylineOf } from "../../core/edits.js";
import { defined } from "../../core/objects.js";
import { notify } from "../../engine/extension-points.js";
import { expectVersion, idempotencyKey, integer, recordId } from "../../engine/fields.js";
import { type Context, operation } from "../../engine/operation.js";
import { earlier } from "../../engine/versions.js";
import { warned } from "../../engine/warnings.js";
import type { Snapshot } from "../../store/port.js";
import { findMemory, readableMemory } from "./find.js";
import { type Outcome, outcomeOf } from "./present.js";
import { decideRevert, requireEditor, requireMemoryVersion } from "./rules/decide.js";
import { type Memory, statusOf, successorOf } from "./rules/memory.js";
import { memoryType } from "./rules/type.js";
import { save } from "./save.js";

export const revert = operation({
  summary:
    "Make a memory say what it said at an earlier version. A superseded one comes back as a copy, which supersedes the current value",
  fields: {
    id: recordId(),
    version: integer(
      "The version to bring back: the one before the latest unless given, or for a superseded memory its last",
    ),
    expectVersion: expectVersion(),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, input): Promise<Outcome> {
    let before: Memory | undefined;
    let retired: string[] = [];
    const outcome = await context.write(async (writer) => {
      const { transaction } = writer;
      const memory = await findMemory(context, transaction, input.id);
      requireEditor(memory, context.principal);
      requireMemoryVersion(memory, input.expectVersion);
      if (statusOf(memory) !== "superseded") {
        before = memory;
        const wanted = await earlier(
          context,
          transaction,
          memory,
          input.version ?? Math.max(1, memory.version - 1),
        );
        const changes = decideRevert(memory, wanted, context.principal);
        return outcomeOf(await writer.commit(memoryType, memory, changes));
      }
      // Nothing in the log undoes a supersession, so what was true at a date stays as it was.
      const wanted = await earlier(context, transaction, memory, input.version ?? memory.version);
      const saved = await save(context, writer, {
        said: defined({ ...wanted.content, at: undefined }),
        author: bylineOf(wanted, "text").author,
        placement: memory.placement,
        replaced: await currentValue(context, transaction, memory),
      });
      retired = saved.superseded;
      return outcomeOf(saved.memory);
    });
    return {
      ...outcome,
      ...warned(await notify(context, "afterMemoryChange", [outcome.id, ...retired], before)),
    };
  },
});

/** The end of its line of successors. A merge of two homes may have left that in a circle. */
async function currentValue(
  context: Context,
  snapshot: Snapshot,
  memory: Memory,
): Promise<Memory | undefined> {
  const line = new Map([[memory.id, memory]]);
  for (const known of line.values()) {
    if (statusOf(known) === "current") return known;
    const next = await readableMemory(context, snapshot, successorOf(known)?.id);
    if (next) line.set(next.id, next);
  }
  return undefined;
}
