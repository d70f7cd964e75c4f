import { statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { ulid } from "ulid";
import type { Connection } from "./connection.js";
import { PRIVATE_FILE } from "./files.js";

/** An empty file that is never changed. No copy of it has the same inode and time of change. */
export const PLACE_FILE = "place";

/** Tells this home from its copies, and from itself as another machine mounts it. Call it as the only writer. */
export function placeOf(file: string): string {
  const marker = join(dirname(file), PLACE_FILE);
  if (!statSync(marker, { throwIfNoEntry: false })) writeFileSync(marker, "", { mode: PRIVATE_FILE });
  const { ino, ctimeNs } = statSync(marker, { bigint: true });
  return `origin at ${hostname()} ${ino} ${ctimeNs}`;
}

/** Makes this place's own origin the one that is written as. */
export function useOrigin(db: Connection, place: string): void {
  const own = db.value<string>("SELECT value FROM home WHERE name = ?", place);
  if (own === undefined) renewOrigin(db, place);
  else db.run("UPDATE home SET value = ? WHERE name = 'origin' AND value <> ?", own, own);
}

export function renewOrigin(db: Connection, place: string): void {
  const origin = ulid();
  db.run("REPLACE INTO home VALUES ('origin', ?), (?, ?)", origin, place, origin);
}
