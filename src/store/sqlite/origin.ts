import { statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { ulid } from "ulid";
import type { Connection } from "./connection.js";
import { beside, PRIVATE_FILE } from "./files.js";

/** Tells this home from its copies, and from itself as another machine mounts it. Call it as the only writer. */
export function placeOf(file: string): string {
  const marker = beside(file, "place");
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
