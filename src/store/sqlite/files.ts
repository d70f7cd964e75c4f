import { chmodSync, closeSync, mkdirSync, openSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { systemCode } from "../../core/errors.js";

export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

export function databaseFile(home: string): string {
  return join(home, "rookery.db");
}

export function backupFolder(file: string): string {
  return join(dirname(file), "backups");
}

/** SQLite gives the WAL the mode of the database, so an empty private file is all it takes. */
export function createHome(file: string): void {
  const home = dirname(file);
  mkdirSync(home, { recursive: true, mode: PRIVATE_FOLDER });
  // A folder that holds other things is not ours to lock. `doctor` points it out.
  if (readdirSync(home).every((name) => name.startsWith(basename(file)))) chmodSync(home, PRIVATE_FOLDER);
  try {
    // Exclusive: closing a file that SQLite has open in this process would drop its locks.
    createPrivateFile(file);
  } catch (error) {
    if (systemCode(error) !== "EEXIST") throw error;
  }
}

export function makePrivate(file: string): void {
  for (const path of [dirname(file), file, `${file}-wal`, `${file}-shm`]) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats) chmodSync(path, stats.mode & 0o7700);
  }
}

export function createPrivateFile(file: string): void {
  closeSync(openSync(file, "wx", PRIVATE_FILE));
}
