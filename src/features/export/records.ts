import { defined } from "../../core/objects.js";
import { decodeCursor, encodeCursor } from "../../core/paging.js";
import { clip, oneLine } from "../../core/text.js";
import { LINK_WEIGHTS } from "../../core/usage.js";
import { phrase } from "../../engine/fields.js";
import { type AnyRecord, placeOf, readableRecord } from "../../engine/find.js";
import { type Context, feedOf, operation } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import { type MemoryRecord, neighboursOf, presentWhole, statusOf } from "../memory/index.js";
import { RECORD_TYPES } from "../records/index.js";
import { isWork, presentWork, type WorkRecord } from "../work/index.js";

/** Enough of a record to name its note. */
export interface Mention {
  readonly id: string;
  readonly type: AnyRecord["type"] | "turn";
  /** The start of its title, or else of its text. */
  readonly label: string;
}

export const RELATIONS = [
  "links",
  "supersededBy",
  "blockedBy",
  "parent",
  "memories",
  "replyTo",
  "thread",
  "decision",
] as const;
export type ExportedRelation = (typeof RELATIONS)[number];

export interface ExportedRecord extends Mention {
  readonly record: MemoryRecord | WorkRecord;
  /** The other exported records that it names. */
  readonly related: Partial<Record<ExportedRelation, Mention[]>>;
}

export interface RecordsPage {
  readonly items: ExportedRecord[];
  /** The ids of those that were forgotten, dropped or purged. */
  readonly gone: string[];
  readonly cursor?: string;
}

const PAGE = 200;
const LABEL_LENGTH = 60;
const GONE = ["forgotten", "purged", "dropped", "abandoned"];

export const exportRecords = operation({
  summary: "Write out the records as they are now, with their links, for Markdown and CSV",
  fields: { cursor: phrase("From the page before") },
  readOnly: true,
  served: true,
  run: (context, input): Promise<RecordsPage> =>
    context.read(async (snapshot) => {
      const { records, cursor } = await pageOfAll(
        context,
        snapshot,
        feedOf(context, "records"),
        input.cursor,
      );
      const corpus = await snapshot.corpus({ reader: context.principal, types: ["memory"] });
      const items = [];
      for (const record of records.filter((one) => !isGone(one))) {
        const neighbours = isWork(record)
          ? []
          : await neighboursOf(context, snapshot, corpus, [record], LINK_WEIGHTS.explicit);
        const links = neighbours.map(({ memory }) => memory.id);
        items.push(await present(context, snapshot, record, links));
      }
      return defined({ items, gone: records.filter(isGone).map(({ id }) => id), cursor });
    }),
});

/** Of every type, project and status that the caller may read, the latest first. */
export async function pageOfAll(
  context: Context,
  snapshot: Snapshot,
  feed: string,
  cursor: string | undefined,
): Promise<{ records: AnyRecord[]; cursor?: string }> {
  const [place, number = 0] = cursor === undefined ? [] : decodeCursor(feed, cursor, "cursor");
  const query = {
    reader: context.principal,
    types: RECORD_TYPES,
    after: place === undefined ? undefined : { place, number },
  };
  const found = await snapshot.records(query, PAGE);
  const last = found.length === PAGE ? placeOf(query, found.at(-1)!) : undefined;
  return {
    records: found.map(({ state }) => state as AnyRecord),
    cursor: last && encodeCursor(feed, [last.place, last.number]),
  };
}

async function present(
  context: Context,
  snapshot: Snapshot,
  state: AnyRecord,
  links: readonly string[],
): Promise<ExportedRecord> {
  const kept = async (id: string): Promise<AnyRecord | undefined> => {
    const other = await readableRecord(context, snapshot, id);
    return other && !isGone(other) ? other : undefined;
  };
  const record = isWork(state)
    ? await presentWork(context, snapshot, state, async (id) => (await kept(id)) !== undefined)
    : await presentWhole(context, snapshot, state);
  const named: Partial<Record<ExportedRelation, string | readonly string[]>> = isWork(state)
    ? { ...record, memories: (record as WorkRecord).memories?.map(({ id }) => id) }
    : { links, supersededBy: (record as MemoryRecord).supersededBy };
  const related: ExportedRecord["related"] = {};
  for (const relation of RELATIONS) {
    for (const id of [named[relation] ?? []].flat().toSorted()) {
      const other = await kept(id);
      if (other) (related[relation] ??= []).push(mentionOf(other));
    }
  }
  return { ...mentionOf(state), record, related };
}

function isGone(record: AnyRecord): boolean {
  return GONE.includes(isWork(record) ? record.status : statusOf(record));
}

function mentionOf(record: AnyRecord): Mention {
  const words = isWork(record) ? record.title : (record.content.title ?? record.content.text);
  return {
    id: record.id,
    type: !isWork(record) && record.content.kind === "turn" ? "turn" : record.type,
    label: clip(oneLine(words), LABEL_LENGTH),
  };
}
