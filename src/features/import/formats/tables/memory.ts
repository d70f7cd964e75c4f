import { KINDS } from "../../../../core/kinds.js";
import { LIMITS } from "../../../../core/limits.js";
import { VISIBILITIES, type Visibility } from "../../../../core/visibility.js";
import { isActorId } from "../../../agents/index.js";
import { CONFIDENCES } from "../../../memory/index.js";
import type { Entry, MemoryEntry, Party, ProjectHint } from "../entry.js";
import { clipTo } from "../stores/fit.js";
import { decoded, ignored, labelsOf, unreadable } from "../values.js";
import { byRole, type ColumnRole, isBlank } from "./columns.js";
import { type DateOrder, dateOf } from "./dates.js";
import type { TableRow } from "./table.js";

const LABELS = ["key", "title", "thread", "persona"] as const;
const DETAILS = ["rationale", "goal", "outcome", "source", "verify", "unknowns"] as const;
const NO = /^(?:false|no|n|0)$/i;
const STEPS: Readonly<Record<string, MemoryEntry["steps"]>> = {
  current: [],
  superseded: [{ type: "superseded" }],
  forgotten: [{ type: "forgotten" }],
  deleted: [{ type: "forgotten" }],
};
/** A list of more numbers than this is an embedding. */
const MOST_NUMBERS = 64;

/** A cell that no field takes becomes a line under the text, so that nothing is lost. */
export async function rowEntriesOf(
  { place, cells }: TableRow,
  textColumn: string | undefined,
  order: DateOrder | undefined,
): Promise<Entry[]> {
  const chosen = byRole(cells, textColumn);
  // That a row is a memory goes without saying.
  const rest = new Set(
    cells.filter(([name, value]) => !isBlank(value) && !(name === "type" && value === "memory")),
  );
  const use = <Value>(role: ColumnRole, value: Value | undefined): Value | undefined => {
    if (value !== undefined) rest.delete(chosen.get(role)!);
    return value;
  };
  const take = <Value>(
    role: ColumnRole,
    read: (written: string, value: unknown) => Value | undefined,
  ): Value | undefined => {
    const value = chosen.get(role)?.[1];
    return value === undefined ? undefined : use(role, read(asText(value), value));
  };

  const said = take("text", String);
  if (said === undefined) return [unreadable(place, "It has no text.")];
  const at = use("at", await dateOf(chosen.get("at")?.[1], order));
  const fields = {
    kind: take("kind", oneOf(KINDS)) ?? take("type", oneOf(KINDS)),
    confidence: take("confidence", oneOf(CONFIDENCES)),
    due: use("due", await dateOf(chosen.get("due")?.[1], order)),
    tags: take("tags", itemsBy(/[,，;|\n]/)),
    people: take("people", itemsBy(/[;|\n]/, /[,，]/)),
    constraints: take("constraints", itemsBy(/\n/)),
    ...Object.fromEntries([...LABELS, ...DETAILS].map((role) => [role, take(role, String)])),
  };
  const isPrivate = take("private", (word) => !NO.test(word));
  const named = take("visibility", oneOf(VISIBILITIES));
  // A word such as "confidential" may mean anything, so it gets the fewest readers.
  const visibility: Visibility | undefined =
    isPrivate || (chosen.has("visibility") && named === undefined) ? "private" : named;
  const formerId = take("id", label);
  // Rookery's own CSV says that of most rows.
  if (chosen.get("type")?.[1] === "memory") use("type", true);
  const author = take("author", partyOf);
  const project = take("project", projectOf);
  const steps = take("status", (word) => STEPS[oneOf(Object.keys(STEPS))(word) ?? ""]);

  const others = [...rest].filter(([, value]) => !isEmbedding(value));
  const lines = others.map(([column, value]) => `${column}: ${asText(value)}`);
  const text = [said, lines.join("\n")].join("\n\n").trim();
  // With no id of its own, all that a row says tells it from another with the same text.
  const marks = formerId ?? [
    lines.toSorted(),
    at,
    author,
    project,
    LABELS.map((role) => chosen.get(role)?.[1]),
    fields.people,
  ];
  const memory: Entry = {
    type: "memory",
    place,
    key: [said, marks],
    fields: { ...fields, text },
    formerId,
    at,
    author,
    project,
    visibility,
    steps,
  };
  return others.length === rest.size
    ? [memory]
    : [memory, ignored(place, "A row's embedding is of no use to another model.")];
}

function asText(value: unknown): string {
  return typeof value === "string" ? value.replace(/\r\n?/g, "\n").trim() : JSON.stringify(value);
}

function oneOf<Choice extends string>(choices: readonly Choice[]): (text: string) => Choice | undefined {
  return (text) => choices.find((choice) => choice === text.toLowerCase());
}

function label(text: string): string | undefined {
  return clipTo(text, LIMITS.labelBytes) === text ? text : undefined;
}

/** The items are parted by the first of the dividers that the text has, unless it is a list in JSON. */
function itemsBy(...dividers: RegExp[]): (text: string, value: unknown) => string[] {
  return (text, value) => {
    const list = text.startsWith("[") ? decoded(value) : undefined;
    const divider = dividers.find((one) => one.test(text)) ?? dividers[0]!;
    return labelsOf(Array.isArray(list) ? list : text.split(divider));
  };
}

/** Nothing for a name that no actor can have, such as "Ana Ruiz". */
function partyOf(text: string): Party | undefined {
  const name = text.toLowerCase();
  if (/^(?:human:)?(?:user|human|me)(?: \(human\))?$/.test(name)) return { kind: "human" };
  const [, kind = "agent", id = ""] = /^(?:(agent|human|system):)?(.*)$/.exec(name) ?? [];
  return isActorId(id) ? { kind: kind as Party["kind"], id } : undefined;
}

function projectOf(text: string): ProjectHint | undefined {
  if (label(text) === undefined) return undefined;
  return /^(?:\/|[a-z]:[\\/])/i.test(text) ? { folder: text } : { name: text };
}

function isEmbedding(value: unknown): boolean {
  return Array.isArray(value) && value.length > MOST_NUMBERS && value.every(Number.isFinite);
}
