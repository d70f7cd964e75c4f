import type { ResultOf } from "../../src/app.js";
import { type Actor, actorName } from "../../src/core/actors.js";
import { shortId } from "../../src/core/ids.js";
import { OPTIONAL_FIELDS } from "../../src/features/memory/rules/memory.js";
import type { Wording } from "../parts/difference.js";
import { exactly, heading } from "../parts/format.js";

export type Whole = ResultOf<"get">;

const COMPARED = [
  "text",
  "kind",
  "at",
  ...OPTIONAL_FIELDS,
  "description",
  "priority",
  "blockedBy",
  "parent",
  "visibility",
  "to",
  "project",
  "status",
];

/** What can differ between two versions of a record, as text to compare. */
export function wordingOf(record: Whole): Wording {
  const fields: Readonly<Record<string, unknown>> = { ...record };
  const set = COMPARED.filter((name) => fields[name]);
  return Object.fromEntries(
    set.map((name) => [heading(name === "at" ? "dated" : name), worded(name, fields[name])]),
  );
}

function worded(name: string, value: unknown): string {
  if (Array.isArray(value))
    return value.map((one) => worded(name, one)).join(name === "constraints" ? "\n" : ", ");
  if (value === true) return "yes";
  if (typeof value !== "string") {
    const { path, hash } = value as { path?: string; hash?: string };
    return path === undefined ? actorName(value as Actor) : `${path} (${hash?.slice(0, 7)})`;
  }
  if (name === "at" || name === "due") return exactly(value);
  return name === "blockedBy" || name === "parent" ? shortId(value) : value;
}
