import { LIMITS } from "../../../../core/limits.js";
import { clip } from "../../../../core/text.js";
import { dayIn, headingOf } from "../../../pages/index.js";
import type { MemoryEntry } from "../entry.js";
import { textOf } from "../files.js";
import type { SourceFile } from "../source.js";
import { type DateOrder, dateOf, orderShownBy } from "../tables/dates.js";
import { type Properties, parted, spelledOut, tagsOf, valuesOf } from "./front-matter.js";
import { type CommentMarks, HTML_COMMENTS, isBlank, type NoteLine, noteLines, tagsIn } from "./lines.js";

export interface Note {
  readonly file: SourceFile;
  readonly properties: Properties;
  /** All that follows the front matter, as it was written. */
  readonly body: string;
  /** Without the heading that is its title. */
  readonly lines: readonly NoteLine[];
  /** From its front matter or its first heading, so it outlasts a new file name. */
  readonly title?: string;
  readonly tags: readonly string[];
  /** The day in its file's name. */
  readonly day?: string;
  readonly at: string;
  /** Its properties that have no field, as text. */
  readonly details: string;
}

/** What becomes one memory. */
export interface NotePart extends Pick<MemoryEntry, "at" | "formerId" | "project" | "steps" | "visibility"> {
  readonly type?: undefined;
  /** Those above it, without the note's own. */
  readonly headings: readonly string[];
  readonly lines: readonly NoteLine[];
  /** One of several under its heading, such as a bullet. */
  readonly isEntry?: boolean;
  /** It is from the note's start, and so takes its details. */
  readonly isOpening?: boolean;
  /** In the place of its lines' own. */
  readonly text?: string;
  readonly tags?: readonly string[];
  readonly kind?: string;
}

const DATES = ["date", "created", "modified", "updated"];
const NOT_DETAILS = ["tags", "tag", "permalink", "cssclass", "cssclasses"];
const BULLET = /^(?:[-*+]|\d{1,9}[.)])[ \t]+/;

export function isNote({ name }: Pick<SourceFile, "name">): boolean {
  return /\.(?:md|markdown)$/i.test(name);
}

export function stemOf(name: string): string {
  return name.slice(name.lastIndexOf("/") + 1).replace(/\.(?:md|markdown)$/i, "");
}

export interface NoteStyle {
  readonly comments?: CommentMarks;
  /** The properties that stay out of the text. */
  readonly unsaid?: readonly string[];
  /** The property that holds the title. */
  readonly titledBy?: string;
  readonly order?: DateOrder;
}

export async function readNote(
  file: SourceFile,
  { comments = HTML_COMMENTS, unsaid = [], titledBy = "title", order }: NoteStyle = {},
): Promise<Note> {
  const { properties, body, line } = await parted(await textOf(file));
  const lines = noteLines(body, comments, line);
  const first = lines.findIndex((one) => !isBlank(one));
  const [named] = valuesOf(properties, titledBy);
  const heading = headingAt(lines, first);
  const isTitle =
    heading?.level === 1 &&
    isLabel(heading.title) &&
    (named === undefined || heading.title.startsWith(named));
  const dates = new Map<string, string>();
  for (const name of DATES) {
    const [written] = valuesOf(properties, name);
    // A date that may be either of two stays in the text, and dates nothing.
    const at = !order && orderShownBy(written) === "either" ? undefined : await dateOf(written, order);
    if (at) dates.set(name, at);
  }
  const day = dayIn(stemOf(file.name));
  return {
    file,
    properties,
    body,
    lines: isTitle ? lines.slice(first + heading.size) : lines,
    title: (isTitle && heading.title) || (named && asLabel(named)),
    tags: asLabels([...tagsOf(properties), ...(isTitle ? tagsIn(lines[first]!.prose) : [])]),
    day,
    at: dates.get("date") ?? day ?? [...dates.values()][0] ?? file.modifiedAt,
    details: spelledOut(properties, [
      ...(properties.get("type") === "note" ? ["type"] : []),
      ...NOT_DETAILS,
      titledBy,
      ...unsaid,
      ...dates.keys(),
    ]),
  };
}

