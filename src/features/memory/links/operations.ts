import { hasCode, invalidField } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { fitPage } from "../../../core/paging.js";
import { LINK_WEIGHTS } from "../../../core/usage.js";
import { idempotencyKey, recordId, recordIds } from "../../../engine/fields.js";
import { stateOf } from "../../../engine/find.js";
import { type Context, operation, type Writer } from "../../../engine/operation.js";
import type { Snapshot } from "../../../store/port.js";
import { findMemory } from "../find.js";
import { type MemorySummary, summarise } from "../present.js";
import { requireEditor } from "../rules/decide.js";
import { decideLink, decideUnlink, requireCurrent, requireRoomForLink } from "../rules/links.js";
import type { Memory } from "../rules/memory.js";
import { memoryType } from "../rules/type.js";
import { type LinkedMemory, neighboursOf } from "./graph.js";
import { rollUp } from "./usage.js";

export interface Link extends MemorySummary {
  /** 10 for an explicit link. For the others 1 for each recall together, at most 5, halving in 30 days. */
  readonly weight: number;
  readonly explicit: boolean;
}

/** Links weaker than this are not worth showing. */
const FAINTEST = 0.1;

const FIELDS = { ids: recordIds("Two or more memories"), idempotencyKey: idempotencyKey() };

export const link = operation({
  summary: "Link the first memory to the others for good, so that recalling one offers the other",
  fields: FIELDS,
  readOnly: false,
  served: true,
  run: (context, { ids }): Promise<{ ids: string[] }> =>
    context.write(async (writer) => {
      const memories = await findSeveral(context, writer.transaction, ids);
      requireCurrent(memories, "linked", context.principal);
      for (const other of memories.slice(1)) await addLink(context, writer, memories[0]!.id, other.id);
      return { ids: memories.map(({ id }) => id) };
    }),
});

export const unlink = operation({
  summary: "Remove the links between the first memory and the others, also those that use has made",
  fields: FIELDS,
  readOnly: false,
  served: true,
  run: (context, { ids }): Promise<{ ids: string[] }> =>
    context.write(async (writer) => {
      const memories = await findSeveral(context, writer.transaction, ids);
      for (const memory of memories) requireEditor(memory, context.principal);
      const pairs = memories.slice(1).map((other) => [memories[0]!.id, other.id] as const);
      for (const [from, to] of [...pairs, ...pairs.map(([a, b]) => [b, a] as const)]) {
        const memory = (await stateOf<Memory>(writer.transaction, from))!;
        await writer.commit(memoryType, memory, decideUnlink(memory, to));
      }
      await rollUp(
        context,
        writer,
        pairs.map((pair) => ({ at: context.now.getTime(), ids: pair, weight: 0 })),
      );
      return { ids: memories.map(({ id }) => id) };
    }),
});

export const reinforce = operation({
  summary: "Say that memories were useful together. It counts as a use of each, and ties them closer",
  fields: { ...FIELDS, ids: recordIds("One or more memories") },
  readOnly: false,
  served: true,
  run: (context, input): Promise<{ ids: string[] }> =>
    context.write(async (writer) => {
      const memories = await findSeveral(context, writer.transaction, input.ids, 1);
      requireCurrent(memories, "reinforced", context.principal);
      const ids = memories.map(({ id }) => id);
      await rollUp(context, writer, [{ at: context.now.getTime(), ids, weight: LINK_WEIGHTS.reinforced }]);
      return { ids };
    }),
});

export const links = operation({
  summary: "Show what a memory is linked to, the strongest first",
  fields: { id: recordId() },
  readOnly: true,
  served: true,
  run: (context, { id }): Promise<{ items: Link[]; omitted: number }> =>
    context.read(async (snapshot) => {
      const all = [];
      for (const { memory, weight, explicit } of await linksOf(
        context,
        snapshot,
        await findMemory(context, snapshot, id),
      ))
        all.push({ ...(await summarise(snapshot, memory)), weight: Number(weight.toFixed(2)), explicit });
      const items = fitPage(all, LIMITS.list.most);
      return { items, omitted: all.length - items.length };
    }),
});

/** In any project. */
export async function linksOf(context: Context, snapshot: Snapshot, memory: Memory): Promise<LinkedMemory[]> {
  if (memory.forgotten || memory.purged) return [];
  const corpus = await snapshot.corpus({ reader: context.principal, types: ["memory"] });
  return neighboursOf(context, snapshot, corpus, [memory], FAINTEST);
}

/** Nothing if the two are linked already. */
export async function addLink(context: Context, writer: Writer, one: string, other: string): Promise<void> {
  const [a, b] = [
    (await stateOf<Memory>(writer.transaction, one))!,
    (await stateOf<Memory>(writer.transaction, other))!,
  ];
  for (const [memory, to] of [
    [a, b],
    [b, a],
  ] as const) {
    const explicit = (await linksOf(context, writer.transaction, memory)).filter(
      (neighbour) => neighbour.explicit,
    );
    if (explicit.some((neighbour) => neighbour.memory.id === to.id)) return;
    requireRoomForLink(memory, explicit.length);
  }
  await writer.commit(memoryType, ...decideLink(a, b));
}

/** Gives a memory the explicit links of one that it has retired, as far as it has room for them. */
export async function passLinks(context: Context, writer: Writer, from: Memory, to: string): Promise<void> {
  for (const { memory, explicit } of await linksOf(context, writer.transaction, from)) {
    if (!explicit || memory.id === to) continue;
    await addLink(context, writer, to, memory.id).catch((error: unknown) => {
      if (!hasCode(error, "invalid_input")) throw error;
    });
  }
}

/** Each once, in the order given. */
export async function findSeveral(
  context: Context,
  snapshot: Snapshot,
  ids: readonly string[],
  fewest = 2,
): Promise<Memory[]> {
  const memories = new Map<string, Memory>();
  for (const id of ids) {
    const memory = await findMemory(context, snapshot, id);
    memories.set(memory.id, memory);
  }
  if (memories.size >= fewest) return [...memories.values()];
  throw invalidField(
    "ids",
    `must name ${fewest === 1 ? "a memory" : "two different memories"} at least`,
    "Give ids as recall or list shows them.",
  );
}
