import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { systemCode } from "../../core/errors.js";
import { Connection } from "./connection.js";
import { explain, patiently } from "./failures.js";
import { createPrivateFile, PRIVATE_FOLDER } from "./files.js";

/** An empty database as a lock: the system frees it when its holder dies, so none is ever stale. */
export async function withFileLock<Result>(
  file: string,
  waitMs: number,
  work: () => Promise<Result>,
): Promise<Result> {
  let db: Connection | undefined;
  try {
    try {
      createLock(file);
      db = new Connection(file, { asMain: true });
      await patiently(waitMs, () => db!.exec("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE"));
    } catch (error) {
      throw explain(error, file);
    }
    return await work();
  } finally {
    db?.close();
  }
}

function createLock(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: PRIVATE_FOLDER });
  try {
    createPrivateFile(file);
  } catch (error) {
    if (systemCode(error) !== "EEXIST") throw error;
  }
}
