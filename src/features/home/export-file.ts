import { createReadStream } from "node:fs";
import { open, readFile, stat } from "node:fs/promises";
import { invalidField, messageOf, RookeryError } from "../../core/errors.js";
import { describeBytes, LIMITS } from "../../core/limits.js";
import { databaseFile } from "../../store/sqlite/files.js";
import { DATABASE_HEADER } from "../../store/sqlite/foreign.js";
import type { ExportEntry } from "./port.js";

const SNIFFED_BYTES = 256;

/** The entries of an export, in either of its two forms. Nothing if the file is a database. */
export async function readExport(
  path: string,
  home: string,
): Promise<AsyncIterable<ExportEntry> | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) {
    throw new RookeryError(
      "not_found",
      `There is no file at ${path}.`,
      "Give a file made by `rookery backup` or `rookery export`.",
    );
  }
  // Merely opening and closing the live file here would drop the locks that SQLite holds on it.
  const live = await stat(databaseFile(home)).catch(() => undefined);
  if (live?.ino === stats.ino && live.dev === stats.dev) {
    throw invalidField("path", "is this home's own store", "Give a backup or an export.");
  }
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(SNIFFED_BYTES)).finally(() => file.close());
  const start = new TextDecoder().decode(buffer);
  if (start.startsWith(DATABASE_HEADER)) return undefined;
  return start.trimStart().startsWith("[") ? arrayEntries(path, stats.size) : lineEntries(path);
}

async function* lineEntries(path: string): AsyncGenerator<ExportEntry> {
  let number = 0;
  for await (const line of linesOf(path)) {
    number += 1;
    if (line.trim() === "") continue;
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      // Left without a value, it is reported as malformed.
    }
    yield { place: `line ${number}`, value };
  }
}

/** Split at line feeds only: JSON may hold other line separators inside its strings. */
async function* linesOf(path: string): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let unfinished = "";
  try {
    for await (const chunk of createReadStream(path)) {
      const lines = decoder.decode(chunk as Buffer, { stream: true }).split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      if (unfinished.length > LIMITS.jsonBytes)
        throw new Error(`a line is over ${describeBytes(LIMITS.jsonBytes)}`);
      yield* lines;
    }
  } catch (error) {
    throw unreadable(path, error);
  }
  yield unfinished;
}

async function* arrayEntries(path: string, size: number): AsyncGenerator<ExportEntry> {
  if (size > LIMITS.jsonBytes) {
    throw invalidField(
      "path",
      `is a JSON array of over ${describeBytes(LIMITS.jsonBytes)}`,
      "Export as JSON Lines instead.",
    );
  }
  let values: unknown[];
  try {
    values = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path))) as unknown[];
  } catch (error) {
    throw unreadable(path, error);
  }
  for (const [index, value] of values.entries()) yield { place: `item ${index + 1}`, value };
}

function unreadable(path: string, cause: unknown): RookeryError {
  const nextStep = "Give the file as `rookery export` wrote it, in UTF-8.";
  return new RookeryError("invalid_input", `${path} cannot be read (${messageOf(cause)}).`, nextStep, {
    cause,
  });
}
