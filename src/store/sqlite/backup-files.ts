import type { RawEvent } from "../port.js";
import { Connection } from "./connection.js";

// A backup has one table more than a store, for the files of the person's that lie beside it.

/** `copy` is a backup that is not finished, and is thrown away if this fails. */
export function addFiles(copy: string, events: Iterable<object>): void {
  const db = new Connection(copy);
  try {
    // The store may itself be a backup that was put in its place.
    db.exec(`PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON; BEGIN;
      DROP TABLE IF EXISTS home_files; CREATE TABLE home_files (event TEXT NOT NULL) STRICT`);
    for (const event of events) db.run("INSERT INTO home_files VALUES (?)", JSON.stringify(event));
    db.exec("COMMIT");
  } finally {
    db.close();
  }
}

/** Numbered on from `after`. None for a backup of 0.1.0, or one that was made before a migration. */
export function* filesOf(db: Connection, after: number): Generator<RawEvent> {
  if (!db.get("SELECT 1 FROM pragma_table_info('home_files')")) return;
  const sql =
    "SELECT rowid AS row, iif(json_valid(event), event, '{}') AS text FROM home_files ORDER BY rowid";
  for (const { row, text } of db.each<{ row: number; text: string }>(sql))
    yield { sequence: after + row, event: JSON.parse(text) as RawEvent["event"] };
}
