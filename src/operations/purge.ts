import { shortId } from "../core/ids.js";
import { decidePurge } from "../memory/decide.js";
import type { Memory } from "../memory/memory.js";
import { memoryType, PURGED } from "../memory/type.js";
import type { LoggedPage } from "../pages/page.js";
import type { Snapshot } from "../store/port.js";
import { followDecisions } from "./decision-entries.js";
import { idempotencyKey, recordId } from "./fields.js";
import { findMemory, stateOf } from "./find.js";
import { operation, requireHuman } from "./operation.js";
import { type Outcome, outcomeOf } from "./present.js";
import { eventsAfter } from "./replay.js";

export interface Purged extends Outcome {
  /** Where the text may still be. */
  readonly unreachable: string[];
}

const MOST_COPIES = 20;

export const purge = operation({
  summary: "Erase a memory's content from every file of the home, for good. Humans only",
  fields: { id: recordId(), idempotencyKey: idempotencyKey() },
  readOnly: false,
  async run(context, { id }): Promise<Purged> {
    requireHuman(context, "purge a memory");
    const copies = await context.read(async (snapshot) =>
      copiesOf(snapshot, await findMemory(context, snapshot, id)),
    );
    const outcome = await context.write(async (writer) => {
      const memory = await findMemory(context, writer.transaction, id);
      const tombstone = await writer.commit(memoryType, memory, decidePurge(memory, context.now));
      await writer.transaction.blank(memory.id, PURGED);
      return outcomeOf(tombstone);
    });
    context.workplace.dropHookNotes();
    const unreachable = [
      ...copies,
      ...(await followDecisions(context, [outcome.id])),
      ...(await context.store.scrub(outcome.id, PURGED)),
      "exports and copies of the home made earlier, and agents' transcripts",
    ];
    return { ...outcome, unreachable };
  },
});

/** Other records that hold the text, in any field, version or status. Only the log knows all of those. */
async function copiesOf(snapshot: Snapshot, { id, content, purged }: Memory): Promise<string[]> {
  const text = content.text.trim();
  const copies = new Set<string>();
  for await (const { event } of purged ? [] : eventsAfter(snapshot, 0)) {
    if (event.record === id || !holdsText(event.payload, text)) continue;
    copies.add(`${await nameOf(snapshot, String(event.record))}, which has or had the same text`);
    if (copies.size === MOST_COPIES) return [...copies, "perhaps more records"];
  }
  return [...copies];
}

async function nameOf(snapshot: Snapshot, record: string): Promise<string> {
  if (!record.startsWith("page:")) return record.includes(":") ? record : `memory ${shortId(record)}`;
  return `the page ${(await stateOf<LoggedPage>(snapshot, record))?.name} (see \`rookery page purge\`)`;
}

function holdsText(value: unknown, text: string): boolean {
  if (typeof value === "string") return value.includes(text);
  return (
    typeof value === "object" && value !== null && Object.values(value).some((part) => holdsText(part, text))
  );
}
