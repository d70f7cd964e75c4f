import { type Actor, actorKey } from "../../core/actors.js";
import { type MemoryRecord, OPTIONAL_FIELDS } from "../memory/index.js";
import type { WorkRecord } from "../work/index.js";
import type { ExportedRecord } from "./records.js";

export type ColumnValue = string | readonly string[] | undefined;

const WORDED = ["title", "tags", "thread", "files", "pin"] as const;
/** The fields that keep their names and need no wording: most of a memory's, and these of the other types. */
const AS_THEY_ARE = [
  ...OPTIONAL_FIELDS.filter((name) => !WORDED.some((other) => other === name)),
  ...(["priority", "timeZone", "evidence", "revokedBecause", "members", "paths", "supersededAt"] as const),
];

export const COLUMNS = [
  "id",
  "type",
  "kind",
  "status",
  "title",
  "text",
  "tags",
  "date",
  "author",
  "to",
  "project",
  "visibility",
  ...AS_THEY_ARE,
  "reason",
  "thread",
  "files",
  "pin",
  "updated",
] as const;

/** A record of any type as texts and lists of texts, which is what a cell or a note's property holds. */
export function flattened({ record }: ExportedRecord): Record<(typeof COLUMNS)[number], ColumnValue> {
  const any = record as Partial<
    Omit<MemoryRecord, "to" | "type" | "status"> & Omit<WorkRecord, "text" | "to">
  >;
  const to: readonly (string | Actor)[] = [record.to ?? []].flat();
  return {
    ...(Object.fromEntries(AS_THEY_ARE.map((name) => [name, any[name]])) as Record<
      (typeof AS_THEY_ARE)[number],
      ColumnValue
    >),
    id: record.id,
    type: record.type,
    kind: any.kind,
    status: record.status,
    title: record.title,
    text:
      record.text ?? any.description ?? any.body ?? (record.type === "kudos" ? any.reason : remarksOf(any)),
    tags: record.tags,
    date: record.at,
    author: actorKey(record.author),
    to: to.map((id) => actorKey(typeof id === "string" ? { kind: "agent", id } : id)),
    project: record.project,
    visibility: record.visibility,
    reason: record.type === "kudos" ? undefined : any.reason,
    // A memo's thread is another record, and so among the relations.
    thread: record.type === "memory" ? record.thread : undefined,
    files: any.files?.map(({ path }) => path),
    pin: any.pin ? "yes" : undefined,
    updated: record.updatedAt,
  };
}

function remarksOf({ remarks }: Pick<WorkRecord, "remarks">): string | undefined {
  return remarks
    ?.map(({ kind, persona, by, text, tradeOffs }) =>
      [`${kind} by ${persona ?? by.id}: ${text}`, ...(tradeOffs ? [`Trade-offs: ${tradeOffs}`] : [])].join(
        "\n",
      ),
    )
    .join("\n\n");
}
