import { shortId } from "../core/ids.js";
import { LIMITS } from "../core/limits.js";
import { decideForget, decidePurge, decideUnforget } from "../memory/decide.js";
import type { MemoryChange } from "../memory/events.js";
import type { Memory } from "../memory/memory.js";
import { memoryType, PURGED } from "../memory/type.js";
import { queryTerms } from "../recall/query.js";
import type { Snapshot } from "../store/port.js";
import { idempotencyKey, phrase, recordId } from "./fields.js";
import { findMemory } from "./find.js";
import { type Context, operation, requireHuman } from "./operation.js";
import { type Outcome, outcomeOf } from "./present.js";
import { shelfOf } from "./scope.js";

export interface Purged extends Outcome {
  /** Where the text may still be. */
  readonly unreachable: string[];
}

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

export const purge = operation({
  summary: "Erase a memory's content from every file of the home, for good. Humans only",
  fields: { id: recordId(), idempotencyKey: idempotencyKey() },
  readOnly: false,
  async run(context, { id }): Promise<Purged> {
    requireHuman(context, "purge a memory");
    const { copies, ...outcome } = await context.write(async (writer) => {
      const memory = await findMemory(context, writer.transaction, id);
      const tombstone = await writer.commit(memoryType, memory, decidePurge(memory));
      await writer.transaction.blank(memory.id, PURGED);
      return { ...outcomeOf(tombstone), copies: await copiesOf(context, writer.transaction, memory) };
    });
    const unreachable = [
      ...copies.map((copy) => `memory ${shortId(copy)}, which holds the same text`),
      ...(await context.store.scrub(outcome.id, PURGED)),
      "exports and copies of the home made earlier, and agents' transcripts",
    ];
    return { ...outcome, unreachable };
  },
});

function change(context: Context, id: string, decide: (memory: Memory) => MemoryChange[]): Promise<Outcome> {
  return context.write(async (writer) => {
    const memory = await findMemory(context, writer.transaction, id);
    return outcomeOf(await writer.commit(memoryType, memory, decide(memory)));
  });
}

const MOST_COPIES = 20;

/** The ids of current memories, in any project, whose text contains this one's. */
async function copiesOf(context: Context, snapshot: Snapshot, { content }: Memory): Promise<string[]> {
  const text = content.text.trim();
  const [first, ...others] = queryTerms(text).map((term) => term.text);
  if (first === undefined) return [];
  const shelf = await shelfOf(snapshot, {
    reader: context.principal,
    types: ["memory"],
    required: others.slice(0, 32),
  });
  const { documents } = await shelf.corpus.postings(first);
  const suspects = await shelf.load([...documents.subarray(0, MOST_COPIES)]);
  return suspects.filter((other) => other.content.text.includes(text)).map((other) => other.id);
}
