import { appendFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { messageOf, RookeryError } from "../../core/errors.js";
import { removeUnfinished, UNFINISHED } from "./backups.js";
import { Connection } from "./connection.js";
import { EventTable } from "./event-table.js";
import { Contended, describeDamage, explain, isDamage, patiently } from "./failures.js";
import { withFileLock } from "./file-lock.js";
import { BESIDE, backupFolder, beside, PRIVATE_FILE } from "./files.js";
import { dropIndexes } from "./schema.js";
import type { StoreFile } from "./store-file.js";

const MOST_STRANGERS = 20;

/** By connection: how much it had changed, and seen others change, when it last rewrote the file. */
const rewritten = new WeakMap<Connection, string>();

/** Wipes a blanked record from free pages, the WAL and the home's backups. Names the copies left. */
export async function scrub(
  db: Connection,
  store: StoreFile,
  record: string,
  keep: string,
  only?: readonly string[],
): Promise<string[]> {
  const file = store.path;
  try {
    notePurge(db, file, record, keep);
    await rewrite(db, store);
  } catch (error) {
    if (isDamage(error)) store.noteDamage(describeDamage(error));
    const failure = explain(error, file);
    if (!(failure instanceof RookeryError)) throw failure;
    const problem = `The record is purged from the log, but its text may still lie in the home's files. ${failure.problem}`;
    const nextStep = `${failure.code === "damaged" ? "Run `rookery repair`, then" : "Run"} the same purge again to finish.`;
    throw new RookeryError(failure.code, problem, nextStep, { cause: error });
  }

  const taken = db.all<{ path: string }>(
    "SELECT path FROM backups WHERE sequence >= (SELECT min(sequence) FROM events WHERE record = ?) OR path LIKE ?",
    record,
    `%${UNFINISHED}`,
  );
  const left: string[] = [];
  for (const path of new Set([...filesIn(backupFolder(file)), ...taken.map((backup) => backup.path)])) {
    try {
      if (path.endsWith(UNFINISHED)) removeUnfinished(path);
      else if (!path.startsWith(dirname(file) + sep)) left.push(`the backup ${path}`);
      else if (existsSync(path)) scrubBackup(path, record, keep, only);
    } catch (error) {
      left.push(`${path}, which could not be cleaned (${messageOf(error)})`);
    }
  }
  // What a killed repair had begun is of no more use, since the home takes writes again.
  rmSync(beside(file, "repairing"), { recursive: true, force: true });
  const strangers = readdirSync(dirname(file))
    .map((name) => join(dirname(file), name))
    .filter((path) => !isOwn(path, file) && !taken.some((backup) => backup.path === path));
  return [
    ...left,
    ...filesIn(beside(file, "setAside")).map(
      (path) => `${path}, which a repair set aside. You can delete it`,
    ),
    ...strangers.slice(0, MOST_STRANGERS).map((path) => `${path}, which Rookery did not write`),
  ];
}

/** If damage took the purge's own event, a repair would bring the text back from any backup out of reach. */
function notePurge(db: Connection, file: string, record: string, keep: string): void {
  const purges = new EventTable(db).ofRecord(record).filter(({ event }) => event.type === keep);
  // Each on a line of its own, also after one that was cut short.
  const lines = purges.map(({ event }) => `\n${JSON.stringify(event)}`).join("");
  appendFileSync(beside(file, "purges"), lines, { mode: PRIVATE_FILE, flush: true });
}

/** The only way to be sure: splitting a page leaves stale bytes in both halves. Once does for a batch of purges. */
async function rewrite(db: Connection, { path, waitMs }: StoreFile): Promise<void> {
  const changes = (): string =>
    `${db.value<number>("SELECT total_changes()")} ${db.value<number>("PRAGMA data_version")}`;
  if (rewritten.get(db) === changes()) return;
  const lock = beside(path, "purgeLock");
  await withFileLock(lock, waitMs, async () => {
    await patiently(waitMs, () => db.vacuum());
    await patiently(waitMs, () => {
      if (db.value("PRAGMA wal_checkpoint(TRUNCATE)") !== 0) throw new Contended();
    });
  }).finally(() => rmSync(lock, { force: true }));
  rewritten.set(db, changes());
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
      "known-checkouts.json",
      "personas",
      "trust",
      ...Object.values(BESIDE),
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

function scrubBackup(path: string, record: string, keep: string, only?: readonly string[]): void {
  const backup = new Connection(path);
  try {
    const events = new EventTable(backup);
    if (events.ofRecord(record).length === 0) return;
    events.blank(record, keep, only);
    // A restore reads the log alone, and a home rebuilds indexes that are missing.
    dropIndexes(backup);
    if (backup.get("SELECT 1 FROM sqlite_schema WHERE name = 'vectors'")) backup.exec("DELETE FROM vectors");
    backup.vacuum();
  } finally {
    backup.close();
  }
}
