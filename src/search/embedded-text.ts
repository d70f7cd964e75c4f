import { boundaryBefore } from "../core/text.js";
import { personTerm, termsOf } from "./analyze.js";
import type { Rankable } from "./rankable.js";
import type { Corpus } from "./search-index.js";

// What a model is given to read.

/** Small models are trained on about this much, and a longer text blurs what it says. */
const LONGEST_PASSAGE = 600;
const SHORTEST_PARAGRAPH = 150;
const LONGEST_HEADING = 100;
const LONGEST_QUERY = 1000;
/** One character, which shows whether the longest passage would end inside another. */
const LOOK_AHEAD = 2;
const SENTENCE_END = /[.!?]\s|[\n。！？]/g;

/** All of the text in passages, each under its title or key. */
export function passagesOf({ text, title, key, rationale, outcome }: Rankable["content"]): string[] {
  const whole = [text, rationale, outcome].filter(Boolean).join("\n");
  const name = title ?? key;
  const heading = name?.slice(0, boundaryBefore(name, LONGEST_HEADING));
  const passages = new Set<string>();
  for (let start = 0; start < whole.length; ) {
    const size =
      whole.length <= LONGEST_PASSAGE
        ? whole.length
        : nextPassage(whole.slice(start, start + LONGEST_PASSAGE + LOOK_AHEAD), whole.length - start);
    const passage = whole.slice(start, (start += size)).trim();
    if (passage !== "") passages.add(heading === undefined ? passage : `${heading}: ${passage}`);
  }
  return [...passages];
}

/** A paragraph has a subject of its own, which another beside it would drown. */
function nextPassage(text: string, left: number): number {
  const paragraph = text.slice(SHORTEST_PARAGRAPH, LONGEST_PASSAGE).search(/\n[ \t\r]*\n/);
  if (paragraph >= 0) return SHORTEST_PARAGRAPH + paragraph;
  return left <= LONGEST_PASSAGE ? left : cutNear(text, Math.ceil(left / Math.ceil(left / LONGEST_PASSAGE)));
}

/** At a sentence's end if it can, or else between words. */
function cutNear(text: string, wanted: number): number {
  const window = text.slice(0, LONGEST_PASSAGE);
  const ends = [...window.matchAll(SENTENCE_END)].map(({ 0: mark, index }) => index + mark.length);
  const [nearest = 0] = ends.toSorted((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
  return (
    [nearest, window.lastIndexOf(" ", wanted) + 1].find((at) => at >= wanted / 2) ??
    boundaryBefore(text, wanted)
  );
}

/** Whether it is mostly in Latin letters. A character of another script counts as a short word. */
export function isLatin(text: string): boolean {
  if (!/[^\0-\u024f]/.test(text)) return true;
  const others = text.match(/[^\P{L}\p{sc=Latin}]/gu)?.length ?? 0;
  return 3 * others <= (text.match(/\p{sc=Latin}/gu)?.length ?? 0);
}

/** Without the store's people, who have a signal of their own. To a model, a name outweighs what is asked about it. */
export async function queryToEmbed(corpus: Corpus, query: string): Promise<string> {
  const text =
    query.length > LONGEST_QUERY
      ? `${query.slice(0, LONGEST_QUERY / 2)}\n${query.slice(-LONGEST_QUERY / 2)}`
      : query;
  const parts = text.split(/(?<![\w'’])([A-Z][a-z]+(?:['’]s)?)(?![\w'’])/);
  for (let at = 1; at < parts.length; at += 2) {
    const [term] = termsOf(parts[at]!);
    if (term?.role === "word" && (await corpus.postings(personTerm(term))).documents.length > 0)
      parts[at] = "";
  }
  return parts.join("").replace(/ {2,}/g, " ").trim();
}
