import { messageOf, RookeryError } from "../../../../core/errors.js";
import { LIMITS } from "../../../../core/limits.js";
import { isPlainObject } from "../../../../core/objects.js";
import { withoutPrivateIn } from "../../../../core/secrets/private.js";
import { unguardCell } from "../cells.js";
import type { Entry } from "../entry.js";
import { jsonLines, piecesOf, startOf, unreadableFile } from "../files.js";
import { jsonItems } from "../json-items.js";
import { plainName, type SourceFile } from "../source.js";
import { type Cells, isBlank, roleOf } from "./columns.js";

// The rows of a table, whichever way it is written.

export type TableRow = { readonly type: "row"; readonly place: string; readonly cells: Cells };
type Part = TableRow | Extract<Entry, { type: "ignored" | "unreadable" }>;

/** The first never occurs, so it suits a table of one column, whose commas nobody quotes. */
const DELIMITERS = ["\0", ",", ";", "\t", "|"];
const ROWS_ABOVE_HEADER = 20;

export function notationOf(file: SourceFile, start: string): "array" | "lines" | "csv" {
  if (/^\s*\[\s*(?:[{"\]]|$)/.test(start)) return "array";
  return /^\s*\{/.test(start) || /\.(?:jsonl|ndjson)$/i.test(plainName(file)) ? "lines" : "csv";
}

export async function* rowsOf(file: SourceFile, textColumn?: string): AsyncGenerator<Part> {
  const start = await startOf(file);
  switch (notationOf(file, start)) {
    case "array": {
      let number = 0;
      for await (const item of jsonItems(file)) yield jsonRow(`${file.name}, item ${++number}`, item);
      break;
    }
    case "lines":
      for await (const { place, value, problem } of jsonLines(file))
        yield problem === undefined ? jsonRow(place, value) : { type: "unreadable", place, problem };
      break;
    default:
      yield* csvRows(file, await headerIn(start, textColumn));
  }
}

function jsonRow(place: string, value: unknown): Part {
  if (typeof value === "string") return { type: "row", place, cells: [["text", value]] };
  return isPlainObject(value)
    ? { type: "row", place, cells: Object.entries(value) }
    : { type: "unreadable", place, problem: "It is neither an object nor a text." };
}

interface Header {
  readonly delimiter: string;
  /** As a spreadsheet counts them. */
  readonly row: number;
  readonly columns: readonly string[];
  readonly hasText: boolean;
}

/** The row and the delimiter that give the most known names. Titles above it are narrower than it is. */
export async function headerIn(start: string, textColumn?: string): Promise<Header> {
  let [best, bestScore] = [{ delimiter: ",", row: 1, columns: [], hasText: false } as Header, 0];
  for (const delimiter of DELIMITERS) {
    let [row, widest] = [0, 0];
    for await (const columns of recordsIn([start], delimiter, { most: ROWS_ABOVE_HEADER })) {
      row += 1;
      const width = columns.filter((name) => !isBlank(name)).length;
      const roles = new Set(columns.flatMap((name) => roleOf(name, textColumn)?.role ?? []));
      const hasText = roles.has("text");
      // With no text column, the widest row is the one whose names the error lists.
      const score = hasText ? roles.size + 1 - 1 / (width + 1) : 1 - 1 / (width + 1);
      if ((width > widest || widest === 1) && score > bestScore)
        [best, bestScore] = [{ delimiter, row, columns, hasText }, score];
      widest = Math.max(widest, width);
    }
  }
  return best;
}

async function* csvRows(file: SourceFile, { delimiter, columns, ...header }: Header): AsyncGenerator<Part> {
  const names = columns.map((name, index) => name.trim() || `column ${index + 1}`);
  let row = 0;
  try {
    for await (const record of recordsIn(piecesOf(file), delimiter, { onUnpaired: file.onUnpaired })) {
      const place = `${file.name}, row ${++row}`;
      if (row === header.row || record.every(isBlank) || isMarkup(record)) continue;
      if (row < header.row) yield { type: "ignored", place, reason: "It is above the table's header." };
      else if (columns.every((name, index) => name === record[index]))
        yield { type: "ignored", place, reason: "It repeats the table's header." };
      else if (record.slice(names.length).every(isBlank))
        yield {
          type: "row",
          place,
          cells: names.map((name, index) => [name, record[index] && unguardCell(record[index])]),
        };
      else
        yield {
          type: "unreadable",
          place,
          problem: `It has more cells than the header's ${names.length}. Put quotes around a text that holds ${JSON.stringify(delimiter)}.`,
        };
    }
  } catch (error) {
    if (error instanceof RookeryError) throw error;
    throw unreadableFile(
      file,
      `is not CSV from row ${row + 1} (${messageOf(error)})`,
      "Mend the quotes there.",
    );
  }
}

/** A line of a code fence, or the rule under the header of a Markdown table. */
function isMarkup(record: readonly string[]): boolean {
  const cells = record.filter((cell) => !isBlank(cell));
  return cells.every((cell) => /^\s*(?::?-{3,}:?|:-+:?|-+:|(?:`{3,}|~{3,})\w*)\s*$/.test(cell));
}

/** With `most`, the text is a file's start, which may end anywhere. */
async function* recordsIn(
  pieces: AsyncIterable<string> | Iterable<string>,
  delimiter: string,
  { most, onUnpaired }: { most?: number; onUnpaired?: () => void },
): AsyncGenerator<string[]> {
  const { parseCsv } = await import("../libraries.js");
  const records: string[][] = [];
  const parser = parseCsv({
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    max_record_size: LIMITS.import.lineBytes,
    on_record: (record) => void records.push(withoutPrivateIn(record, onUnpaired)),
  });
  // The callbacks below get each error too.
  parser.on("error", () => {});
  const fed = (piece?: string): Promise<unknown> =>
    new Promise((done) => (piece === undefined ? parser.end(done) : parser.write(piece, done)));
  let failure: unknown;
  for await (const piece of pieces) {
    if ((failure = await fed(piece))) break;
    if (most === undefined) yield* records.splice(0);
  }
  failure ??= await fed();
  yield* records.slice(0, most);
  if (failure && most === undefined) throw failure;
}
