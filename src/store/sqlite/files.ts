import { chmodSync, closeSync, fsyncSync, mkdirSync, openSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { systemCode } from "../../core/errors.js";

export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

export const DATABASE_NAME = "rookery.db";

/** What the store keeps beside its database. */
export const BESIDE = {
  /** An empty file that is never changed. No copy of it has the same inode and time of change. */
  place: "place",
  /** It says what damage was found, and stops every writer until a repair. */
  damageNote: "needs-repair",
  /** Where a repair builds the new database, and where it leaves the old. */
  repairing: "repairing",
  setAside: "damaged",
  repairLock: "repair.lock",
  /** A copy of each purge's event, so that no repair can undo one. */
  purges: "purges.jsonl",
  /** Held while a purge rewrites the database. */
  purgeLock: "purge.lock",
} as const;

export function databaseFile(home: string): string {
  return join(home, DATABASE_NAME);
}

export function beside(file: string, name: keyof typeof BESIDE): string {
  return join(dirname(file), BESIDE[name]);
}

export function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** Waits until a file, or a folder's list of names, is on disk. */
export function flush(path: string): void {
  const isFolder = statSync(path).isDirectory();
  // Windows cannot open a folder.
  if (isFolder && process.platform === "win32") return;
  const handle = openSync(path, isFolder ? "r" : "r+");
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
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
