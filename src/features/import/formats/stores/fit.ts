import { LIMITS } from "../../../../core/limits.js";
import { clip } from "../../../../core/text.js";
import type { Entry, ImportedRecord } from "../entry.js";
import { piecesWithin } from "../pieces.js";
import { details, joined, type Row, rowOf } from "../values.js";

// A record that is over a limit would be skipped whole. So what a field cannot hold moves into
// the record's main text, and what that cannot hold continues in further memories.

const BODIES = {
  memory: ["text", LIMITS.textBytes],
  todo: ["description", LIMITS.textBytes],
  memo: ["body", LIMITS.textBytes],
  kudos: ["reason", LIMITS.detailBytes],
} as const;
const DETAILS = new Set(["rationale", "goal", "outcome", "source", "verify", "unknowns"]);

export async function* fitted(entries: AsyncIterable<Entry>): AsyncGenerator<Entry> {
  for await (const entry of entries) yield* "fields" in entry ? fitRecord(entry) : [entry];
}

function fits(text: string, bytes: number): boolean {
  return Buffer.byteLength(text) <= bytes;
}

/** A UTF-16 unit is three bytes at most. */
export function clipTo(text: string, bytes: number): string {
  return fits(text, bytes) ? text : clip(text, Math.floor(bytes / 3));
}

function fitRecord(entry: Entry & ImportedRecord): Entry[] {
  const first = fitFields(entry.type, rowOf(entry.fields));
  let latest = first;
  const steps = entry.steps?.map((step) =>
    "fields" in step
      ? { ...step, fields: (latest = fitFields(entry.type, rowOf(step.fields))).fields }
      : step,
  );
  const { place, author, at, project, visibility, captured } = entry;
  const rest = latest.rest.map(
    (text, index): Entry => ({
      type: "memory",
      place: `${place}, part ${index + 2}`,
      key: [entry.key, index + 2],
      fields: { text, kind: "note", title: latest.fields.title, tags: latest.fields.tags, at },
      author,
      at,
      project,
      captured,
      visibility: visibility === "direct" ? "private" : visibility,
      steps: entry.steps?.flatMap(({ type, at: when }) =>
        type === "forgotten" || type === "dropped" ? [{ type: "forgotten" as const, at: when }] : [],
      ),
    }),
  );
  return [{ ...entry, fields: first.fields, steps } as Entry, ...rest];
}

function fitFields(type: ImportedRecord["type"], given: Row): { fields: Row; rest: string[] } {
  const [body, bytes] = BODIES[type];
  const fields = { ...given };
  const moved: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given)) {
    const most = DETAILS.has(name) ? LIMITS.detailBytes : LIMITS.labelBytes;
    if (Array.isArray(value)) {
      const kept = (value as string[]).filter((item) => fits(item, most)).slice(0, LIMITS.listItems);
      [fields[name], moved[name]] = [kept, value.filter((item: string) => !kept.includes(item))];
    } else if (name !== body && typeof value === "string" && !fits(value, most))
      [fields[name], moved[name]] = [clipTo(value, most), value];
  }
  const text = joined([given[body] as string | undefined, details(moved)]) ?? "";
  const [start, ...rest] = fits(text, bytes) ? [text] : piecesWithin(text, bytes);
  return { fields: { ...fields, [body]: start || undefined }, rest };
}
