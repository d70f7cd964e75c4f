import { existsSync, statSync } from "node:fs";
import { Connection } from "./connection.js";
import { Contended, Damage, patiently } from "./failures.js";
import { createHome } from "./files.js";
import { type Migration, schemaVersion } from "./schema.js";

/** In between, enough for the index of the postings, which a recall seeks in for every block. */
const CACHE_KIB = { least: 4 * 1024, most: 96 * 1024 };
const WAL_KEPT_BYTES = 16 * 1024 * 1024;

export const IN_MEMORY = ":memory:";

/**
 * Opens the database, creating or migrating it if need be. One from a newer release is left as it is.
 * One that `wasUsed` is never made anew.
 */
export async function openDatabase(
  file: string,
  migrations: readonly Migration[],
  waitMs: number,
  wasUsed = false,
): Promise<Connection> {
  if (file === IN_MEMORY) {
    const db = new Connection(file);
    await (await import("./migrate.js")).migrate(db, file, migrations, waitMs);
    return db;
  }
  if (!existsSync(file)) createHome(file);
  const cacheKib = Math.round(
    Math.min(CACHE_KIB.most, Math.max(CACHE_KIB.least, statSync(file).size / 1024 / 32)),
  );
  const db = await patiently(waitMs, () => new Connection(file));
  try {
    await patiently(waitMs, () => {
      db.exec("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
      db.exec(`PRAGMA cache_size = -${cacheKib}; PRAGMA journal_size_limit = ${WAL_KEPT_BYTES}`);
      if (db.value("PRAGMA journal_mode = WAL") !== "wal") throw new Contended();
    });
    const version = await patiently(waitMs, () => schemaVersion(db));
    if (version === 0 && wasUsed) throw new Damage("it has been emptied");
    if (version < migrations.length)
      await (await import("./migrate.js")).migrate(db, file, migrations, waitMs);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}
