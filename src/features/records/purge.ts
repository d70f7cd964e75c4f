import { copiesOf } from "../../engine/copies.js";
import { eraseCopies } from "../../engine/erased.js";
import { idempotencyKey, recordId } from "../../engine/fields.js";
import { type AnyRecord, findRecord } from "../../engine/find.js";
import { operation, requireHuman, requireOverseer } from "../../engine/operation.js";
import { recordTypeNamed } from "../../engine/record-types.js";
import { decidePurge, type Outcome } from "../memory/index.js";
import { decidePurgeWork, isWork, textsOf } from "../work/index.js";

export interface Purged extends Outcome {
  /** Where the text may still be. */
  readonly unreachable: string[];
}

export const purge = operation({
  summary: "Erase a record's content from every file of the home, for good. Humans only",
  fields: { id: recordId(), idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  remote: { erases: true },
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
