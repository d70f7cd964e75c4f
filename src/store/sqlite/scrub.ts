import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { messageOf, RookeryError } from "../../core/errors.js";
import { UNFINISHED } from "./backups.js";
import { Connection } from "./connection.js";
import { EventTable } from "./event-table.js";
import { Contended, explain, patiently } from "./failures.js";
import { backupFolder } from "./files.js";
import { PLACE_FILE } from "./origin.js";
import { dropIndexes } from "./schema.js";

const MOST_STRANGERS = 20;

/** Wipes a blanked record from free pages, the WAL and the home's backups. Names the copies left. */
export async function scrub(
  db: Connection,
  file: string,
  record: string,
  keep: string,
  waitMs: number,
): Promise<string[]> {
  try {
    // Rewriting the file is the only way to be sure: splitting a page leaves stale bytes in both halves.
    await patiently(waitMs, () => db.exec("VACUUM"));
    await patiently(waitMs, () => {
      if (db.value("PRAGMA wal_checkpoint(TRUNCATE)") !== 0) throw new Contended();
    });
  } catch (error) {
    const failure = explain(error, file);
    if (!(failure instanceof RookeryError)) throw failure;
    const problem = `The record is purged from the log, but its text may still lie in the home's files. ${failure.problem}`;
    throw new RookeryError(failure.code, problem, "Run the same purge again to finish.", { cause: error });
  }

  const taken = db.all<{ path: string }>(
    "SELECT path FROM backups WHERE sequence >= (SELECT min(sequence) FROM events WHERE record = ?)",
    record,
  );
  const left: string[] = [];
  for (const path of new Set([...filesIn(backupFolder(file)), ...taken.map((backup) => backup.path)])) {
    if (!path.startsWith(dirname(file) + sep)) {
      left.push(`the backup ${path}`);
    } else if (existsSync(path)) {
      try {
        if (path.endsWith(UNFINISHED)) rmSync(path);
        else scrubBackup(path, record, keep);
      } catch (error) {
        left.push(`${path}, which could not be cleaned (${messageOf(error)})`);
      }
    }
  }
  const strangers = readdirSync(dirname(file))
    .map((name) => join(dirname(file), name))
    .filter((path) => !isOwn(path, file) && !taken.some((backup) => backup.path === path));
  return [
    ...left,
    ...strangers.slice(0, MOST_STRANGERS).map((path) => `${path}, which Rookery did not write`),
  ];
}

function isOwn(path: string, file: string): boolean {
  return (
    [file, `${file}-wal`, `${file}-shm`, backupFolder(file)].includes(path) ||
    [
      "agents",
      "checkouts.json",
      "embedding.lock",
      "folders.json",
      "hooks",
      "keeps",
      "personas",
      PLACE_FILE,
      "recalls.log",
      "setup",
    ].includes(basename(path))
  );
}

function filesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(folder, entry.name));
}

function scrubBackup(path: string, record: string, keep: string): void {
  const backup = new Connection(path);
  try {
    const events = new EventTable(backup);
    if (events.ofRecord(record).length === 0) return;
    events.blank(record, keep);
    // A restore reads the log alone, and a home rebuilds indexes that are missing.
    dropIndexes(backup);
    if (backup.get("SELECT 1 FROM sqlite_schema WHERE name = 'vectors'")) backup.exec("DELETE FROM vectors");
    backup.exec("VACUUM");
  } finally {
    backup.close();
  }
}
