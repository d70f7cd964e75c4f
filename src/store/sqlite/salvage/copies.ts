import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { toRawEvent } from "../../event-rows.js";
import type { RawEvent, Salvaged } from "../../port.js";
import { backupFolder, beside } from "../files.js";
import { Remains } from "./remains.js";

/** The note of purges first, so that what the backups still hold of those records is never taken in. */
export function copiesOf(file: string, noted: Iterable<string>): Salvaged["copies"] {
  const [folder, purges] = [backupFolder(file), beside(file, "purges")];
  const own = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  const backups = [...new Set([...own, ...noted])]
    .map((path) => ({ path, stats: statSync(path, { throwIfNoEntry: false }) }))
    .filter(({ path, stats }) => stats?.isFile() && !/-(?:wal|shm|journal)$/.test(path))
    .toSorted((a, b) => b.stats!.mtimeMs - a.stats!.mtimeMs)
    .map(({ path }) => ({ path, events: () => eventsIn(path) }));
  return existsSync(purges) ? [{ path: purges, events: () => purgesIn(purges) }, ...backups] : backups;
}

function* eventsIn(backup: string): Generator<RawEvent> {
  const remains = new Remains(backup);
  try {
    for (const sequence of remains.sequences) yield toRawEvent(remains.row(sequence));
  } finally {
    remains.close();
  }
}

function* purgesIn(note: string): Generator<RawEvent> {
  for (const [sequence, line] of readFileSync(note, "utf8").split("\n").entries()) {
    try {
      yield { sequence, event: JSON.parse(line) as RawEvent["event"] };
    } catch {
      // A blank line, or one that a kill cut short.
    }
  }
}
