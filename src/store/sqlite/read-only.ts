import { existsSync, statSync } from "node:fs";
import { Connection } from "./connection.js";
import { Contended, patiently } from "./failures.js";
import { sizeOf } from "./files.js";

/**
 * Runs `work` on a connection that makes and changes no file, and still sees the commits in the WAL. It
 * lasts only that long, since one that cannot take locks would not see later writes.
 */
export function readWithoutWriting<Result>(
  file: string,
  waitMs: number,
  work: (db: Connection) => Promise<Result>,
): Promise<Result> {
  return patiently(waitMs, async () => {
    const before = stampOf(file);
    const hasWal = sizeOf(`${file}-wal`) > 0;
    const locks = hasWal && existsSync(`${file}-shm`);
    let db: Connection | undefined;
    try {
      db = new Connection(file, {
        readOnly: true,
        ...(hasWal ? wayToWal(locks) : { parameters: "immutable=1" }),
      });
      const result = await work(db);
      if (locks || stampOf(file) === before) return result;
    } catch (error) {
      if ((locks && db) || stampOf(file) === before) throw error;
    } finally {
      db?.close();
    }
    // A process that may write has changed the files meanwhile, so what was read may be torn.
    throw new Contended();
  });
}

/** SQLite's locks on a WAL lie in the `-shm` file. Without one, it reads the WAL only as its sole user. */
function wayToWal(locks: boolean): { parameters: string; exclusive?: boolean } {
  if (locks) return { parameters: "readonly_shm=1" };
  return { parameters: `vfs=${process.platform === "win32" ? "win32" : "unix"}-none`, exclusive: true };
}

/** Changes whenever the database or its WAL does. */
export function stampOf(file: string): string {
  return [file, `${file}-wal`]
    .map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }))
    .map((stats) => stats && stats.size > 0 && `${stats.ino} ${stats.size} ${stats.mtimeNs}`)
    .join();
}
