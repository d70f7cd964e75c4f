import { invalidField, RookeryError } from "../core/errors.js";
import { isPlainObject } from "../core/objects.js";
import { didYouMean } from "../core/suggest.js";
import { clip, oneLine, quote } from "../core/text.js";
import type { Field, Fields, Parsed } from "./fields.js";

const schemas = new WeakMap<Field, ReturnType<Field["schema"]>>();

/** Checks a caller's input against an operation's fields. Every way in goes through here. */
export function parseInput<Of extends Fields>(fields: Of, input: unknown): Parsed<Of> {
  const given = input ?? {};
  if (!isPlainObject(given)) {
    throw new RookeryError(
      "invalid_input",
      "The input is not an object.",
      `Pass one with the fields ${namesOf(fields)}.`,
    );
  }
  const parsed: Record<string, unknown> = {};
  for (const name of Object.keys(given)) {
    if (!Object.hasOwn(fields, name) && given[name] !== undefined && given[name] !== null) {
      throw unknownField(name, fields, given);
    }
  }
  // In the fields' order, so that equal requests have equal digests.
  for (const name in fields) {
    const value = readField(name, fields[name]!, given[name]);
    if (value !== undefined) parsed[name] = value;
  }
  return parsed as Parsed<Of>;
}

function readField(name: string, field: Field, given: unknown): unknown {
  const value = given === undefined || given === null ? undefined : loosen(field, given);
  if (value === undefined) {
    if (!field.required) return undefined;
    throw invalidField(name, "is missing", `It must be ${field.expected}.`);
  }
  const schema = schemas.get(field) ?? field.schema();
  schemas.set(field, schema);
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const hint = field.choices && typeof value === "string" ? didYouMean(value, field.choices) : "";
  throw invalidField(name, `cannot be ${describe(given)}`, `${hint}It must be ${field.expected}.`);
}

/** Clients and shells turn values into strings. This turns them back, by the field's form alone. */
function loosen({ form }: Field, value: unknown): unknown {
  if (form === "time" && value instanceof Date) return value.toJSON() ?? String(value);
  if (form === "text" || form === "time" || typeof value !== "string") return value;
  const text = value.trim();
  if (text === "") return undefined;
  switch (form) {
    case "integer":
      return /^\d+$/.test(text) ? Number(text) : value;
    case "flag":
      return /^(?:true|false)$/i.test(text) ? text.toLowerCase() === "true" : value;
    case "choice":
      return text.toLowerCase();
    default:
      return itemsIn(form, text);
  }
}

/** The items of a list that was given as one string. */
export function itemsIn(form: Field["form"], text: string): unknown[] {
  // "[slug]/page.tsx" starts like JSON too, and is one item.
  if (/^\[\s*["{\]]/.test(text)) {
    try {
      return JSON.parse(text) as unknown[];
    } catch {
      // Not JSON after all, so it is text.
    }
  }
  return form === "commas" ? text.split(/[,，]/).map((item) => item.trim()) : [text];
}

function unknownField(name: string, fields: Fields, given: Record<string, unknown>): RookeryError {
  const missing = Object.keys(fields).find((known) => fields[known]?.required && given[known] === undefined);
  const hint = missing === undefined ? didYouMean(name, Object.keys(fields)) : `"${missing}" is missing. `;
  return invalidField(
    clip(oneLine(name), 60),
    "is not a field here",
    `${hint}The fields are ${namesOf(fields)}.`,
  );
}

function namesOf(fields: Fields): string {
  return Object.keys(fields).join(", ") || "none";
}

function describe(value: unknown): string {
  if (typeof value === "string") {
    if (value.trim() === "") return "blank";
    return value.length > 80 ? `${Buffer.byteLength(value)} bytes of text` : quote(value);
  }
  if (Array.isArray(value)) return "this list";
  return typeof value === "number" || typeof value === "boolean" ? String(value) : `of type ${typeof value}`;
}
