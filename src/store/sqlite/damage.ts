import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Damage } from "./failures.js";
import { beside, PRIVATE_FILE, sizeOf } from "./files.js";

/** SQLite's smallest. Every page size is a multiple of it. */
const LEAST_PAGE_BYTES = 512;

/** In a file of its own: the database could not be trusted to take the note, or to give it back. */
export function notedDamage(file: string): string | undefined {
  const note = beside(file, "damageNote");
  try {
    return existsSync(note) ? readFileSync(note, "utf8").trim() || "an earlier check found that" : undefined;
  } catch {
    // A repair has just ended.
    return undefined;
  }
}

export function noteDamage(file: string, reason: string): void {
  try {
    writeFileSync(beside(file, "damageNote"), `${reason}\n`, { flag: "wx", mode: PRIVATE_FILE });
  } catch {
    // It is noted already, or the home takes no writes in any case.
  }
}

/** Every store that has been used has left this file, whichever release it was. */
export function wasUsed(file: string): boolean {
  return existsSync(beside(file, "place"));
}

/** Before SQLite sees the file: it would take an empty one for new, and delete the WAL beside it. */
export function requireWhole(file: string): void {
  // In this order, since another process may be making the home right now.
  const [used, hasWal, size] = [wasUsed(file), sizeOf(`${file}-wal`) > 0, sizeOf(file)];
  if (size === 0 && (used || hasWal))
    throw new Damage(existsSync(file) ? "it has been emptied" : "it is gone");
  // With a WAL, a full disk may have cut a checkpoint short, which does no harm.
  if (size % LEAST_PAGE_BYTES !== 0 && !hasWal) throw new Damage("it ends in the middle of a page");
}
