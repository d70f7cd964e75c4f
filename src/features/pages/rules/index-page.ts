import { clip, oneLine } from "../../../core/text.js";
import { originalOf } from "../../../core/three-way.js";
import type { PageFile } from "../../projects/index.js";
import { headingOf, joinLike, linesOf } from "./markdown.js";
import { INDEX, named, pageKey } from "./page.js";

export interface IndexLine {
  readonly name: string;
  /** The tasks that call for the page. */
  readonly loadWhen: string;
}

const LINE = /^\s*(?:[-*+|]|\d+[.)])\s+[[`*]*(?:\.\/)?([^[\]`*|]{1,250}?\.md)\b/i;
const UPDATED = /^(\W*Last updated\b[\s:*]*)[^_*]*/i;
const LONGEST_SUMMARY = 80;

export function readIndex(text: string): IndexLine[] {
  return linesOf(text).flatMap((line) => {
    const name = LINE.exec(line)?.[1];
    return name === undefined ? [] : [{ name, loadWhen: /load when\W*(.*)/i.exec(line)?.[1] ?? "" }];
  });
}

export function indexLine(name: string, summary: string, loadWhen: string): string {
  return `- ${name} — ${summary} · load when: ${loadWhen}`;
}

/** The copy of a conflict is no topic. */
export function unlisted(index: string, files: readonly PageFile[]): PageFile[] {
  const listed = readIndex(index);
  return files.filter(
    ({ name }) => pageKey(name) !== pageKey(INDEX) && !originalOf(name) && !named(listed, name),
  );
}

/** Adds a line for each file after the last one there, and dates the index. */
export function withLinesFor(index: string, files: readonly PageFile[], today: string): string {
  const lines = linesOf(index).map((line) => line.replace(UPDATED, (_, label: string) => label + today));
  const lastListed = lines.findLastIndex((line) => LINE.test(line));
  const last = lastListed >= 0 ? lastListed : lines.findLastIndex((line) => line.trim() !== "");
  const added = files.map(({ name, text }) => {
    const subject = subjectOf(name, text);
    return indexLine(name, subject, `the task involves ${subject}`);
  });
  return joinLike(index, lines.toSpliced(last + 1, 0, ...added));
}

function subjectOf(name: string, text: string): string {
  const title = linesOf(text)
    .map(headingOf)
    .find((heading) => heading?.title)?.title;
  return clip(oneLine(title ?? name.replace(/\.md$/i, "").replace(/[-_/]/g, " ")), LONGEST_SUMMARY);
}
