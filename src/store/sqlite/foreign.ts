import { chmodSync, copyFileSync, rmSync, statSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { messageOf, RookeryError, systemCode } from "../../core/errors.js";
import { Connection } from "./connection.js";
import { PRIVATE_FILE } from "./files.js";

// Another tool's database. SQLite writes beside any file that it opens, even to read, so only a copy is opened.

export const DATABASE_HEADER = "SQLite format 3\0";
export const SIDE_FILES = ["-wal", "-journal"];
const TRIES = 20;
const PAUSE_MS = 50;

/** A WAL may grow meanwhile, since a torn end is dropped. The main file must hold still, or the two would not fit. */
export async function copyDatabase(path: string, copy: string): Promise<void> {
  const stamp = (): string => {
    const { mtimeNs, size } = statSync(path, { bigint: true });
    return `${mtimeNs} ${size}`;
  };
  for (let tried = 0; tried < TRIES; tried += 1) {
    const before = stamp();
    copyWritable(path, copy);
    for (const ending of SIDE_FILES) {
      rmSync(copy + ending, { force: true });
      try {
        copyWritable(path + ending, copy + ending);
      } catch (error) {
        if (systemCode(error) !== "ENOENT") throw error;
      }
    }
    if (stamp() === before) return;
    await pause(PAUSE_MS);
  }
  throw new RookeryError("invalid_input", `${path} keeps changing.`, "Close its program, and import again.");
}

/** SQLite must be able to replay the WAL into the copy. */
function copyWritable(path: string, copy: string): void {
  copyFileSync(path, copy);
  chmodSync(copy, PRIVATE_FILE);
}

export interface ForeignDatabase {
  readonly userVersion: number;
  /** That of its file. */
  readonly onUnpaired?: () => void;
  /** None if there is no such table. */
  columns(table: string): string[];
  /** One at a time, with null for blobs. In the order of that column, if the table has it, or else as stored. */
  rows(table: string, orderBy?: string): Iterable<Readonly<Record<string, unknown>>>;
}

/** `name` is what the user knows the file by. */
export function openForeign(copy: string, name: string): ForeignDatabase & { close(): void } {
  const damaged = (cause: unknown): RookeryError =>
    new RookeryError(
      "invalid_input",
      `${name} cannot be read (${messageOf(cause)}).`,
      "Repair it with its own program, or import a backup or an export.",
      { cause },
    );
  // One in UTF-16 could not be attached.
  const db = new Connection(copy, { asMain: true });
  const described = (table: string): { name: string }[] =>
    db.all(
      `SELECT c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
       WHERE t.type = 'table' AND t.name = ? AND t.rootpage > 0`,
      table,
    );
  const quoted = (identifier: string): string => `"${identifier.replaceAll('"', '""')}"`;
  try {
    // This folds the WAL into the file, and after it SQLite never looks for either by name.
    db.exec(`PRAGMA trusted_schema = OFF; PRAGMA journal_mode = DELETE; PRAGMA locking_mode = EXCLUSIVE;
      SELECT count(*) FROM sqlite_schema`);
  } catch (error) {
    db.close();
    throw damaged(error);
  }
  return {
    userVersion: db.value<number>("PRAGMA user_version") ?? 0,
    columns: (table) => described(table).map((column) => column.name),
    *rows(table, orderBy) {
      const columns = described(table).map((column) => column.name);
      if (columns.length === 0) return;
      // As JSON, since the driver cuts a text at its first NUL and refuses large integers.
      const cells = columns.map(quoted).map((column) => `iif(typeof(${column}) = 'blob', NULL, ${column})`);
      const order = orderBy !== undefined && columns.includes(orderBy) ? `ORDER BY ${quoted(orderBy)}` : "";
      try {
        const sql = `SELECT json_array(${cells.join(", ")}) AS row FROM ${quoted(table)} ${order}`;
        for (const { row } of db.each<{ row: string }>(sql)) {
          const values = JSON.parse(row) as unknown[];
          yield Object.fromEntries(columns.map((column, index) => [column, values[index]]));
        }
      } catch (error) {
        throw damaged(error);
      }
    },
    close: () => db.close(),
  };
}
