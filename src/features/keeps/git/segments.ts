import { lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../../core/limits.js";
import { writeAtomically } from "../../../machine/atomic-write.js";
import { EVENTS_FOLDER, localFile, OWN_FOLDER, ownFolder } from "./layout.js";
import { type Ledger, noteOf } from "./ledger.js";
import { blanked, lineOf, readLine, type SegmentLine, segmentLinesOf } from "./segment-text.js";

export interface SegmentFile {
  /** From the keep's folder. */
  readonly path: string;
  readonly bytes: number;
  /** Changes whenever the file does. */
  readonly stamp: string;
}

const NUMBER_DIGITS = 6;

/** Regular files only, each writer's in the order it wrote them. */
export function segmentsIn(folder: string): SegmentFile[] {
  const isFolder = (path: string): boolean =>
    lstatSync(join(folder, path), { throwIfNoEntry: false })?.isDirectory() ?? false;
  const inside = (path: string): string[] =>
    isFolder(path)
      ? readdirSync(join(folder, path))
          .toSorted()
          .map((name) => `${path}/${name}`)
      : [];
  return (isFolder(OWN_FOLDER) ? inside(EVENTS_FOLDER) : [])
    .flatMap(inside)
    .flatMap((path) => (path.endsWith(".jsonl") ? (segmentAt(folder, path) ?? []) : []));
}

/** Adds lines to one origin's segments, and tells the ledger that it knows them. */
export class SegmentWriter {
  readonly #folder: string;
  readonly #own: string;
  readonly #ledger: Ledger;
  #number: number;
  #chunks: Buffer[] = [];
  #bytes = 0;
  #written = true;

  constructor(folder: string, origin: string, ledger: Ledger) {
    this.#folder = folder;
    this.#own = `${EVENTS_FOLDER}/${origin}`;
    this.#ledger = ledger;
    const numbers = readdirSync(ownFolder(folder, this.#own)).map((name) =>
      Number(/^(\d{1,9})\.jsonl$/.exec(name)?.[1] ?? 0),
    );
    this.#number = numbers.reduce((a, b) => Math.max(a, b), 0);
    const note = ledger.segments[this.#path()];
    const last = note && !note.problems && !note.waits ? readFileSync(join(folder, this.#path())) : undefined;
    // A segment that is not as it should be is left for a person to look at.
    if (last?.at(-1) === "\n".charCodeAt(0)) [this.#chunks, this.#bytes] = [[last], last.length];
    else this.#number += 1;
  }

  add(line: string): void {
    const chunk = Buffer.from(`${line}\n`);
    if (this.#bytes > 0 && this.#bytes + chunk.length > LIMITS.segment.bytes) {
      this.finish();
      [this.#number, this.#chunks, this.#bytes] = [this.#number + 1, [], 0];
    }
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    this.#written = false;
  }

  finish(): void {
    if (this.#written) return;
    const [path, content] = [this.#path(), Buffer.concat(this.#chunks)];
    replaceSegment(this.#folder, path, content);
    this.#ledger.segments[path] = noteOf(segmentAt(this.#folder, path)!, content);
    this.#written = true;
  }

  #path(): string {
    return `${this.#own}/${String(this.#number).padStart(NUMBER_DIGITS, "0")}.jsonl`;
  }
}

/** In every origin's segments, since the one that wrote them may never sync again. Gives whether any held text. */
export function blankSegments(folder: string, ids: ReadonlySet<string>): boolean {
  // A killed sync may have left a segment's draft.
  if (ids.size > 0) rmSync(localFile(folder, "segment"), { force: true });
  let held = false;
  for (const path of ids.size > 0 ? readableSegments(folder) : []) {
    const before = readFileSync(join(folder, path), "utf8");
    const after = blanked(before, ids);
    if (after !== before) replaceSegment(folder, path, after);
    held ||= after !== before;
  }
  return held;
}

export function segmentsMention(folder: string, record: string): boolean {
  return readableSegments(folder).some((path) => readFileSync(join(folder, path)).includes(`"${record}"`));
}

/** Replaces each event by what `change` gives. A damaged line stays, and a segment with no line left goes. */
export async function editSegments(
  folder: string,
  change: (event: SegmentLine) => Promise<SegmentLine | undefined>,
): Promise<void> {
  for (const path of readableSegments(folder)) {
    const before = segmentLinesOf(readFileSync(join(folder, path), "utf8")).filter(Boolean);
    const after = [];
    for (const line of before) {
      const event = readLine(line);
      const changed = event && (await change(event));
      if (changed === event) after.push(line);
      else if (changed) after.push(lineOf(changed));
    }
    if (after.length === 0) rmSync(join(folder, path));
    else if (after.join("\n") !== before.join("\n")) replaceSegment(folder, path, `${after.join("\n")}\n`);
  }
}

function readableSegments(folder: string): string[] {
  return segmentsIn(folder).flatMap(({ path, bytes }) => (bytes > LIMITS.segment.mostBytes ? [] : path));
}

function replaceSegment(folder: string, path: string, content: string | Uint8Array): void {
  writeAtomically(join(folder, path), content, { draft: localFile(folder, "segment") });
}

function segmentAt(folder: string, path: string): SegmentFile | undefined {
  const stats = lstatSync(join(folder, path));
  return stats.isFile()
    ? { path, bytes: stats.size, stamp: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` }
    : undefined;
}
