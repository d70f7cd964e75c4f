import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { LIMITS } from "../../../core/limits.js";
import { writeAtomically } from "../../../machine/atomic-write.js";
import { readJsonFile } from "./keep.js";
import { localFile } from "./layout.js";
import { Ranges } from "./ranges.js";

const storedNote = z.object({
  stamp: z.string(),
  bytes: z.int(),
  digest: z.string(),
  /** What is wrong with it, to be told at every sync. */
  problems: z.optional(z.array(z.string())),
  /** Some of its events could not be taken yet. */
  waits: z.optional(z.boolean()),
});

const storedLedger = z.object({
  scope: z.string(),
  anchor: z.optional(z.object({ sequence: z.int(), id: z.string() })),
  considered: z.int(),
  pushed: z.int(),
  held: z.array(z.int()),
  undecided: z._default(z.array(z.string()), []),
  segments: z.record(z.string(), storedNote),
});

export type SegmentNote = z.infer<typeof storedNote>;
type Stamped = { readonly path: string; readonly bytes: number; readonly stamp: string };

/**
 * How one keep and this home's log stand to each other, by the log's own order of arrival and never
 * by a clock. It only saves time: an empty one makes a sync read all of both and reach the same result.
 */
export interface Ledger {
  /** What it was made for: the release, and the projects of a shared keep. */
  scope: string;
  /** The log's last event when it was saved. If that is gone, the store was replaced. */
  anchor?: { sequence: number; id: string };
  /** Events up to the first were written to the keep or passed over. Those up to the second reached the remote. */
  considered: number;
  pushed: number;
  /** The events that the keep has. */
  held: Ranges;
  /** Records with events that were passed over and may yet leave, as when a human agrees. */
  undecided: string[];
  segments: Record<string, SegmentNote>;
}

export function emptyLedger(scope = "", pushed = 0): Ledger {
  return { scope, considered: 0, pushed, held: new Ranges(), undecided: [], segments: {} };
}

export function readLedger(folder: string): Ledger {
  try {
    const stored = readJsonFile(fileOf(folder), storedLedger, "");
    return { ...stored, held: new Ranges(stored.held) };
  } catch {
    return emptyLedger();
  }
}

export function saveLedger(folder: string, ledger: Ledger): void {
  writeAtomically(fileOf(folder), JSON.stringify(ledger));
}

export function noteOf({ stamp, bytes }: Stamped, content: Uint8Array): SegmentNote {
  return { stamp, bytes, digest: digestOf(content) };
}

/** Whether every segment that it knows is still there, and has at most grown. */
export function stillHolds({ segments }: Ledger, folder: string, files: readonly Stamped[]): boolean {
  const byPath = new Map(files.map((file) => [file.path, file]));
  return Object.entries(segments).every(([path, note]) => {
    const file = byPath.get(path);
    if (!file || file.stamp === note.stamp) return file !== undefined;
    return (
      file.bytes <= LIMITS.segment.mostBytes &&
      digestOf(readFileSync(join(folder, path)).subarray(0, note.bytes)) === note.digest
    );
  });
}

function digestOf(content: Uint8Array): string {
  return hash("sha256", content, "base64url").slice(0, 16);
}

function fileOf(folder: string): string {
  return localFile(folder, "ledger.json");
}
