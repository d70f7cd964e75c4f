import { ulid } from "ulid";
import { RookeryError } from "../../core/errors.js";
import { copyDatabase, newBackupPath } from "./backups.js";
import { Connection } from "./connection.js";
import { patiently } from "./failures.js";
import { type Migration, schemaVersion } from "./schema.js";

/** Applies all that is due in one transaction, so a process killed halfway changes nothing. */
export async function migrate(
  db: Connection,
  file: string,
  migrations: readonly Migration[],
  waitMs: number,
): Promise<void> {
  await patiently(waitMs, () => db.exec("BEGIN IMMEDIATE"));
  try {
    // Read under the lock: another process may have got here first.
    const version = schemaVersion(db);
    if (version >= migrations.length) return;
    if (version > 0) backUpFirst(file, version);
    else requireEmpty(db, file);
    for (const migration of migrations.slice(version)) migration.apply(db);
    db.run("INSERT OR IGNORE INTO home VALUES ('origin', ?)", ulid());
    db.exec(`PRAGMA user_version = ${migrations.length}; COMMIT`);
  } finally {
    db.rollBack();
  }
}

/** Through a second connection, because the first holds the lock and cannot copy inside a transaction. */
function backUpFirst(file: string, version: number): void {
  const reader = new Connection(file, { readOnly: true });
  try {
    copyDatabase(reader, newBackupPath(file, `schema-${version}`));
  } finally {
    reader.close();
  }
}

function requireEmpty(db: Connection, file: string): void {
  if (!db.get("SELECT 1 FROM sqlite_schema")) return;
  throw new RookeryError(
    "damaged",
    `${file} has tables but no schema version, so it is not a store that Rookery wrote.`,
    "Move it away, or choose another home.",
  );
}
