import { isActorId } from "../../agents/identity.js";
import { LIMITS } from "../../core/limits.js";
import { VISIBILITIES, type Visibility } from "../../core/visibility.js";
import { CONFIDENCES, KINDS } from "../../memory/memory.js";
import type { Entry, MemoryEntry, Party, ProjectHint } from "../entry.js";
import { piecesWithin } from "../pieces.js";
import { byRole, isBlank, type Role } from "./columns.js";
import { type DateOrder, dateOf } from "./dates.js";
import type { Row } from "./table.js";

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
export async function entriesOf(
  { place, cells }: Row,
  textColumn: string | undefined,
  order: DateOrder | undefined,
): Promise<Entry[]> {
  const chosen = byRole(cells, textColumn);
  // That a row is a memory goes without saying.
  const rest = new Set(
    cells.filter(([name, value]) => !isBlank(value) && !(name === "type" && value === "memory")),
  );
  const use = <Value>(role: Role, value: Value | undefined): Value | undefined => {
    if (value !== undefined) rest.delete(chosen.get(role)!);
    return value;
  };
  const take = <Value>(
    role: Role,
    read: (text: string, value: unknown) => Value | undefined,
  ): Value | undefined => {
    const value = chosen.get(role)?.[1];
    return value === undefined ? undefined : use(role, read(asText(value), value));
  };

  const said = take("text", (text) => text);
  if (said === undefined) return [{ type: "unreadable", place, problem: "It has no text." }];
  const at = use("at", await dateOf(chosen.get("at")?.[1], order));
  const fields = {
    kind: take("kind", oneOf(KINDS)),
    confidence: take("confidence", oneOf(CONFIDENCES)),
    due: use("due", await dateOf(chosen.get("due")?.[1], order)),
    tags: take("tags", listOf(/[;|\n]/)),
    people: take("people", listOf(/[;|\n]/)),
    constraints: take("constraints", listOf(/\n/)),
    ...Object.fromEntries(LABELS.map((role) => [role, take(role, within(LIMITS.labelBytes))])),
    ...Object.fromEntries(DETAILS.map((role) => [role, take(role, within(LIMITS.detailBytes))])),
  };
  const isPrivate = take("private", (text) => !NO.test(text));
  const named = take("visibility", oneOf(VISIBILITIES));
  // A word such as "confidential" may mean anything, so it gets the fewest readers.
  const visibility: Visibility | undefined =
    isPrivate || (chosen.has("visibility") && named === undefined) ? "private" : named;
  const formerId = take("id", within(LIMITS.labelBytes));
  const author = take("author", partyOf);
  const project = take("project", projectOf);
  const steps = take("status", (text) => STEPS[oneOf(Object.keys(STEPS))(text) ?? ""]);

  const others = [...rest].filter(([, value]) => !isEmbedding(value));
  const lines = others.map(([column, value]) => `${column}: ${asText(value)}`);
  const pieces = piecesWithin([said, lines.join("\n")].join("\n\n").trim());
  // With no id of its own, all that a row says tells it from another with the same text.
  const marks = formerId ?? [
    lines.toSorted(),
    at,
    author,
    project,
    LABELS.map((role) => chosen.get(role)?.[1]),
    fields.people,
  ];
  const memories = pieces.map(
    (text, index): Entry => ({
      type: "memory",
      place,
      key: [said, marks, index],
      // A second value of a key would retire the first.
      fields: index === 0 ? { ...fields, text } : { ...fields, key: undefined, text },
      formerId: index === 0 ? formerId : undefined,
      at,
      author,
      project,
      visibility,
      steps,
    }),
  );
  return others.length === rest.size
    ? memories
    : [...memories, { type: "ignored", place, reason: "A row's embedding is of no use to another model." }];
}

function asText(value: unknown): string {
  return typeof value === "string" ? value.replace(/\r\n?/g, "\n").trim() : JSON.stringify(value);
}

function oneOf<Choice extends string>(choices: readonly Choice[]): (text: string) => Choice | undefined {
  return (text) => choices.find((choice) => choice === text.toLowerCase());
}

function within(bytes: number): (text: string) => string | undefined {
  return (text) => (Buffer.byteLength(text) <= bytes ? text : undefined);
}

/** Commas, and a list that is written as JSON, are read as `remember` reads them. */
function listOf(divider: RegExp): (text: string, value: unknown) => string | string[] | undefined {
  return (text, value) => {
    const items = Array.isArray(value) ? value.map(asText) : text.split(divider).map(asText);
    const fits =
      items.length <= LIMITS.listItems && !items.map(within(LIMITS.labelBytes)).includes(undefined);
    if (!fits) return undefined;
    return Array.isArray(value) || (items.length > 1 && !text.startsWith("[")) ? items : text;
  };
}

/** Nothing for a name that no actor can have, such as "Ana Ruiz". */
function partyOf(text: string): Party | undefined {
  const name = text.toLowerCase();
  if (/^(?:human:)?(?:user|human|me)(?: \(human\))?$/.test(name)) return { kind: "human" };
  const id = name.replace(/^agent:/, "");
  return isActorId(id) ? { kind: "agent", id } : undefined;
}

function projectOf(text: string): ProjectHint | undefined {
  if (within(LIMITS.labelBytes)(text) === undefined) return undefined;
  return /^(?:\/|[a-z]:[\\/])/i.test(text) ? { folder: text } : { name: text };
}

function isEmbedding(value: unknown): boolean {
  return Array.isArray(value) && value.length > MOST_NUMBERS && value.every(Number.isFinite);
}