// Headings and tags are repeated on every memory under them, so they must not grow with the note.

function isLabel(text: string): boolean {
  return text.length <= LIMITS.labelBytes;
}

function asLabel(text: string): string {
  return clip(text, LIMITS.labelBytes);
}

function asLabels(texts: readonly string[]): string[] {
  return [...new Set(texts)].slice(0, LIMITS.listItems).map(asLabel);
}

/** Marked with #, or underlined. `size` is in lines. */
function headingAt(
  lines: readonly NoteLine[],
  index: number,
): { level: number; title: string; size: number } | undefined {
  const [before, line, after] = [lines[index - 1], lines[index], lines[index + 1]];
  if (!line || isBlank(line)) return undefined;
  const marked = headingOf(line.prose) && headingOf(line.text);
  if (marked) return { level: marked.level, title: marked.title.replace(/(?:^| )#+$/, "").trim(), size: 1 };
  const mark = /^(?:={3,}|-{3,})[ \t]*$/.exec(after?.prose ?? "")?.[0][0];
  const standsAlone = (!before || isBlank(before)) && /^[\p{L}\p{N}]/u.test(line.prose);
  if (!mark || !standsAlone || BULLET.test(line.prose)) return undefined;
  return { level: mark === "=" ? 1 : 2, title: line.text.trim(), size: 2 };
}

/** One for each heading, with all that stands under it until the next, and one for what comes before the first. */
export function sectionsOf({ lines }: Note): NotePart[] {
  const sections: (NotePart & { lines: NoteLine[] })[] = [{ headings: [], lines: [], isOpening: true }];
  let above: { level: number; title: string; tags: string[] }[] = [];
  for (let index = 0; index < lines.length; index++) {
    const [line, heading] = [lines[index]!, headingAt(lines, index)];
    if (!heading) {
      sections.at(-1)!.lines.push(line);
      continue;
    }
    // A heading that others are under needs no memory of its own: they all name it.
    if (heading.level > (above.at(-1)?.level ?? Infinity) && sections.at(-1)!.lines.every(isBlank))
      sections.pop();
    above = [
      ...above.filter(({ level }) => level < heading.level),
      { ...heading, title: asLabel(heading.title), tags: asLabels(tagsIn(line.prose)) },
    ];
    sections.push({
      headings: above.map(({ title }) => title),
      // The heading's line stays for its place and its links, and for words that its label has no room for.
      lines: [{ ...line, text: isLabel(heading.title) ? "" : heading.title }],
      tags: above.flatMap(({ tags }) => tags),
      at: above.map(({ title }) => dayIn(title)).findLast(Boolean),
    });
    index += heading.size - 1;
  }
  return sections;
}

/** The section without the bullets that `isWanted` picks, then each of those with the lines that continue it. */
export function withEntries(
  section: NotePart,
  isWanted: (prose: string) => boolean = () => true,
): NotePart[] {
  const rest: NoteLine[] = [];
  const entries: NoteLine[][] = [];
  let current = rest;
  /** Blank lines and comments, which belong to what follows them. */
  let gap: NoteLine[] = [];
  for (const line of section.lines) {
    if (isBlank(line)) {
      gap.push(line);
      continue;
    }
    const bullet = BULLET.exec(line.prose)?.[0];
    if (bullet && isWanted(line.prose.slice(bullet.length))) {
      current = [...gap, { ...line, text: line.text.slice(bullet.length) }];
      entries.push(current);
    } else {
      if (bullet || (gap.length > 0 && /^\S/.test(line.text))) current = rest;
      for (const one of [...gap, line]) current.push(one);
    }
    gap = [];
  }
  if (entries.length === 0) return [section];
  return [
    ...(section.isOpening || rest.length > 0 ? [{ ...section, lines: rest }] : []),
    ...entries.map((lines) => ({ ...section, lines, isEntry: true, isOpening: false })),
  ];
}
