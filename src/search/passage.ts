import { boundaryBefore } from "../core/text.js";
import { analyze } from "./analyze.js";

const SENTENCE_END = /[.!?]\s|[\n。！？]/g;

/** The stretch of a long text, at most `length` long, that holds the most worth of distinct terms. */
export function bestPassage(text: string, worth: ReadonlyMap<string, number>, length: number): string {
  if (text.length <= length) return text;
  const room = length - "……".length;
  const pieces = cut(text, Math.floor(room / 3)).map((piece) => ({
    ...piece,
    terms: new Set(
      analyze(text.slice(piece.start, piece.end))
        .map((term) => term.text)
        .filter((term) => worth.has(term)),
    ),
  }));

  let best = { start: 0, end: 0, score: -1 };
  for (const [first, { start, terms }] of pieces.entries()) {
    if (first > 0 && terms.size === 0) continue;
    const found = new Set<string>();
    let end = start;
    for (let next = first; next < pieces.length && pieces[next]!.end - start <= room; next++) {
      for (const term of pieces[next]!.terms) found.add(term);
      end = pieces[next]!.end;
    }
    const score = [...found].reduce((sum, term) => sum + worth.get(term)!, 0);
    if (score > best.score) best = { start, end, score };
  }
  return `${best.start > 0 ? "…" : ""}${text.slice(best.start, best.end).trim()}${best.end < text.length ? "…" : ""}`;
}

/** Pieces of at most `longest`, each ending at a sentence if it can, or else between words. */
function cut(text: string, longest: number): { start: number; end: number }[] {
  const pieces = [];
  for (let start = 0; start < text.length; ) {
    const window = text.slice(start, start + longest + 2);
    SENTENCE_END.lastIndex = Math.floor(longest / 8);
    const sentence =
      SENTENCE_END.test(window) && SENTENCE_END.lastIndex <= longest ? SENTENCE_END.lastIndex : 0;
    const whole = window.length <= longest ? window.length : 0;
    const size =
      sentence || whole || window.lastIndexOf(" ", longest - 1) + 1 || boundaryBefore(window, longest);
    const end = start + (size || longest);
    pieces.push({ start, end });
    start = end;
  }
  return pieces;
}
