import { LIMITS } from "../../core/limits.js";
import { isPlainObject } from "../../core/objects.js";
import { maskSecrets } from "../../core/secrets/mask.js";
import { readMoment, toIso } from "../../core/time.js";
import { type Fields, required } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { CONTENT_FIELDS, readContent } from "../memory/index.js";
import { DETAIL_FIELDS, giveKudos, readDetails, sendMemo } from "../work/index.js";
import type { ImportedRecord, Party } from "./formats/entry.js";
import { piecesWithin } from "./formats/pieces.js";
import type { Destination } from "./projects.js";
import type { Run } from "./run.js";

// Checks a record's fields and times, and masks what was captured, before the write lock is taken.

export type ImportedContent = Readonly<Record<string, unknown>>;

export interface ImportStep {
  readonly type: string;
  readonly by?: Party;
  /** Its own, or that of what came before it. */
  readonly at?: string;
  readonly fields?: ImportedContent;
  /** A reason or an outcome. */
  readonly note?: string;
}

export interface Prepared<Of extends ImportedRecord = ImportedRecord> {
  readonly entry: Of & { readonly place: string };
  readonly id: string;
  readonly at?: string;
  readonly fields: ImportedContent;
  readonly steps: readonly ImportStep[];
  readonly destination: Destination;
}

/** A file from elsewhere names no file of this machine, and does not get itself into every brief. */
const { files: _, pin: __, ...MEMORY_FIELDS } = CONTENT_FIELDS;
const { blockedBy: _blockedBy, parent: _parent, memories: _memories, ...TODO_FIELDS } = DETAIL_FIELDS;
const { subject, body, tags } = sendMemo.fields;
const { title, reason, evidence } = giveKudos.fields;

export const IMPORTED_FIELDS = {
  memory: { ...MEMORY_FIELDS, text: required(MEMORY_FIELDS.text) },
  todo: { ...TODO_FIELDS, title: required(TODO_FIELDS.title) },
  memo: { title: subject, body, tags },
  kudos: { title, reason, tags, evidence },
} satisfies Record<ImportedRecord["type"], Fields>;

/** Room for a secret that starts before the limit to be seen whole. */
const MASKED_BEYOND = 8192;

export async function prepare(
  run: Run,
  entry: Prepared["entry"],
  id: string,
  destination: Destination,
): Promise<Prepared> {
  const { now } = run.context;
  const fields = await readFields(run, entry, entry.fields, destination);
  const at = (await readTime(entry.at, now)) ?? (fields.at as string | undefined);
  const steps: ImportStep[] = [];
  for (const step of entry.steps ?? []) {
    const note = ("note" in step && step.note) || ("reason" in step && step.reason) || "";
    steps.push({
      type: step.type,
      by: step.by,
      at: (await readTime(step.at, now)) ?? steps.at(-1)?.at ?? at,
      fields: "fields" in step ? await readFields(run, entry, step.fields, destination) : undefined,
      note: piecesWithin(entry.captured ? await maskSecrets(note) : note, LIMITS.detailBytes)[0],
    });
  }
  return { entry, id, at, fields, steps, destination };
}

export async function readTime(text: string | undefined, now: Date): Promise<string | undefined> {
  return text?.trim() ? toIso((await readMoment(text, "at", now)).ms) : undefined;
}

async function readFields(
  run: Run,
  { type, captured, place }: Prepared["entry"],
  given: unknown,
  { tag }: Destination,
): Promise<ImportedContent> {
  const { context } = run;
  const plain =
    captured && isPlainObject(given) ? await withoutSecrets(given, () => run.tally.cut(place)) : given;
  let said: ImportedContent;
  if (type === "memory") said = await readContent(context, parseInput(IMPORTED_FIELDS.memory, plain));
  else if (type === "todo") said = await readDetails(context, parseInput(IMPORTED_FIELDS.todo, plain));
  else said = parseInput<Fields>(IMPORTED_FIELDS[type], plain);
  const own = (said.tags ?? []) as string[];
  const all = {
    ...said,
    tags: tag === undefined ? own : [...new Set([...own, tag])].slice(0, LIMITS.listItems),
  };
  return Object.fromEntries(
    Object.entries(all).filter(([, value]) => !Array.isArray(value) || value.length > 0),
  );
}

async function withoutSecrets(given: ImportedContent, onCut: () => void): Promise<ImportedContent> {
  const masked: Record<string, unknown> = { ...given };
  for (const [name, value] of Object.entries(given)) {
    // An id or a time is no secret, and two threads must not be masked into one.
    if (["thread", "at", "kind", "key"].includes(name)) continue;
    if (typeof value === "string")
      masked[name] = await maskSecrets(value.slice(0, LIMITS.textBytes + MASKED_BEYOND));
    else if (Array.isArray(value))
      masked[name] = await Promise.all(
        value.map(async (item: unknown) => (typeof item === "string" ? maskSecrets(item) : item)),
      );
  }
  const { text } = masked;
  if (typeof text !== "string" || typeof given.text !== "string") return masked;
  if (given.text.length <= LIMITS.textBytes && Buffer.byteLength(text) <= LIMITS.textBytes) return masked;
  onCut();
  return { ...masked, text: `${piecesWithin(text, LIMITS.textBytes - Buffer.byteLength("…"))[0]}…` };
}
