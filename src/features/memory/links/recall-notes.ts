import { appendFileSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Recall } from "../../../core/usage.js";
import type { RecallNotes } from "../port.js";

/** A home that is only ever read gets no roll-up, and starts its notes anew at this size. */
const MOST_BYTES = 256 * 1024;
const NOTE = /^(\d{1,15})((?: [0-9A-Z]{26})+)$/;

/** A line for each recall, added with no lock and no sync. Whatever goes wrong with it fails no call. */
export function recallNotesIn(home: string): RecallNotes {
  const file = join(home, "recalls.log");
  const quietly = <Result>(work: () => Result): Result | undefined => {
    try {
      return work();
    } catch {
      return undefined;
    }
  };
  const bytes = (): number => quietly(() => statSync(file, { throwIfNoEntry: false })?.size) ?? 0;
  const clear = (): void => quietly(() => rmSync(file, { force: true }));
  return {
    bytes,
    clear,
    add({ at, ids }) {
      if (bytes() > MOST_BYTES) clear();
      quietly(() => appendFileSync(file, `${at} ${ids.join(" ")}\n`, { mode: 0o600 }));
    },
    read(wanted) {
      const text = (bytes() > 0 && quietly(() => readFileSync(file, "latin1"))) || "";
      return (wanted ? linesWith(text, wanted) : text.split("\n")).flatMap((line): Recall[] => {
        const [, at, ids] = NOTE.exec(line) ?? [];
        return ids === undefined ? [] : [{ at: Number(at), ids: ids.trim().split(" ") }];
      });
    },
  };
}

/** In their order. Every recall asks, so the other lines are not even cut out. */
function linesWith(text: string, ids: readonly string[]): string[] {
  const starts = new Set<number>();
  for (const id of ids)
    for (let at = text.indexOf(id); at >= 0; at = text.indexOf(id, at + 1))
      starts.add(text.lastIndexOf("\n", at) + 1);
  return [...starts].toSorted((a, b) => a - b).map((start) => text.slice(start, text.indexOf("\n", start)));
}
