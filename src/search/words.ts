import type { Clue } from "./query.js";
import type { CorpusShape, Postings } from "./search-index.js";
import { Tally } from "./tally.js";
import { WEIGHTS } from "./weights.js";

// What the query's words are worth in each document, around it and in its thread.

export interface WordScores {
  readonly own: Tally;
  /** For words that a document lacks and its neighbours have. */
  readonly borrowed: Tally;
  /** By thread. */
  readonly threads: Tally;
}

// Scratch space, kept between queries: allocating it anew would cost more than the scoring.
const SCRATCH: WordScores = { own: new Tally(), borrowed: new Tally(), threads: new Tally() };
const inThread = new Tally();
const holders = new Tally();

/** Beside the one just before. */
const FARTHER = 0.6;

export function rarity(holding: number, among: number): number {
  return Math.log(1 + (among - Math.min(holding, among) + 0.5) / (holding + 0.5));
}

/** A name or a number that more documents hold singles none out. */
const MOST_HOLDERS = 5;

export function isRare({ exact }: Clue): boolean {
  return exact.documents.length <= MOST_HOLDERS;
}

/** About what a document with every word of the query would score. */
export function worthOfAll({ count }: CorpusShape, clues: readonly Clue[]): number {
  return clues.reduce(
    (sum, { weight, exact }) => sum + weight * rarity(Math.max(1, exact.documents.length), count),
    0,
  );
}

/** What each holder of a rare code of the query gains. The code says more than all the words around it. */
export function codeScores(corpus: CorpusShape, clues: readonly Clue[]): Map<number, number> {
  const codes = clues.filter((clue) => clue.term.literal === "code" && isRare(clue));
  const share = (WEIGHTS.code * worthOfAll(corpus, clues)) / codes.length;
  const scores = new Map<number, number>();
  for (const { exact } of codes)
    for (const document of exact.documents) scores.set(document, (scores.get(document) ?? 0) + share);
  return scores;
}

/** BM25, where a loose match stands in for a missing word at a discount. Good until the next call. */
export function scoreWords(corpus: CorpusShape, clues: readonly Clue[]): WordScores {
  const { lengths, threadLengths, count } = corpus;
  const hasThreads = threadLengths.length > 1;
  SCRATCH.own.reset(lengths.length);
  SCRATCH.borrowed.reset(hasThreads ? lengths.length : 0);
  SCRATCH.threads.reset(threadLengths.length);
  for (const { weight, exact, loose } of clues) {
    const worth = weight * rarity(exact.documents.length, count);
    addOwn(corpus, exact, worth, NONE);
    if (hasThreads) addAround(corpus, exact, weight, worth);
    if (!loose) continue;
    const holding = exact.documents.length + loose.postings.documents.length;
    addOwn(corpus, loose.postings, weight * WEIGHTS[loose.kind] * rarity(holding, count), exact.documents);
  }
  return SCRATCH;
}

const NONE: Int32Array = new Int32Array();

function addOwn(
  { lengths, meanLength }: CorpusShape,
  { documents, counts }: Postings,
  worth: number,
  except: Int32Array,
): void {
  if (worth === 0) return;
  const { saturation, lengthPenalty } = WEIGHTS;
  const [most, base, perWord] = [
    worth * (saturation + 1),
    saturation * (1 - lengthPenalty),
    (saturation * lengthPenalty) / meanLength,
  ];
  // The hottest loop of a recall, so it does what `Tally.add` does on local variables.
  const { scores, touched } = SCRATCH.own;
  let { size } = SCRATCH.own;
  for (let i = 0, skip = 0; i < documents.length; i++) {
    const document = documents[i]!;
    while (skip < except.length && except[skip]! < document) skip++;
    if (skip < except.length && except[skip] === document) continue;
    const count = counts[i]!;
    const before = scores[document]!;
    if (before === 0) touched[size++] = document;
    scores[document] = before + (most * count) / (count + base + perWord * lengths[document]!);
  }
  SCRATCH.own.size = size;
}

/** Lends the word to neighbours, and scores it by BM25 again with each thread as one document. */
function addAround(
  corpus: CorpusShape,
  { documents, counts }: Postings,
  weight: number,
  worth: number,
): void {
  const { lengths, meanLength, threads, threadLengths, meanThreadLength, next, previous } = corpus;
  inThread.reset(threadLengths.length);
  holders.reset(lengths.length);
  for (let i = 0; i < documents.length; i++) {
    const document = documents[i]!;
    if (!threads[document]) continue;
    inThread.add(threads[document], counts[i]!);
    holders.add(document, worth * saturated(counts[i]!, lengths[document]! / meanLength));
  }
  const lend = (to: number, score: number): void => {
    if (to && !holders.scores[to]) SCRATCH.borrowed.add(to, score);
  };
  for (let i = 0; i < holders.size; i++) {
    const document = holders.touched[i]!;
    const score = holders.scores[document]!;
    lend(next[document]!, score);
    lend(next[next[document]!]!, FARTHER * score);
    lend(previous[document]!, FARTHER * score);
  }
  const worthInThreads = weight * rarity(inThread.size, threadLengths.length - 1);
  for (let i = 0; i < inThread.size; i++) {
    const thread = inThread.touched[i]!;
    SCRATCH.threads.add(
      thread,
      worthInThreads * saturated(inThread.scores[thread]!, threadLengths[thread]! / meanThreadLength),
    );
  }
}

function saturated(count: number, relativeLength: number): number {
  const { saturation, lengthPenalty } = WEIGHTS;
  return (
    (count * (saturation + 1)) / (count + saturation * (1 - lengthPenalty + lengthPenalty * relativeLength))
  );
}
