import { hasCode } from "../../../../core/errors.js";
import { jsonLines, startOf } from "../files.js";
import { jsonItems } from "../json-items.js";
import type { SourceFile } from "../source.js";
import { type Row, rowOf } from "../values.js";

const ROWS = 3;

/**
 * The first lines of JSON Lines or items of a JSON list, if the file's start has the mark. The mark alone
 * would not do: a transcript holds other tools' fields in its tool calls.
 */
export async function firstRows(file: SourceFile | undefined, mark: RegExp): Promise<Row[]> {
  const start = file ? await startOf(file) : "";
  if (!file || !mark.test(start)) return [];
  const isList = /^\s*\[/.test(start);
  const rows: Row[] = [];
  try {
    for await (const one of isList ? jsonItems(file) : jsonLines(file))
      if (rows.push(rowOf(isList ? one : rowOf(one).value)) === ROWS) break;
  } catch (error) {
    if (!hasCode(error, "invalid_input")) throw error;
  }
  return rows;
}
