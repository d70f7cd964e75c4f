import { plural } from "../../../core/text.js";
import { originalOf } from "../../../core/three-way.js";
import type { PageFile } from "../../projects/index.js";
import { quotedLines, sizeOf } from "./excerpt.js";
import { readIndex, unlisted } from "./index-page.js";
import { linesOf } from "./markdown.js";
import { ALWAYS_LOADED, INDEX, named, STATE } from "./page.js";

/** Something about project memory that wants a person's or an agent's hand. */
export interface PageFinding {
  readonly kind: "conflict" | "long" | "tbd" | "unlisted" | "missing" | "stale" | "unreadable";
  readonly page: string;
  readonly detail: string;
}

/** Past these a page should be split. The three that always load share one brief. */
const SIZES = { alwaysLoaded: { lines: 60, bytes: 3000 }, other: { lines: 200, bytes: 16_000 } };
/** Quoted, as a hook's brief has room for them: all three, and one that is within its size. */
const QUOTED_BYTES = { together: 6900, one: 3200 };

/** What a brief needs to show whole those of the always-loaded pages that are not too long. */
export function bytesToLoad(files: readonly PageFile[]): number {
  const sizes = loadedSizes(files).map(({ bytes }) => Math.min(bytes, QUOTED_BYTES.one));
  return Math.min(
    QUOTED_BYTES.together,
    sizes.reduce((sum, bytes) => sum + bytes, 0),
  );
}

export function findingsOf(files: readonly PageFile[], commitsAfterState: number): PageFinding[] {
  const index = named(files, INDEX);
  const expected = [...ALWAYS_LOADED.map((name) => ({ name })), ...readIndex(index?.text ?? "")];
  const findings: PageFinding[] = files.flatMap((file) => [
    ...conflictIn(file),
    ...lengthOf(file),
    ...unknownsIn(file),
  ]);
  findings.push(...lengthTogether(files).filter(({ page }) => lengthOf(named(files, page)!).length === 0));
  for (const { name } of index ? unlisted(index.text, files) : [])
    findings.push({
      kind: "unlisted",
      page: name,
      detail: `had no line in ${INDEX}. Check what its line says.`,
    });
  for (const page of expected.filter((one) => named(expected, one.name) === one && !named(files, one.name))) {
    const detail = ALWAYS_LOADED.includes(page.name)
      ? "is missing. `rookery project on` brings it back."
      : `is listed in ${INDEX}, but there is no such file. Remove its line, or restore it.`;
    findings.push({ kind: "missing", page: page.name, detail });
  }
  if (commitsAfterState > 0) {
    const detail = `is older than the latest ${plural(commitsAfterState, "commit")}. Bring it up to date.`;
    findings.push({ kind: "stale", page: STATE, detail });
  }
  return findings;
}

export function conflictIn({ name }: PageFile): PageFinding[] {
  const original = originalOf(name);
  if (original === undefined) return [];
  const detail = `is the other version of ${original}, which two checkouts changed in the same lines. Take from it what you need, then delete it.`;
  return [{ kind: "conflict", page: name, detail }];
}

function lengthOf({ name, text }: PageFile): PageFinding[] {
  const always = ALWAYS_LOADED.some((one) => named([{ name }], one));
  const most = always ? SIZES.alwaysLoaded : SIZES.other;
  const [lines, bytes] = [linesOf(text.trim()).length, Buffer.byteLength(text)];
  if (lines <= most.lines && bytes <= most.bytes) return [];
  const size =
    lines > most.lines ? `${lines} lines, over ${most.lines}` : `${bytes} bytes, over ${most.bytes}`;
  return [{ kind: "long", page: name, detail: `has ${size}. Split it by topic.` }];
}

function lengthTogether(files: readonly PageFile[]): PageFinding[] {
  const sizes = loadedSizes(files).toSorted((a, b) => b.bytes - a.bytes);
  const over = sizes.reduce((sum, { bytes }) => sum + bytes, 0) - QUOTED_BYTES.together;
  if (over <= 0) return [];
  const detail = `is the longest of the pages that always load, which are ${plural(over, "byte")} too long for a brief. Shorten one.`;
  return [{ kind: "long", page: sizes[0]!.name, detail }];
}

function loadedSizes(files: readonly PageFile[]): { name: string; bytes: number }[] {
  return ALWAYS_LOADED.flatMap((name) => named(files, name) ?? []).map(({ name, text }) => ({
    name,
    bytes: sizeOf(quotedLines(text)),
  }));
}

function unknownsIn({ name, text }: PageFile): PageFinding[] {
  const count = text.match(/\bTBD\b/g)?.length ?? 0;
  return count === 0 ? [] : [{ kind: "tbd", page: name, detail: `has ${plural(count, "TBD")} to fill in.` }];
}
