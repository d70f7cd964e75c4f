import { oneLine } from "../../core/text.js";
import { dayOf } from "../../core/time.js";
import { analyze } from "../../search/analyze.js";
import {
  ALWAYS_LOADED,
  absenceOf,
  bothEnds,
  bytesToLoad,
  conflictIn,
  fairShares,
  INDEX,
  loggedAs,
  named,
  type PagesHere,
  quotedLines,
  readablePages,
  readIndex,
  sizeOf,
} from "../pages/index.js";
import type { PageFile } from "../projects/index.js";
import { type BriefSection, BYTES_PER_TOKEN } from "./compose.js";

/** The part of a brief's budget that pages get before anything else. They grow into what is left. */
const PAGES_PART = 0.55;
/** Above every other section's, so that the excerpts are placed first. */
const SHARE = 10;
const MOST_MATCHED = 2;
/** Every hint may have these, so they say nothing of one page. */
const FRAME = "the task involves working on, or changing, something";
/** For the brief's heading, the pages' titles, and the line on what was left out. */
const AROUND_PAGES = 750;

/** The brief's budget, and the pages' part of it. Both grow by what the pages lack, as far as `upTo` allows. */
export function roomFor(
  here: PagesHere | undefined,
  budget: number,
  upTo = budget,
): { budget: number; pageBytes: number } {
  const part = budget * BYTES_PER_TOKEN * PAGES_PART;
  if (!here || upTo <= budget) return { budget, pageBytes: part };
  const most = upTo * BYTES_PER_TOKEN - AROUND_PAGES - sizeOf(pagesNote(here));
  const pageBytes = Math.max(part, Math.min(bytesToLoad(readablePages(here)), most));
  return { budget: Math.min(upTo, budget + Math.ceil((pageBytes - part) / BYTES_PER_TOKEN)), pageBytes };
}

/** The pages that always load, and those whose "load when" fits the task. */
export function pageSections(
  here: PagesHere | undefined,
  query: string | undefined,
  bytes: number,
): BriefSection[] {
  const all = here ? readablePages(here) : [];
  const always = ALWAYS_LOADED.flatMap((name) => named(all, name) ?? []);
  const pages = [
    ...always,
    ...matching(all, query)
      .filter((page) => !always.includes(page))
      .slice(0, MOST_MATCHED),
  ];
  const quoted = pages.map(({ text }) => quotedLines(text));
  const shares = fairShares(quoted.map(sizeOf), bytes);
  return pages.map(({ name, modifiedAt }, index) => {
    const [lines, shown] = [quoted[index]!, oneLine(name)];
    const item = {
      id: name,
      line: lines.join("\n"),
      excerpt: bothEnds(lines, shares[index]!, shown).join("\n"),
    };
    return {
      name,
      title: `${shown}, as its editors left it on ${dayOf(modifiedAt)}`,
      items: lines.length > 0 ? [item] : [],
      beyond: 0,
      share: SHARE,
      how: "rookery page show",
    };
  });
}

/** Where the pages are, for an agent that is to edit them. */
export function pagesNote(here: PagesHere | undefined): string[] {
  if (!here || readablePages(here).length + here.skipped.length === 0) return [];
  if (!here.on)
    return [
      oneLine(
        `${here.folder.path} ${absenceOf(here) ?? "is not read until `rookery project on`. The pages are from another checkout."}`,
      ),
    ];
  const [skipped] = here.skipped;
  return [
    `Project memory is in ${oneLine(here.folder.path)}`,
    ...(skipped ? [oneLine(`${skipped.name} ${skipped.reason}`)] : []),
    ...here.files
      .flatMap(conflictIn)
      .slice(0, MOST_MATCHED)
      .map(({ page, detail }) => oneLine(`${page} ${detail}`)),
  ];
}

/** With a server, the log has teammates' edits before the files do. */
export function laterElsewhere(here: PagesHere | undefined): string[] {
  if (!here?.on) return [];
  const behind = ALWAYS_LOADED.filter((name) => {
    const latest = loggedAs(here, name);
    return (
      latest?.status === "current" &&
      latest.checkout !== here.folder.checkout &&
      latest.text !== named(here.files, name)?.text
    );
  });
  return behind.length > 0
    ? [
        `Another checkout has a later ${behind.join(" and ")}: run \`rookery sync\`, or pull if git carries the pages.`,
      ]
    : [];
}

function matching(pages: readonly PageFile[], query: string | undefined): PageFile[] {
  if (query === undefined) return [];
  const asked = wordsOf(query);
  for (const word of wordsOf(FRAME)) asked.delete(word);
  return readIndex(named(pages, INDEX)?.text ?? "")
    .map(({ name, loadWhen }) => {
      const words = wordsOf(`${name.replace(/\.md$/i, "")} ${loadWhen}`);
      return { name, shared: [...words].filter((word) => asked.has(word)).length };
    })
    .filter(({ shared }) => shared > 0)
    .toSorted((a, b) => b.shared - a.shared)
    .flatMap(({ name }) => named(pages, name) ?? []);
}

function wordsOf(text: string): Set<string> {
  return new Set(analyze(text).flatMap((term) => (term.role === "word" ? term.text : [])));
}
