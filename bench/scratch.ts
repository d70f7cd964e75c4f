import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type * as Library from "../src/index.js";

/** The built library, which is what users run. */
export const LIBRARY_URL = new URL("../dist/index.js", import.meta.url).href;
export const { open } = (await import(LIBRARY_URL)) as typeof Library;

export async function inScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "rookery-bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function printTable(rows: readonly (readonly string[])[]): void {
  const [header = []] = rows;
  const widths = header.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const line = (row: readonly string[]): string =>
    `| ${row.map((cell, column) => cell.padEnd(widths[column]!)).join(" | ")} |`;
  console.log(
    [line(header), line(widths.map((width) => "-".repeat(width))), ...rows.slice(1).map(line), ""].join("\n"),
  );
}
