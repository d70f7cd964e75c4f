import { RookeryError } from "../../core/errors.js";
import { shortId } from "../../core/ids.js";
import { defined } from "../../core/objects.js";
import { maskSecrets } from "../../core/secrets/mask.js";
import { wordsOfFiles } from "../../core/secrets/names.js";
import { asFlag, list, phrase } from "../../engine/fields.js";
import { type AnyRecord, readableRecord, readId } from "../../engine/find.js";
import { type Context, operation } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import { type MemoryRecord, presentWhole, statusOf } from "../memory/index.js";
import { isWork, presentWork, type WorkRecord } from "../work/index.js";
import { pageOfAll } from "./records.js";

export type PublicRecord = MemoryRecord | WorkRecord;

const ABSOLUTE = /^(?:\/|[a-z]:\/)/i;

// Records as they are now, not events: earlier versions may date from when a record was not public.
export const exportPublic = operation({
  summary: "Write out the public records as they are now, with no link to any other record",
  fields: {
    allow: asFlag(list("The ids of records that may leave although they seem to hold a secret", "commas"), {
      placeholder: "ID",
    }),
    cursor: phrase("From the page before"),
  },
  readOnly: true,
  served: true,
  async run(context, { allow = [], cursor }): Promise<{ records: PublicRecord[]; cursor?: string }> {
    const page = await context.read(async (snapshot) => {
      const found = await pageOfAll(context, snapshot, "public", cursor);
      const records = [];
      for (const record of found.records.filter(isPublished))
        records.push(await present(context, snapshot, record));
      return defined({ records, cursor: found.cursor });
    });
    await requireNoSecret(page.records, allow.map(readId));
    return page;
  },
});

function isPublished(record: AnyRecord | undefined): boolean {
  if (record?.placement.visibility !== "public") return false;
  return isWork(record)
    ? !["purged", "withdrawn", "revoked"].includes(record.status)
    : statusOf(record) === "current";
}

async function present(context: Context, snapshot: Snapshot, record: AnyRecord): Promise<PublicRecord> {
  if (isWork(record))
    return presentWork(context, snapshot, record, async (id) =>
      isPublished(await readableRecord(context, snapshot, id)),
    );
  // A thread names a conversation, and an absolute path a place on this machine.
  const { files = [], thread: _, ...memory } = await presentWhole(context, snapshot, record);
  const inProject = files.filter(({ path }) => !ABSOLUTE.test(path));
  return inProject.length > 0 ? { ...memory, files: inProject } : memory;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

function textOf(record: PublicRecord): string {
  // A value may look harmless without its key, as in "password: ...".
  const keyed = "key" in record ? `${record.key}: ${record.text}` : "";
  // The memories that a todo quotes are judged as records of their own.
  return [keyed, wordsOfFiles(record), ...stringsIn({ ...record, memories: undefined })].join("\n");
}

/** Each scan is slow to start, so many records are scanned as one, and halved only if that finds something. */
async function withSecrets(records: readonly PublicRecord[]): Promise<string[]> {
  const text = records.map(textOf).join("\n");
  if ((await maskSecrets(text)) === text) return [];
  if (records.length === 1) return [records[0]!.id];
  const half = records.length >> 1;
  return [...(await withSecrets(records.slice(0, half))), ...(await withSecrets(records.slice(half)))];
}

async function requireNoSecret(
  records: readonly PublicRecord[],
  allowed: readonly (string | undefined)[],
): Promise<void> {
  const ids = await withSecrets(
    records.filter(({ id }) => !allowed.includes(id) && !allowed.includes(shortId(id))),
  );
  if (ids.length === 0) return;
  throw new RookeryError(
    "secret_found",
    `Nothing was exported: there seems to be a secret in ${ids.map(shortId).join(", ")}.`,
    "Revise it or make it less than public. If it is no secret, pass its id to --allow.",
    { details: { ids } },
  );
}
