import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasCode, RookeryError } from "../../core/errors.js";
import type { RawEvent } from "../port.js";
import { Connection } from "./connection.js";
import { EventTable } from "./event-table.js";
import { explain } from "./failures.js";
import { backupFolder, createPrivateFile, PRIVATE_FOLDER } from "./files.js";

/** Ends the name of a copy until it is whole. */
export const UNFINISHED = ".partial";

const READ_PAGE = 500;

export function newBackupPath(file: string, label: string): string {
  const stamp = new Date().toISOString().replace(/[:.]/g, "-");
  return join(backupFolder(file), `${stamp}-${process.pid}-${label}.db`);
}

/** Copies one snapshot, while others go on writing. `target` appears only once it is whole and on disk. */
export function copyDatabase(db: Connection, target: string): void {
  if (existsSync(target)) {
    throw new RookeryError(
      "already_exists",
      `${target} already exists.`,
      "Choose another name for the backup.",
    );
  }
  const unfinished = `${target}.${process.pid}${UNFINISHED}`;
  let started = false;
  try {
    mkdirSync(dirname(target), { recursive: true, mode: PRIVATE_FOLDER });
    createPrivateFile(unfinished);
    started = true;
    db.run("VACUUM INTO ?", unfinished);
    const handle = openSync(unfinished, "r+");
    fsyncSync(handle);
    closeSync(handle);
    renameSync(unfinished, target);
  } catch (error) {
    if (started) rmSync(unfinished, { force: true });
    throw explain(error, target);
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
    for (let page = events.after(0, READ_PAGE); page.length > 0; ) {
      yield* page;
      page = events.after(page.at(-1)!.sequence, READ_PAGE);
    }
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
