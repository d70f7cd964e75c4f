import type { Kind } from "../../../../../core/kinds.js";
import { CONFIDENCES, personaId } from "../../../../memory/index.js";
import type { Entry, MemoryEntry, TodoEntry } from "../../entry.js";
import {
  details,
  ignored,
  joined,
  labelOf,
  labelsOf,
  type Row,
  type StepOf,
  timeOf,
  unreadable,
  wordsOf,
} from "../../values.js";

export interface PlacedRow {
  readonly place: string;
  readonly row: Row;
}

const KINDS: readonly Kind[] = ["fact", "decision", "lesson", "note"];
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?$/;

/** Records and active items, then the edges between them. The change log only dates what happened later. */
export function* recordEntries(
  records: readonly PlacedRow[],
  edges: readonly PlacedRow[],
  changelog: readonly PlacedRow[],
): Generator<Entry> {
  const changes = new Map(changelog.map(({ row }) => [row.item_id, row]));
  const rows = new Map(records.map(({ row }) => [row.id, row]));
  for (const { place, row } of records) {
    if (labelOf(row.id) === undefined || wordsOf(row.text) === undefined) {
      yield unreadable(place, "It has no id or no text.");
      continue;
    }
    const common = {
      place,
      key: keyOf(row),
      formerId: labelOf(row.id),
      author: agentOf(row),
      at: madeAt(row),
    };
    const change = changes.get(row.id);
    const times = [common.at, timeOf(row.updated_at), timeOf(row.recorded_at), timeOf(change?.ts)];
    const last = { at: labelsOf(times).toSorted().at(-1), by: change && agentOf(change) };
    const isChanged = last.at !== common.at;
    if (row.kind === "item") yield { ...common, ...todo(row, last, isChanged), to: common.author };
    else yield { ...common, ...memory(row, last, isChanged) };
    const used = timeOf(row.last_used);
    if (used && used !== timeOf(row.recorded_at) && row.kind !== "item" && row.status !== "dropped")
      yield { type: "association", place, keys: [common.key, common.key], at: used, weight: 1 };
  }
  for (const { place, row } of edges) {
    const [one, other] = [rows.get(row.a), rows.get(row.b)];
    if (!one || !other) {
      yield ignored(place, "One end of the link is no longer in the store.");
      continue;
    }
    const keys = [keyOf(one), keyOf(other)] as const;
    const at = timeOf(row.updated_at) ?? timeOf(row.created_at);
    if (row.source !== "corecall") yield { type: "link", place, keys, at: timeOf(row.created_at) };
    else if (at === undefined) yield unreadable(place, "It has no time.");
    else yield { type: "association", place, keys, at, weight: Number(row.weight) };
  }
}

/** An id has only 32 bits, so the day keeps two stores apart. */
function keyOf(row: Row): unknown {
  return [row.id, row.created_at ?? null];
}

function agentOf(row: Row): { kind: "agent"; id: string } {
  return { kind: "agent", id: personaId(labelOf(row.agent) ?? "unknown") };
}

/** `created_at` is only a day. An item's `recorded_at` is when it was archived. */
function madeAt(row: Row): string | undefined {
  const [day, recorded] = [timeOf(row.created_at), timeOf(row.recorded_at)];
  return row.kind !== "item" && recorded?.startsWith(day ?? "") ? recorded : (day ?? recorded);
}

/** "Next Friday" was relative to a day that nobody noted, so only a real date is a deadline. */
function dueOf(row: Row): string | undefined {
  const due = labelOf(row.due) ?? "";
  const day = due.slice(0, 10);
  const isReal =
    ISO_DATE.test(due) && !Number.isNaN(Date.parse(due)) && new Date(day).toJSON().startsWith(day);
  return isReal ? due : undefined;
}

function sharedFields(row: Row, ...tags: unknown[]): Row {
  return {
    tags: labelsOf(row.tags, row.type, row.status === "deferred" ? row.status : null, ...tags),
    people: labelsOf(row.people),
    goal: wordsOf(row.goal),
    outcome: wordsOf(row.outcome),
    constraints: labelsOf(row.constraints),
    due: dueOf(row),
  };
}

function sharedDetails(row: Row): Row {
  return {
    Owner: row.owner,
    Due: dueOf(row) ? null : row.due,
    "Archived because": row.status === "dropped" ? null : row.reason,
    "Summed up in": row.consolidated_into,
  };
}

type Last = Pick<StepOf<MemoryEntry>, "at" | "by">;

/** `done` means live here. The store keeps no earlier wording, so a revision only serves a later run. */
function memory(row: Row, last: Last, isChanged: boolean): Pick<MemoryEntry, "type" | "fields" | "steps"> {
  const kind = KINDS.find((known) => known === row.kind);
  const confidence = CONFIDENCES.find((known) => known === row.confidence);
  const fields = {
    text: joined([
      wordsOf(row.text),
      details({ ...sharedDetails(row), Confidence: confidence ? null : row.confidence }),
    ]),
    kind: kind ?? (row.kind === "insight" ? "lesson" : "note"),
    ...sharedFields(row, kind ? null : row.kind),
    rationale: wordsOf(row.rationale),
    confidence,
    source: wordsOf(row.source),
    verify: wordsOf(row.verify),
    unknowns: wordsOf(row.unknowns),
  };
  if (row.status === "dropped")
    return { type: "memory", fields, steps: [{ type: "forgotten", reason: wordsOf(row.reason), ...last }] };
  return { type: "memory", fields, steps: isChanged ? [{ type: "revised", fields, ...last }] : [] };
}

/** An archived item that is still open is still owed, so it stays open. */
function todo(row: Row, { at }: Last, isChanged: boolean): Pick<TodoEntry, "type" | "fields" | "steps"> {
  const [title, ...lines] = labelOf(row.text)!.split(/\r?\n/);
  const about = details({
    ...sharedDetails(row),
    Rationale: row.rationale,
    Confidence: row.confidence,
    Source: row.source,
    Verify: row.verify,
    Unknowns: row.unknowns,
  });
  const fields = { title, description: joined([lines.join("\n").trim(), about]), ...sharedFields(row) };
  const steps: StepOf<TodoEntry>[] = isChanged ? [{ type: "updated", fields, at }] : [];
  if (isChanged && row.status === "open") steps.unshift({ type: "reopened", at });
  if (row.status === "done") steps.push({ type: "done", at });
  if (row.status === "dropped") steps.push({ type: "dropped", note: wordsOf(row.reason), at });
  return { type: "todo", fields, steps };
}
