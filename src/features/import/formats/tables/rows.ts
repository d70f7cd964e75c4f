import { quote } from "../../../../core/text.js";
import type { Entry, Importer, ReadOptions } from "../entry.js";
import { orUnreadable, startOf, unreadableFile } from "../files.js";
import { AROUND, pastedIn } from "../pasted/source.js";
import type { SourceFile } from "../source.js";
import { fitted } from "../stores/fit.js";
import { byRole, roleOf } from "./columns.js";
import { type DateOrder, orderShownBy } from "./dates.js";
import { rowEntriesOf } from "./memory.js";
import { headerIn, notationOf, rowsOf } from "./table.js";

const TABLE_NAME = /\.(?:csv|tsv|tab|jsonl|ndjson|json)(?:\.gz|\.zst)?$/i;
const SPREADSHEET_NAME = /\.(?:csv|tsv|tab)(?:\.gz|\.zst)?$/i;
const MOST_NAMED = 30;

/** Any table with a text column: CSV, TSV, JSON Lines or a JSON array. */
export const rows: Importer = {
  name: "rows",
  general: true,
  openToAgents: true,
  async recognises({ only, files }, isNamed) {
    if (only) return isTable(only);
    const tables = files.filter(({ name }) => TABLE_NAME.test(name));
    // A folder that is mostly other files is no folder of tables.
    return (
      (isNamed === true || tables.length * 2 >= files.length) && tables.length > 0 && isTable(tables[0]!)
    );
  },
  async *read({ files }, options) {
    for (const file of files) {
      if (files.length === 1) yield* fitted(entriesOfFile(file, options));
      else if (TABLE_NAME.test(file.name)) yield* orUnreadable(file, fitted(entriesOfFile(file, options)));
      else yield { type: "ignored", place: file.name, reason: "It is not a table." };
    }
  },
};

/** A table with no text column counts too, so that the error can list its columns. */
async function isTable(file: SourceFile): Promise<boolean> {
  const start = await startOf(file);
  const notation = notationOf(file, start);
  // One object over many lines is some tool's document.
  if (notation !== "csv") return notation === "array" || !/^\s*\{\s*\n/.test(start);
  if (SPREADSHEET_NAME.test(file.name)) return true;
  const { hasText, columns } = await headerIn(start);
  return hasText && columns.length > 1;
}

/** Any table of a folder may have been pasted from a chat. */
async function* entriesOfFile(file: SourceFile, options: ReadOptions): AsyncGenerator<Entry> {
  const pasted = await pastedIn(file, options.textColumn, true);
  if (pasted?.hasMore) yield { type: "ignored", place: file.name, reason: AROUND };
  for (const table of pasted?.files ?? [file]) yield* entriesIn(table, options);
}

async function* entriesIn(file: SourceFile, options: ReadOptions): AsyncGenerator<Entry> {
  const order = await survey(file, options);
  for await (const row of rowsOf(file, options.textColumn)) {
    if (row.type === "row") yield* await rowEntriesOf(row, options.textColumn, order);
    else yield row;
  }
}

/** Reads it all once, so that a table that would be misread is refused before any of it is stored. */
async function survey(file: SourceFile, { textColumn, dates }: ReadOptions): Promise<DateOrder | undefined> {
  const columns = new Set<string>();
  const orders = new Set<DateOrder>();
  let [hasText, doubtful] = [false, undefined as string | undefined];
  for await (const row of rowsOf(file, textColumn)) {
    if (row.type !== "row") continue;
    hasText ||= row.cells.some(([column]) => roleOf(column, textColumn)?.role === "text");
    for (const [column] of row.cells) if (columns.size < MOST_NAMED) columns.add(column);
    const chosen = byRole(row.cells, textColumn);
    for (const value of [chosen.get("at")?.[1], chosen.get("due")?.[1]]) {
      const shown = orderShownBy(value);
      if (shown === "either") doubtful ??= `${quote(String(value))} (${row.place})`;
      else if (shown) orders.add(shown);
    }
  }
  if (!hasText && columns.size > 0) {
    throw unreadableFile(
      file,
      `has no ${textColumn === undefined ? "text column" : `column ${quote(textColumn)}`}. Its columns are ${[...columns].map(quote).join(", ")}`,
      "Name the one with the text in --text-column.",
    );
  }
  const order = dates ?? (orders.size === 1 ? [...orders][0] : undefined);
  if (doubtful === undefined || order) return order;
  throw unreadableFile(
    file,
    `has an ambiguous date: ${doubtful} may be day first or month first`,
    "Say which with --dates day-first or --dates month-first.",
  );
}
