import { holds } from "./holds.js";
import type { Clue } from "./query.js";
import type { CorpusShape } from "./search-index.js";
import { CONFIDENCE } from "./weights.js";
import { rarity } from "./words.js";

/**
 * Good enough to show to someone who did not ask: the document holds much of what is telling in the
 * query. Worth is counted in words that only one memory has, so it means the same in any size of store.
 */
export function isConfident(document: number, clues: readonly Clue[], corpus: CorpusShape): boolean {
  const { count, lengths, meanLength } = corpus;
  const unit = rarity(1, count);
  // A long text holds any word by chance more often than a short one.
  const chance = Math.log(Math.max(1, lengths[document]! / meanLength));
  let wanted = 0;
  let found = 0;
  let words = 0;
  for (const { term, weight, exact, person } of clues) {
    if (term.role === "minor") continue;
    const holders = exact.documents.length;
    if (holds(person, document)) {
      // The people of a store are in too many memories to be rare, and still say what it is about.
      wanted += CONFIDENCE.person;
      found += CONFIDENCE.person;
    } else {
      wanted += weight * (holders === 0 ? strangeness(count) : rarity(holders, count) / unit);
      if (!holds(exact, document)) continue;
      found += (weight * Math.max(0, rarity(holders, count) - chance)) / unit;
    }
    // One short or common word, as in "run it", is too little to go on.
    words += term.word.length >= 5 && holders <= 3 ? 2 : weight;
  }
  return words >= 2 && found >= CONFIDENCE.share * Math.min(wanted, CONFIDENCE.mostWanted);
}

/** A word that no memory has points to another subject, the more surely the more memories there are. */
function strangeness(memories: number): number {
  const { least, most, halfway } = CONFIDENCE.unknownWord;
  return least + ((most - least) * memories) / (memories + halfway);
}
