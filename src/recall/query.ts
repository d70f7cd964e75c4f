import { LIMITS } from "../core/limits.js";
import { personTerm, termsOf } from "./analyze.js";
import type { Corpus, Postings } from "./search-index.js";
import type { Term } from "./term.js";
import { isUnspaced, tokensOf } from "./tokens.js";
import { WEIGHTS } from "./weights.js";

/** A term of the query, with what the index holds for it. */
export interface Clue {
  readonly term: Term;
  readonly weight: number;
  readonly exact: Postings;
  /** Longer words with the same start, such as "authentication" for "auth". */
  readonly loose?: { readonly prefix: string; readonly postings: Postings };
  /** Memories with a person of this name. */
  readonly person?: Postings;
}

/** Past this many terms a query is a pasted text, whose words are whole and need no guessing. */
const MOST_GUESSED = 24;

/** The distinct terms to search for. Stop words and punctuation count only when nothing else is there. */
export function queryTerms(query: string): Term[] {
  const shouted = query === query.toUpperCase();
  const all = tokensOf(query).flatMap((token) => {
    // "US" and "IT" are names, unless the whole query is in capitals.
    const acronym = !shouted && /^[A-Z]{2,}$/.test(token);
    return termsOf(token).map(
      (term): Term => (acronym && term.role === "minor" ? { ...term, role: "word" } : term),
    );
  });
  const major = all.filter((term) => term.role !== "minor");
  const words = all.filter((term) => /^\w/.test(term.text));
  const distinct = new Map<string, Term>();
  for (const term of [major, words, all].find((terms) => terms.length > 0) ?? []) {
    if (distinct.size < LIMITS.queryTerms && !distinct.has(term.text)) distinct.set(term.text, term);
  }
  return [...distinct.values()];
}

export async function gatherClues(corpus: Corpus, terms: readonly Term[], guess: boolean): Promise<Clue[]> {
  const guessing = guess && terms.length <= MOST_GUESSED;
  const clues: Clue[] = [];
  for (const term of terms) {
    const weight = term.role === "whole" || term.role === "fragment" ? WEIGHTS[term.role] : 1;
    const exact = await corpus.postings(term.text);
    const found = exact.documents.length > 0;
    const prefix = guessing ? prefixOf(term, found) : undefined;
    const loose = prefix === undefined ? undefined : { prefix, postings: await corpus.completions(prefix) };
    const person = guessing && found ? await corpus.postings(personTerm(term)) : undefined;
    clues.push({ term, weight, exact, loose, person });
  }
  return clues;
}

function prefixOf({ text, role }: Term, found: boolean): string | undefined {
  if (role === "minor" || role === "fragment" || isUnspaced(text) || /^\d+$/.test(text)) return undefined;
  if (found) return text.length >= 4 ? text : undefined;
  // An unknown word may be unfinished, or inflected in a language that has no stemmer here.
  const kept = /\d/.test(text) ? text.length : Math.min(text.length, Math.max(5, text.length - 3));
  return text.length >= 3 ? text.slice(0, kept).toWellFormed() : undefined;
}
