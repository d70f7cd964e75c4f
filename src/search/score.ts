import { type Closeness, meaningScores, selfReliance } from "./meaning.js";
import { isSoonAfter, type Period, periodAt } from "./period.js";
import type { Clue } from "./query.js";
import type { CorpusShape } from "./search-index.js";
import { add, type Scored, type Signal } from "./signals.js";
import { Leaders, Tally } from "./tally.js";
import { asking, isDated } from "./traits.js";
import { WEIGHTS } from "./weights.js";
import { codeScores, scoreWords, worthOfAll } from "./words.js";

/** All that is known of a query before any record is read. */
export interface Evidence {
  readonly clues: readonly Clue[];
  readonly periods?: readonly Period[];
  readonly asksWhen?: boolean;
  readonly closeness?: Closeness;
}

/** From this many words on, a part of a thread is a whole statement. */
const WHOLE_STATEMENT = 40;
const named = new Tally();

/** The best `count` documents, by score and then the later one, and how many matched in all. Pure. */
export function bestDocuments(
  corpus: CorpusShape,
  evidence: Evidence,
  count: number,
): { best: Scored[]; total: number } {
  const { clues, periods = [], asksWhen = false, closeness } = evidence;
  const { lengths, times, traits, threads: threadOf, previous } = corpus;
  const { own, borrowed, threads } = scoreWords(corpus, clues);
  const byTime = addByTimeAlone(corpus, evidence, own);
  const meanings = closeness && meaningScores(corpus, clues, closeness);
  const codes = codeScores(corpus, clues);
  for (const [document, score] of [...(meanings ?? []), ...codes]) own.add(document, score);
  const hasThreads = corpus.threadLengths.length > 1;
  named.reset(lengths.length);
  for (const { person } of clues) for (const document of person?.documents ?? []) named.add(document, 1);
  const substance = Float32Array.from(
    { length: hasThreads ? WHOLE_STATEMENT : 0 },
    (_, length) => (length / WHOLE_STATEMENT) ** WEIGHTS.substance,
  );

  /** It tells `entry` each step, if there is one. */
  const scoreOf = (document: number, entry?: Scored): number => {
    let score = own.scores[document]!;
    const length = lengths[document]!;
    if (threadOf[document]) {
      const before = previous[document]!;
      const around =
        WEIGHTS.neighbours * borrowed.scores[document]! +
        WEIGHTS.reply * asking(traits[before]!) * own.scores[before]!;
      score = withSignal(entry, "neighbours", score + (1 - selfReliance(length)) * around);
      score = withSignal(entry, "thread", score + WEIGHTS.thread * threads.scores[threadOf[document]]!);
      if (length < WHOLE_STATEMENT) score = withSignal(entry, "substance", score * substance[length]!);
    }
    score = withSignal(entry, "question", score * (1 - WEIGHTS.question * asking(traits[document]!)));
    if (named.scores[document]) score = withSignal(entry, "person", score * (1 + WEIGHTS.person));
    if (periods.length > 0 && periodAt(periods, times[document]!))
      score = withSignal(entry, "period", score * (1 + WEIGHTS.period));
    else if (periods.length > 0 && threadOf[document] && isSoonAfter(periods, times[document]!))
      score = withSignal(entry, "soonAfter", score * (1 + WEIGHTS.soonAfter));
    if (asksWhen && isDated(traits[document]!)) score = withSignal(entry, "when", score * (1 + WEIGHTS.when));
    return score;
  };

  const leaders = new Leaders(count, times);
  const consider = (document: number): void => {
    const score = scoreOf(document);
    if (score >= leaders.floor) leaders.offer(document, score);
  };
  const mostGain =
    (named.size > 0 ? 1 + WEIGHTS.person : 1) *
    (periods.length > 0 ? 1 + WEIGHTS.period : 1) *
    (asksWhen ? 1 + WEIGHTS.when : 1);
  const { scores, touched, size } = own;
  let total = size;
  for (let i = 0; i < size; i++) {
    const document = touched[i]!;
    if (scores[document]! * mostGain >= leaders.floor || (hasThreads && threadOf[document]))
      consider(document);
  }
  // An answer often has none of the question's words.
  for (let i = 0; i < borrowed.size; i++) {
    const document = borrowed.touched[i]!;
    if (scores[document]) continue;
    total += 1;
    consider(document);
  }

  const best = leaders.drain().map((document) => {
    const entry = { document, score: 0, signals: {} };
    const [meaning = 0, code = 0] = [meanings?.get(document), codes.get(document)];
    const period = periodAt(periods, times[document]!) ? byTime : 0;
    const words = scores[document]! - meaning - code - period;
    // What is left by rounding is no match.
    add(entry, "words", words > scores[document]! * 1e-6 ? words : 0);
    add(entry, "period", period);
    add(entry, "code", code);
    add(entry, "meaning", meaning);
    entry.score = scores[document]!;
    scoreOf(document, entry);
    return entry;
  });
  return { best, total };
}

function withSignal(entry: Scored | undefined, signal: Signal, score: number): number {
  if (entry && score !== entry.score) {
    entry.signals[signal] = (entry.signals[signal] ?? 0) + score - entry.score;
    entry.score = score;
  }
  return score;
}

/**
 * "What happened yesterday?" has no word in common with its answer. So if no match lies in the periods,
 * all that does is one. Gives what each got.
 */
function addByTimeAlone(corpus: CorpusShape, { clues, periods = [] }: Evidence, own: Tally): number {
  const { lengths, times } = corpus;
  if (
    periods.length === 0 ||
    own.touched.subarray(0, own.size).some((document) => periodAt(periods, times[document]!))
  )
    return 0;
  const score = WEIGHTS.timeAlone * (worthOfAll(corpus, clues) || 1);
  for (let document = 0; document < lengths.length; document++)
    if (lengths[document] && periodAt(periods, times[document]!)) own.add(document, score);
  return score;
}
