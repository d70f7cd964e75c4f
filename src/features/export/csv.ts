import type { Service } from "../../app.js";
import { guardCell } from "../import/index.js";
import { COLUMNS, type ColumnValue, flattened } from "./columns.js";
import { RELATIONS } from "./records.js";
import { recordPages } from "./stream.js";

const ONLY_IN_NOTES = ["updated", "supersededAt"];
const HEADER = [...new Set([...COLUMNS, ...RELATIONS])].filter((name) => !ONLY_IN_NOTES.includes(name));
/** Their items may hold commas, so each is on a line of its own. */
const PHRASES = ["constraints", "evidence", "files", "paths"];

/** The file's text in pieces. Without the byte order mark, Excel would not take it for UTF-8. */
export async function* exportCsv(
  service: Service,
  progress?: (records: number) => void,
): AsyncGenerator<string> {
  const { stringifyCsv } = await import("./libraries.js");
  const written = (rows: string[][]): string =>
    stringifyCsv(rows, { record_delimiter: "windows", quoted: true });
  let [start, count] = [`\ufeff${written([HEADER])}`, 0];
  for await (const { items } of recordPages(service)) {
    const rows = items.map((item) => {
      const values: Record<string, ColumnValue> = flattened(item);
      for (const [name, others] of Object.entries(item.related)) values[name] = others.map(({ id }) => id);
      return HEADER.map((name) =>
        guardCell([values[name] ?? []].flat().join(PHRASES.includes(name) ? "\n" : ", ")),
      );
    });
    yield start + written(rows);
    start = "";
    progress?.((count += rows.length));
  }
}
