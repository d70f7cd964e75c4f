import { isImportedId } from "../../core/imported-ids.js";
import { LIMITS } from "../../core/limits.js";
import { textsIn } from "../../core/objects.js";
import { toIso } from "../../core/time.js";
import type { AnyRecord } from "../../engine/find.js";
import type { Writer } from "../../engine/operation.js";
import { takesEffect } from "../../search/rankable.js";
import { type Content, edit, endOfSlot, type Memory, memoryType, slotOf } from "../memory/index.js";
import { isSpotKey } from "./formats/ids.js";
import type { Prepared } from "./prepare.js";
import type { Run } from "./run.js";

// A section of a note is known by its words, and its key names its spot. This keeps the two together.

/** The note has it elsewhere, or again, or with another title or tags. What the user has retired or rekeyed is left alone. */
export function hasStrayed(known: AnyRecord, entry: Prepared["entry"]): known is Memory {
  if (entry.type !== "memory" || !entry.follows || known.type !== "memory") return false;
  const { content, nextValue, forgotten, replacement } = known;
  if (forgotten || replacement || !isSpotKey(content.key)) return false;
  if (nextValue) return isImportedId(nextValue.id ?? "");
  const { key, title, tags = [] } = entry.fields as Partial<Content>;
  return key !== content.key || title !== content.title || tags.some((tag) => !content.tags?.includes(tag));
}

/** Makes it the current memory of its spot, whatever its date says. */
export async function follow(
  run: Run,
  writer: Writer,
  memory: Memory,
  { fields }: Prepared,
): Promise<Memory> {
  const { key, title, source, tags = [] } = fields as Partial<Content>;
  const last = (await writer.transaction.neighbours(endOfSlot(memory, key!))).before?.state as
    | Memory
    | undefined;
  const latestAt = last && last.id !== memory.id ? takesEffect(last) : "";
  // A tag or a title that it once had was changed here.
  const history = await run.historyOf(writer.transaction, memory.id);
  const had = new Set(history.flatMap(({ payload }) => labelsIn(payload)));
  const gained = tags.filter((tag) => !had.has(tag));
  const wanted = {
    ...(key === memory.content.key
      ? { title: had.has(title ?? "") ? undefined : title }
      : { key, title, source }),
    tags:
      gained.length > 0 ? [...(memory.content.tags ?? []), ...gained].slice(0, LIMITS.listItems) : undefined,
    at: latestAt >= memory.content.at ? toIso(Date.parse(latestAt) + 1) : undefined,
  };
  if (key !== memory.content.key) await bringEarlier(run, writer, memory, key);
  return writer.commit(memoryType, memory, edit(memory, wanted), run.by());
}

/** Left behind, the last of its earlier versions would be current again. A forgotten or purged one holds down the rest. */
async function bringEarlier(
  run: Run,
  writer: Writer,
  memory: Memory,
  key: string | undefined,
): Promise<void> {
  for (let slot = slotOf(memory); slot; ) {
    const earlier = (await writer.transaction.neighbours(slot)).before?.state as Memory | undefined;
    if (!earlier || earlier.forgotten || earlier.purged) return;
    slot = slotOf(earlier);
    await writer.commit(memoryType, earlier, edit(earlier, { key }), run.by());
  }
}

function labelsIn(payload: unknown): string[] {
  const { content, set } = (payload ?? {}) as Partial<Record<"content" | "set", Partial<Content>>>;
  const { title, tags } = content ?? set ?? {};
  return textsIn([title, tags]);
}
