import { stemOf } from "../core/english.js";
import { LIMITS } from "../core/limits.js";
import { PERSON_MARK, personTerm, termsOf } from "./analyze.js";
import type { Corpus, Postings } from "./search-index.js";
import type { Term } from "./term.js";
import { isUnspaced, tokensOf } from "./tokens.js";
import { oneTypoFrom } from "./typos.js";
import { WEIGHTS } from "./weights.js";

/** A term of the query, with what the index holds for it. */
export interface Clue {
  readonly term: QueryTerm;
  readonly weight: number;
  readonly exact: Postings;
  /** Longer words with the same start, such as "authentication" for "auth", or words that are a typo away. */
  readonly loose?: {
    readonly kind: "completion" | "typo";
    readonly shown: string;
    readonly postings: Postings;
  };
  /** Memories with a person of this name. */
  readonly person?: Postings;
}

/** Past this many terms a query is a pasted text, whose words are whole and need no guessing. */
const MOST_GUESSED = 24;
const MOST_TYPOS = 2;
/** A shorter word is a typo away from too many others. */
const MAY_HAVE_TYPO = /^[a-z]{6,24}$/;
/** Three digits in a row that are no year, ordinal or version, or six capitals. */
const CODE = /^(?!(?:19|20)\d\d|\d+[a-z]{0,3}$(?<!\d{4})|v?\d+\.)(?:.*\d{3}|[A-Z_]{6,}$)/;

export interface QueryTerm extends Term {
  /** No other word will do for it. A code is made to be looked up, as TS2345 and ECONNRESET are. */
  readonly literal?: "code" | "name";
}

/** The distinct terms to search for. Stop words and punctuation count only when nothing else is there. */
export function queryTerms(query: string): QueryTerm[] {
  const shouted = query === query.toUpperCase();
  const all = tokensOf(query).flatMap((token, index) => {
    // "US" and "IT" are names, unless the whole query is in capitals.
    const acronym = !shouted && /^[A-Z]{2,}$/.test(token);
    const terms = termsOf(token);
    const whole = terms.find(({ role }) => role === "whole") ?? terms[0];
    const isName =
      (terms.length > 1 && !/^[a-z]+(?:-[a-z]+)+$/.test(token) && !isUnspaced(token)) ||
      (index > 0 && !shouted && /^\p{Lu}/u.test(token));
    const literal =
      CODE.test(token) && !(shouted && /^[A-Z]+$/.test(token)) ? "code" : isName ? "name" : undefined;
    return terms.map((term): QueryTerm => {
      if (term.role === "minor") return acronym ? { ...term, role: "word" } : term;
      return literal && term === whole ? { ...term, literal } : term;
    });
  });
  const major = all.filter((term) => term.role !== "minor");
  const words = all.filter((term) => /^\w/.test(term.text));
  const distinct = new Map<string, QueryTerm>();
  for (const term of [major, words, all].find((terms) => terms.length > 0) ?? []) {
    if (distinct.size < LIMITS.queryTerms && !distinct.has(term.text)) distinct.set(term.text, term);
  }
  return [...distinct.values()];
}

/** `guess` says how far to go for words that do not match as they are. */
export async function gatherClues(
  corpus: Corpus,
  terms: readonly QueryTerm[],
  guess: "nothing" | "completions" | "typos",
): Promise<Clue[]> {
  const guessing = guess !== "nothing" && terms.length <= MOST_GUESSED;
  let typos = guess === "typos" ? MOST_TYPOS : 0;
  const hasPeople = guessing && (await corpus.hasTermsFrom(PERSON_MARK));
  // All at once, which a store across a network can answer in one trip.
  const looked = await Promise.all(
    terms.map(async (term) => {
      const exact = await corpus.postings(term.text);
      const found = exact.documents.length > 0;
      const prefix = guessing ? prefixOf(term, found) : undefined;
      const [longer, person] = await Promise.all([
        prefix === undefined ? undefined : corpus.completions(prefix),
        hasPeople && found ? corpus.postings(personTerm(term)) : undefined,
      ]);
      return { term, exact, found, prefix, longer, person };
    }),
  );
  const clues: Clue[] = [];
  for (const { term, exact, found, prefix, longer, person } of looked) {
    const weight = term.role === "whole" || term.role === "fragment" ? WEIGHTS[term.role] : 1;
    let loose: Clue["loose"] = longer && { kind: "completion", shown: `${prefix}…`, postings: longer };
    if (!found && loose?.postings.documents.length === 0 && MAY_HAVE_TYPO.test(term.word) && typos-- > 0) {
      // A slip near its end changes where the stemmer cuts.
      const spellings = new Set([
        ...oneTypoFrom(term.text),
        ...(term.text === term.word ? [] : oneTypoFrom(term.word).map(stemOf)),
      ]);
      loose = {
        kind: "typo",
        shown: `${term.word} (with a typo)`,
        postings: await corpus.anyOf([...spellings]),
      };
    }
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
