import { fencedLines, linesOf } from "../../../pages/index.js";

export interface NoteLine {
  readonly number: number;
  /** Without its comments. */
  readonly text: string;
  /** The same with its code blotted out, since headings, tags and links do not count there. */
  readonly prose: string;
  /** Those that start on it. */
  readonly comments: readonly string[];
}

/** What opens a comment, and what closes it. */
export type CommentMarks = Readonly<Record<string, string>>;

export const HTML_COMMENTS: CommentMarks = { "<!--": "-->" };

const CODE_SPAN = /``.+?``|`[^`]+`/g;
const TAG = /(?<=^|\s)#([\p{L}\p{N}_][\p{L}\p{M}\p{N}_/-]*)/gu;
/** An issue's number, or a colour. */
const NO_TAG = /^(?:\d+|(?=.*\d)(?:[\da-f]{6}|[\da-f]{8}))$/i;
const LINK = /\[\[([^[\]\n]+)\]\]|\]\((?:<([^<>\n:]+)>|([^()\s:]+))\)/g;

export function noteLines(text: string, marks: CommentMarks, firstNumber = 1): NoteLine[] {
  // Text pasted from a web page has no-break spaces, also after the mark of a bullet or a heading.
  const raw = linesOf(text.replaceAll("\u00a0", " "));
  const fenced = fencedLines(raw);
  const whole = raw.join("\n");
  const masked = raw.map((line, at) => (fenced[at] ? blot(line) : line.replace(CODE_SPAN, blot))).join("\n");

  const lines = [{ number: firstNumber, text: "", prose: "", comments: [] as string[] }];
  const take = (start: number, end: number, isComment: boolean): void => {
    if (isComment) lines.at(-1)!.comments.push(whole.slice(start, end));
    const prose = masked.slice(start, end).split("\n");
    for (const [index, piece] of whole.slice(start, end).split("\n").entries()) {
      if (index > 0) lines.push({ number: firstNumber + lines.length, text: "", prose: "", comments: [] });
      if (isComment) continue;
      lines.at(-1)!.text += piece;
      lines.at(-1)!.prose += prose[index];
    }
  };
  const closers = new Map(Object.entries(marks));
  let from = 0;
  for (const { 0: opener, index } of masked.matchAll(/<!--|%%/g)) {
    const closer = closers.get(opener);
    if (closer === undefined || index < from) continue;
    const end = masked.indexOf(closer, index + opener.length);
    if (end < 0) {
      // A comment that never closes is text, and so is every later one of its kind.
      closers.delete(opener);
      continue;
    }
    take(from, index, false);
    take(index, (from = end + closer.length), true);
  }
  take(from, whole.length, false);
  return lines;
}

function blot(code: string): string {
  return "`".repeat(code.length);
}

export function isBlank({ text }: NoteLine): boolean {
  return text.trim() === "";
}

/** A line that was only a comment leaves no gap. */
export function textOfLines(lines: readonly NoteLine[]): string {
  return lines
    .filter((line) => !isBlank(line) || line.comments.length === 0)
    .map(({ text, comments }) => (comments.length > 0 ? text.trimEnd() : text))
    .join("\n")
    .trim();
}

export function tagsIn(prose: string): string[] {
  return Array.from(prose.matchAll(TAG), ([, tag]) => tag!).filter((tag) => !NO_TAG.test(tag));
}

/** The targets of wiki links and of Markdown's own relative links, as `Note` or `Note#Heading`. */
export function linksIn(prose: string): string[] {
  return Array.from(prose.matchAll(LINK), ([, wiki, bracketed, bare]) =>
    // In a table, the bar before a link's label is escaped.
    wiki === undefined ? unescaped(bracketed ?? bare!) : wiki.split(/\\?\|/, 1)[0]!,
  );
}

function unescaped(address: string): string {
  try {
    return decodeURI(address);
  } catch {
    return address;
  }
}
