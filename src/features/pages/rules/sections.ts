import { clip } from "../../../core/text.js";
import { isSupersededLine, recordNamedBy } from "./decisions.js";
import { fencedLines, headingOf, linesOf, withoutComments } from "./markdown.js";

/** A stretch of a page that recall finds by itself. */
export interface Section {
  /** The headings above it, without the page's own. */
  readonly title: string;
  readonly text: string;
  /** The date that its heading starts with. */
  readonly day?: string;
  /** The memory that it is the edited entry of. */
  readonly copyOf?: string;
}

/** Longer text under one heading is split between its paragraphs and bullets. */
const USUAL_LENGTH = 600;
const LONGEST_TITLE = 200;

const BOLD_LABEL = /^\*\*([^*]{1,80})(?::\*\*|\*\*:|\*\*\s*$)/;
const STARTS_ITEM = /^(?:[-*+]|\d+[.)])\s/;
const SAYS_NOTHING =
  /^(?:(?:[-*+]|\d+[.)])\s+)?(?:\*\*[^*]*\*\*[\s:—-]*)?TBD\.?$|^_(?:As of|Last updated)[^_]*_$|^[-=*_]{3,}$/i;

interface Draft {
  readonly path: readonly string[];
  /** It starts with a heading below the page's own, which says something even with no text under it. */
  readonly headed: boolean;
  readonly blocks: string[][];
  copyOf?: string;
  superseded?: boolean;
}

export function sectionsOf(text: string): Section[] {
  const drafts = draftsOf(linesOf(text));
  return drafts.flatMap((draft, index) => {
    if (draft.superseded) return [];
    const last = draft.path.at(-1) ?? "";
    const texts = pack(draft.blocks.map((block) => block.join("\n").trimEnd()).filter(Boolean));
    const isLeaf = draft.headed && (drafts[index + 1]?.path.length ?? 0) <= draft.path.length;
    if (texts.length === 0 && isLeaf && speaksAlone(last)) texts.push(last);
    const title = clip(
      draft.path.map((heading) => heading.slice(0, 2 * LONGEST_TITLE)).join(" › "),
      LONGEST_TITLE,
    );
    return texts.map((part) => ({ title, text: part, day: dayIn(last), copyOf: draft.copyOf }));
  });
}

/** "## Use pnpm everywhere" says something with no text under it. "## Risks" does not. */
export function speaksAlone(heading: string): boolean {
  return /\S\s+\S+\s+\S/.test(heading);
}

function draftsOf(raw: readonly string[]): Draft[] {
  const fenced = fencedLines(raw);
  const prose = withoutComments(raw.map((line, index) => (fenced[index] ? "" : line)).join("\n")).split("\n");
  const drafts: Draft[] = [{ path: [], headed: false, blocks: [[]] }];
  let headings: { level: number; title: string }[] = [];
  let titled = false;

  for (const [index, line] of prose.entries()) {
    const draft = drafts.at(-1)!;
    if (fenced[index]) {
      draft.blocks.at(-1)!.push(raw[index]!);
      continue;
    }
    draft.copyOf ??= recordNamedBy(raw[index]!);
    draft.superseded ||= isSupersededLine(line);
    const heading = headingOf(line);
    // Under a heading, "**Why:**" belongs to what stands above it.
    const label = headings.length === 0 ? BOLD_LABEL.exec(line) : null;
    if (heading?.level === 1 && !titled && drafts.length === 1 && headings.length === 0) {
      titled = true;
    } else if (heading) {
      headings = [...headings.filter(({ level }) => level < heading.level), heading];
      drafts.push({ path: headings.map(({ title }) => title), headed: true, blocks: [[]] });
    } else if (label) {
      const rest = line.slice(label[0].length).trim();
      drafts.push({
        path: [label[1]!],
        headed: false,
        blocks: [SAYS_NOTHING.test(rest) || !rest ? [] : [rest]],
      });
    } else if (line.trim() === "" || SAYS_NOTHING.test(line.trim())) {
      draft.blocks.push([]);
    } else if (STARTS_ITEM.test(line)) {
      draft.blocks.push([line]);
    } else {
      draft.blocks.at(-1)!.push(line);
    }
  }
  return drafts;
}

function pack(blocks: readonly string[]): string[] {
  const packed: string[] = [];
  for (const block of blocks) {
    const last = packed.at(-1);
    if (last !== undefined && last.length + block.length < USUAL_LENGTH)
      packed[packed.length - 1] += `\n${block}`;
    else packed.push(block);
  }
  return packed;
}

export function dayIn(heading: string): string | undefined {
  const day = /^\d{4}-\d\d-\d\d/.exec(heading)?.[0];
  return day !== undefined && new Date(day).toJSON()?.startsWith(day) ? day : undefined;
}
