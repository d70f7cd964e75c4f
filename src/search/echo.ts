import { holds } from "./holds.js";
import { type Clue, queryTerms } from "./query.js";
import type { Corpus, Postings } from "./search-index.js";
import { add, byScore, type Scored } from "./signals.js";
import { WEIGHTS } from "./weights.js";
import { rarity } from "./words.js";

// The best match often names the subject that the query only described. Weaker matches that name it
// too are about the same thing. This only reorders matches, and none passes the best one.

const READ = 400;
/** A look-up costs more the larger the corpus. */
const MOST_LOOKED_UP = { usual: 10, large: 4 };
const LARGE = 50_000;
const MOST_USED = 6;

/** The postings of the rarest words that the best match has and the query does not. */
export async function echoesOf(corpus: Corpus, best: string, clues: readonly Clue[]): Promise<Postings[]> {
  const asked = new Set(clues.map(({ term }) => term.text));
  const terms = queryTerms(best.slice(0, READ))
    .filter((term) => term.role === "word" && !asked.has(term.text))
    // Long words tend to be the rare ones, and the common ones cost the most to look up.
    .toSorted((a, b) => b.word.length - a.word.length)
    .slice(0, MOST_LOOKED_UP[corpus.count > LARGE ? "large" : "usual"]);
  const all: Postings[] = [];
  for (const term of terms) all.push(await corpus.postings(term.text));
  return all
    .filter(({ documents }) => documents.length > 1)
    .toSorted((a, b) => a.documents.length - b.documents.length)
    .slice(0, MOST_USED);
}

/** `scored` is in order, and so is the result. */
export function withEchoes(
  scored: readonly Scored[],
  echoes: readonly Postings[],
  corpusSize: number,
): Scored[] {
  const top = scored[0]?.score ?? 0;
  const worths = echoes.map(({ documents }) => WEIGHTS.echo * rarity(documents.length, corpusSize));
  for (const entry of scored) {
    let gain = 0;
    for (const [index, echo] of echoes.entries()) if (holds(echo, entry.document)) gain += worths[index]!;
    add(entry, "echo", Math.min(gain, top / 2) * (1 - entry.score / top));
  }
  return byScore(scored);
}
