import { RookeryError } from "../../../core/errors.js";
import { isPlainObject } from "../../../core/objects.js";
import { withoutPrivateIn } from "../../../core/secrets/private.js";
import type { ForeignDatabase } from "../../../store/sqlite/foreign.js";
import type { Entry, ImportedRecord } from "./entry.js";
import type { Source, SourceFile } from "./source.js";

// Other tools' values are taken as they come: a number may stand for a text, and JSON text for a list.

export type Row = Readonly<Record<string, unknown>>;
export type StepOf<Of extends ImportedRecord> = NonNullable<Of["steps"]>[number];

export function rowOf(value: unknown): Row {
  return isPlainObject(value) ? value : {};
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** What a column of JSON holds. Nothing if it is not JSON. */
export function decoded(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return undefined;
  }
}

/** Any value in words. Nothing if it is blank or empty. */
export function wordsOf(value: unknown): string | undefined {
  if (typeof value === "string") return /\S/.test(value) ? value : undefined;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  const isFlat = (part: unknown): boolean => typeof part !== "object" || part === null;
  const inner = (part: unknown): string | undefined => (isFlat(part) ? wordsOf(part) : JSON.stringify(part));
  if (Array.isArray(value)) return joined(value.map(inner), ", ");
  return joined(
    Object.entries(rowOf(value)).map(([name, part]) => inner(part) && `${name}: ${inner(part)}`),
    ", ",
  );
}

/** A name, an id or a time. */
export function labelOf(value: unknown): string | undefined {
  return wordsOf(value)?.trim();
}

/** The texts of several lists or single values. A comma parts nothing. */
export function labelsOf(...values: unknown[]): string[] {
  const items = values.flatMap((value) => {
    const list = typeof value === "string" && value.startsWith("[") ? decoded(value) : value;
    return Array.isArray(list) ? (list as unknown[]) : [value];
  });
  return [...new Set(items.flatMap((item) => labelOf(item) ?? []))];
}

/** SQLite writes a space where ISO 8601 has a T. */
export function timeOf(value: unknown): string | undefined {
  return labelOf(value)?.replace(/^([\d-]{10}) /, "$1T");
}

export function joined(parts: readonly (string | undefined)[], between = "\n\n"): string | undefined {
  return parts.filter(Boolean).join(between) || undefined;
}

/** A line for each value that has no field in Rookery. */
export function details(values: Row): string | undefined {
  const lines = Object.entries(values).map(
    ([label, value]) => wordsOf(value) && `${label}: ${wordsOf(value)}`,
  );
  return joined(lines, "\n");
}

export function ignored(place: string, reason: string): Entry {
  return { type: "ignored", place, reason };
}

export function unreadable(place: string, problem: string): Entry {
  return { type: "unreadable", place, problem };
}

export function requireFile(file: SourceFile | undefined, { path }: Source, name: string): SourceFile {
  if (file) return file;
  throw new RookeryError("invalid_input", `${path} holds no ${name}.`, "Give that file, or its folder.");
}

/** None if there is no such table. */
export function* rowsOf(database: ForeignDatabase | undefined, table: string): Iterable<Row> {
  for (const row of database?.rows(table) ?? []) yield withoutPrivateIn(row, database?.onUnpaired);
}
