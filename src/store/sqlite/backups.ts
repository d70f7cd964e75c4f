import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasCode, RookeryError } from "../../core/errors.js";
import type { RawEvent } from "../port.js";
import { addFiles, filesOf } from "./backup-files.js";
import { Connection } from "./connection.js";
import { EventTable } from "./event-table.js";
import { explain, isDamage, patiently } from "./failures.js";
import { backupFolder, createPrivateFile, flush, PRIVATE_FOLDER } from "./files.js";
import { schemaVersion } from "./schema.js";
import type { StoreFile } from "./store-file.js";

/** Ends the name of a copy until it is whole. */
export const UNFINISHED = ".partial";

function unfinishedName(target: string): string {
  return `${target}.${process.pid}${UNFINISHED}`;
}

export function removeUnfinished(path: string): void {
  for (const ending of ["-journal", ""]) rmSync(path + ending, { force: true });
}

const READ_PAGE = 500;

export function newBackupPath(file: string, label: string): string {
  const stamp = new Date().toISOString().replace(/[:.]/g, "-");
  return join(backupFolder(file), `${stamp}-${process.pid}-${label}.db`);
}

/** Copies one snapshot, while others go on writing. `target` appears only once it is whole and on disk. */
export function copyDatabase(db: Connection, target: string, files?: Iterable<object>): void {
  if (existsSync(target)) {
    throw new RookeryError(
      "already_exists",
      `${target} already exists.`,
      "Choose another name for the backup.",
    );
  }
  const unfinished = unfinishedName(target);
  let started = false;
  try {
    mkdirSync(dirname(target), { recursive: true, mode: PRIVATE_FOLDER });
    createPrivateFile(unfinished);
    started = true;
    db.vacuum(unfinished);
    if (files) addFiles(unfinished, files);
    flush(unfinished);
    renameSync(unfinished, target);
  } catch (error) {
    if (started) removeUnfinished(unfinished);
    throw isDamage(error) ? error : explain(error, target);
  }
}

/** A copy at `path` is noted in the store, so that a purge can name it and a repair can read it. */
export async function backUp(
  file: StoreFile,
  path: string | undefined,
  files?: Iterable<object>,
): Promise<string> {
  const target = path ?? newBackupPath(file.path, "manual");
  const note = async (sql: string, copy: string): Promise<void> => {
    if (path === undefined) return;
    try {
      await file.use("write", async (db) => {
        // A newer release's store is not ours to write to.
        if (schemaVersion(db) === file.migrations.length)
          await patiently(file.waitMs, () => db.run(sql, copy));
      });
    } catch (error) {
      // A home that takes no writes is the one that most needs a backup.
      if (!hasCode(error, "storage", "disk_full", "damaged")) throw error;
    }
  };
  const add = "REPLACE INTO backups SELECT ?, coalesce(max(sequence), 0) FROM events";
  // Before the first byte is copied, so that a kill leaves no file that a purge would not know.
  await note(add, unfinishedName(target));
  try {
    let isCopied = false;
    await file.use("read", async (db) => {
      // A read that could take no lock is repeated if the file changed meanwhile.
      if (isCopied) rmSync(target, { force: true });
      copyDatabase(db, target, files);
      isCopied = true;
    });
    await note(add, target);
  } catch (error) {
    if (path !== undefined || !hasCode(error, "storage", "disk_full")) throw error;
    const nextStep = "Name a file on another disk, as in `rookery backup /media/stick/rookery.db`.";
    throw new RookeryError(error.code, error.problem, nextStep, { cause: error });
  } finally {
    await note("DELETE FROM backups WHERE path = ?", unfinishedName(target));
  }
  return target;
}

export function copyToMemory(db: Connection): Connection {
  // A database of this name is shared within the process, and lasts while a connection to it does.
  const name = `file:/${randomUUID()}?vfs=memdb`;
  const copy = new Connection(name);
  try {
    db.vacuum(name);
    return copy;
  } catch (error) {
    copy.close();
    throw error;
  }
}

export async function* eventsInBackup(path: string): AsyncGenerator<RawEvent> {
  let db: Connection | undefined;
  try {
    db = new Connection(path, { readOnly: true });
    if (!db.get("SELECT 1 FROM pragma_table_info('events') WHERE name = 'origin'")) {
      const nextStep = "Give a file made by `rookery backup` or `rookery export`.";
      throw new RookeryError("invalid_input", `${path} is a database, but not one of Rookery's.`, nextStep);
    }
    const events = new EventTable(db);
    let last = 0;
    for (let page; (page = events.after(last, READ_PAGE)).length > 0; last = page.at(-1)!.sequence)
      yield* page;
    yield* filesOf(db, last);
  } catch (error) {
    const failure = explain(error, path);
    if (!hasCode(failure, "damaged")) throw failure;
    throw new RookeryError("invalid_input", failure.problem, "Use another backup, or an export.", {
      cause: error,
    });
  } finally {
    db?.close();
  }
}
