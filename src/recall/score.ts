import { type Period, periodAt } from "./period.js";
import type { Clue } from "./query.js";
import type { CorpusShape, Postings } from "./search-index.js";
import { WEIGHTS } from "./weights.js";

export interface Scored {
  readonly document: number;
  readonly score: number;
  /** The parts of the score before gains: from its own words, and from its thread. */
  readonly own: number;
  readonly context: number;
}

/** Scores by document, with a list of those above zero so that no step walks the whole corpus. */
class Tally {
  scores = new Float32Array();
  touched = new Int32Array();
  size = 0;

  /** Empties it for numbers below `bound`. */
  reset(bound: number): this {
    for (let i = 0; i < this.size; i++) this.scores[this.touched[i]!] = 0;
    this.size = 0;
    if (this.scores.length < bound)
      [this.scores, this.touched] = [new Float32Array(bound), new Int32Array(bound)];
    return this;
  }

  add(document: number, score: number): void {
    if (this.scores[document] === 0) this.touched[this.size++] = document;
    this.scores[document]! += score;
  }
}

// Scratch space, kept between queries: allocating it anew would cost more than the scoring.
const documentTally = new Tally();
const threadTally = new Tally();

export function rarity(holders: number, among: number): number {
  return Math.log(1 + (among - Math.min(holders, among) + 0.5) / (holders + 0.5));
}

/** The best `count` documents, by score and then the later one, and how many matched in all. Pure. */
export function bestDocuments(
  corpus: CorpusShape,
  clues: readonly Clue[],
  periods: readonly Period[],
  count: number,
): { best: Scored[]; total: number } {
  const own = ownScores(corpus, clues);
  const threads = threadScores(corpus, clues);
  const named = new Uint8Array(
    clues.some((clue) => clue.person?.documents.length) ? corpus.lengths.length : 0,
  );
  for (const { person } of clues) for (const document of person?.documents ?? []) named[document] = 1;

  const best = new Leaders(count, corpus.times);
  let total = 0;
  const { scores, touched } = own;
  const { threads: threadOf, next, previous, times } = corpus;
  const consider = (document: number): void => {
    total += 1;
    const context = threadOf[document] ? contextOf(corpus, document, scores, threads) : 0;
    let score = scores[document]! + context;
    if (named.length > 0 && named[document]) score *= 1 + WEIGHTS.person;
    if (periods.length > 0 && periodAt(periods, times[document]!)) score *= 1 + WEIGHTS.period;
    if (score >= best.floor) best.offer({ document, score, own: scores[document]!, context });
  };

  for (let i = 0; i < own.size; i++) {
    const document = touched[i]!;
    consider(document);
    if (!threadOf[document]) continue;
    // An answer often has none of the question's words. One between two matches is reached from the first.
    const [after, before] = [next[document]!, previous[document]!];
    if (after && !scores[after]) consider(after);
    if (before && !scores[before] && !scores[previous[before]!]) consider(before);
  }
  // "What happened yesterday?" has no word in common with its answer.
  if (own.size === 0 && periods.length > 0) {
    for (let document = 0; document < corpus.lengths.length; document++) {
      const dated = corpus.lengths[document] && periodAt(periods, corpus.times[document]!);
      if (!dated) continue;
      total += 1;
      best.offer({ document, score: 1, own: 0, context: 0 });
    }
  }
  return { best: best.ranked(), total };
}

/** BM25, where a longer word with the same start stands in for a missing one at a discount. */
function ownScores(corpus: CorpusShape, clues: readonly Clue[]): Tally {
  const { lengths, meanLength } = corpus;
  const { saturation, lengthPenalty } = WEIGHTS;
  const base = saturation * (1 - lengthPenalty);
  const perWord = (saturation * lengthPenalty) / meanLength;
  const tally = documentTally.reset(lengths.length);

  const add = ({ documents, counts }: Postings, weight: number, except?: Int32Array): void => {
    for (let i = 0, skip = 0; i < documents.length; i++) {
      const document = documents[i]!;
      if (except) {
        while (skip < except.length && except[skip]! < document) skip++;
        if (skip < except.length && except[skip] === document) continue;
      }
      const count = counts[i]!;
      tally.add(
        document,
        (weight * count * (saturation + 1)) / (count + base + perWord * lengths[document]!),
      );
    }
  };

  for (const { weight, exact, loose } of clues) {
    add(exact, weight * rarity(exact.documents.length, corpus.count));
    if (!loose) continue;
    const holders = exact.documents.length + loose.postings.documents.length;
    add(loose.postings, weight * WEIGHTS.completion * rarity(holders, corpus.count), exact.documents);
  }
  return tally;
}

/** BM25 again, with each thread as one document. */
function threadScores(corpus: CorpusShape, clues: readonly Clue[]): Float32Array {
  const { threads, threadLengths } = corpus;
  const total = threadLengths.length - 1;
  const scores = new Float32Array(total + 1);
  if (total === 0) return scores;
  const meanLength = threadLengths.reduce((sum, length) => sum + length, 0) / total;
  const { saturation, lengthPenalty } = WEIGHTS;

  for (const { weight, exact } of clues) {
    const counts = threadTally.reset(total + 1);
    for (let i = 0; i < exact.documents.length; i++) {
      const thread = threads[exact.documents[i]!]!;
      if (thread) counts.add(thread, exact.counts[i]!);
    }
    const worth = weight * rarity(counts.size, total);
    for (const thread of counts.touched.subarray(0, counts.size)) {
      const count = counts.scores[thread]!;
      const damping =
        saturation * (1 - lengthPenalty + (lengthPenalty * threadLengths[thread]!) / meanLength);
      scores[thread]! += (worth * count * (saturation + 1)) / (count + damping);
    }
  }
  return scores;
}

/** The less a memory says alone, the more of its meaning lies around it. */
function contextOf(corpus: CorpusShape, document: number, own: Float32Array, threads: Float32Array): number {
  const thread = corpus.threads[document]!;
  const around =
    WEIGHTS.previous * own[corpus.previous[document]!]! + WEIGHTS.next * own[corpus.next[document]!]!;
  const need = 1 / (1 + (corpus.lengths[document]! / WEIGHTS.selfSufficient) ** 2);
  return need * around + WEIGHTS.thread * threads[thread]!;
}

/** Keeps the best few of a stream, sorting only when its buffer fills. */
class Leaders {
  /** Nothing below this can still make it. */
  floor = 0;
  readonly #count: number;
  readonly #times: Float64Array;
  #kept: Scored[] = [];

  constructor(count: number, times: Float64Array) {
    this.#count = count;
    this.#times = times;
  }

  offer(entry: Scored): void {
    if (this.#kept.push(entry) < 2 * this.#count) return;
    this.#kept = this.ranked();
    this.floor = this.#kept.at(-1)!.score;
  }

  ranked(): Scored[] {
    const times = this.#times;
    return this.#kept
      .toSorted(
        (a, b) => b.score - a.score || times[b.document]! - times[a.document]! || b.document - a.document,
      )
      .slice(0, this.#count);
  }
}
