import { shortId } from "../../core/ids.js";
import { textsIn } from "../../core/objects.js";
import { canRead } from "../../core/visibility.js";
import { eraseCopies } from "../../engine/erased.js";
import { idempotencyKey, recordId } from "../../engine/fields.js";
import { type AnyRecord, findRecord, stateOf } from "../../engine/find.js";
import { type Context, operation, requireHuman, requireOverseer } from "../../engine/operation.js";
import { recordTypeNamed } from "../../engine/record-types.js";
import { eventsAfter } from "../../engine/replay.js";
import type { Snapshot } from "../../store/port.js";
import type { Outcome } from "../memory/present.js";
import { decidePurge } from "../memory/rules/decide.js";
import type { LoggedPage } from "../pages/rules/page.js";
import { textsOf } from "../work/any-work.js";
import { decidePurgeWork, isWork } from "../work/work.js";

export interface Purged extends Outcome {
  /** Where the text may still be. */
  readonly unreachable: string[];
}

const MOST_COPIES = 20;

export const purge = operation({
  summary: "Erase a record's content from every file of the home, for good. Humans only",
  fields: { id: recordId(), idempotencyKey: idempotencyKey() },
  readOnly: false,
  async run(context, { id }): Promise<Purged> {
    requireHuman(context, "purge a record");
    const { type, found } = await context.read(async (snapshot) => {
      const record = await findRecord(context, snapshot, id);
      requireOverseer(context, record.owner, "purge that record");
      return {
        type: recordTypeNamed<AnyRecord>(record.type),
        found: await copiesOf(context, snapshot, record.id, mainTextsOf(record)),
      };
    });
    // The copies are kept with the result, since a retry has no text left to look for.
    const { copies = [], ...outcome } = await context.write(
      async (writer): Promise<Outcome & { copies?: string[] }> => {
        const record = await findRecord(context, writer.transaction, id);
        const changes = isWork(record) ? decidePurgeWork(record) : decidePurge(record, context.now);
        const { version } = await writer.commit(type, record, changes);
        await writer.transaction.blank(record.id, type.purgedBy!);
        return { id: record.id, version, status: "purged", copies: found };
      },
    );
    const unreachable = [
      ...copies,
      ...(await eraseCopies(context, type, outcome.id)),
      "exports and copies of the home made earlier, and agents' transcripts",
    ];
    return { ...outcome, unreachable };
  },
});

function mainTextsOf(record: AnyRecord): string[] {
  return isWork(record) ? [record.title, ...textsOf(record).slice(0, 1)] : [record.content.text];
}

/** Other records that hold one of the texts, in any field, version or status. Only the log knows all of those. */
export async function copiesOf(
  context: Context,
  snapshot: Snapshot,
  record: string,
  given: readonly string[],
): Promise<string[]> {
  const texts = given.map((text) => text.trim()).filter(Boolean);
  const copies = new Set<string>();
  for await (const { event } of texts.length === 0 ? [] : eventsAfter(snapshot, 0)) {
    if (event.record === record) continue;
    if (!textsIn(event.payload).some((held) => texts.some((text) => held.includes(text)))) continue;
    // On a server, naming one would tell what another member has written.
    if (context.hosted && !(await isVisible(context, snapshot, String(event.record)))) continue;
    copies.add(
      `${await nameOf(snapshot, String(event.record), String(event.type))}, which has or had the same text`,
    );
    if (copies.size === MOST_COPIES) return [...copies, "perhaps more records"];
  }
  return [...copies];
}

async function isVisible({ principal }: Context, snapshot: Snapshot, record: string): Promise<boolean> {
  const state = await stateOf(snapshot, record);
  return state !== undefined && canRead(principal, recordTypeNamed(state.type).listing(state).facet.audience);
}

async function nameOf(snapshot: Snapshot, record: string, eventType: string): Promise<string> {
  if (!record.startsWith("page:"))
    return record.includes(":") ? record : `${eventType.split(".")[0]} ${shortId(record)}`;
  return `the page ${(await stateOf<LoggedPage>(snapshot, record))?.name} (see \`rookery page purge\`)`;
}
