import { LIMITS } from "../core/limits.js";
import { isConfident } from "./confident.js";
import { echoesOf, withEchoes } from "./echo.js";
import type { Closeness } from "./meaning.js";
import { bestPassage } from "./passage.js";
import { isRelative, type Period, periodAt, periodsIn, speaksOf } from "./period.js";
import { type Clue, gatherClues, queryTerms } from "./query.js";
import { type Candidate, CLOSE_LOOK, closeLook, laterFirst } from "./rank.js";
import type { Rankable } from "./rankable.js";
import { bestDocuments } from "./score.js";
import type { Corpus } from "./search-index.js";
import { add, byScore, gain, type Scored, type Signals } from "./signals.js";
import { asksWhen, isDated } from "./traits.js";
import { WEIGHTS } from "./weights.js";
import { explainHit } from "./why.js";
import { rarity } from "./words.js";

/** The memories that one reader may search. */
export interface SearchSpace<Item extends Rankable = Rankable> {
  readonly corpus: Corpus;
  load(documents: readonly number[]): Promise<Item[]>;
}

export interface Question {
  readonly query: string;
  readonly limit: number;
  readonly now: Date;
  readonly confident?: boolean;
  readonly closeness?: Closeness;
}

export interface Match<Item extends Rankable = Rankable> {
  readonly memory: Item;
  readonly score: number;
  readonly signals: Signals;
  readonly why: string;
  readonly conflicting: readonly Item[];
  /** The text, or its best passage where it is longer than `length`. */
  readonly passage: (length: number) => string;
}

export interface Found<Item extends Rankable = Rankable> {
  readonly matches: Match<Item>[];
  readonly total: number;
}

/** Ranking in two steps, so that a slow second opinion can be had between them with the store let go. */
export interface Shortlist<Item extends Rankable = Rankable> {
  /** The best few, as passages of this length. */
  passages(length: number): string[];
  /** `opinions` has a number for each of those passages, higher for a better answer. */
  finish(opinions?: readonly number[]): Found<Item>;
}

const MOST_READ_FOR_DATES = 12;

export async function search<Item extends Rankable>(
  space: SearchSpace<Item>,
  question: Question,
): Promise<Found<Item>> {
  return (await shortlist(space, question)).finish();
}

export async function shortlist<Item extends Rankable>(
  space: SearchSpace<Item>,
  question: Question,
): Promise<Shortlist<Item>> {
  const { query, limit, now, confident, closeness } = question;
  const { corpus } = space;
  const periods = await periodsIn(query, now);
  const clues = await cluesFor(corpus, question, periods);
  const { best, total } = bestDocuments(
    corpus,
    { clues, periods, asksWhen: asksWhen(query), closeness },
    LIMITS.recall.most,
  );
  const dated = periods.length > 0 ? await withSpokenDates(space, best, periods, now) : best;
  const [first] = await space.load(dated.slice(0, 1).map(({ document }) => document));
  const echoes = first && best.length > 2 ? await echoesOf(corpus, first.content.text, clues) : [];
  const scored = withEchoes(dated, echoes, corpus.count)
    .slice(0, Math.max(limit, CLOSE_LOOK))
    .filter(({ document }) => !confident || isConfident(document, clues, corpus));
  const found = await withMemories(space, scored);
  const ids = new Set(found.map(({ memory }) => memory.id));
  const candidates = found.filter(({ memory }) => !ids.has(memory.copyOf ?? ""));
  const close = closeLook(query, candidates.slice(0, CLOSE_LOOK));

  const worth = new Map(
    clues.map(({ term, exact }) => [term.text, rarity(exact.documents.length, corpus.count)]),
  );
  return {
    passages: (length) => close.map(({ memory }) => bestPassage(memory.content.text, worth, length)),
    finish(opinions) {
      const rest = candidates.slice(CLOSE_LOOK).map((candidate) => ({ ...candidate, conflicting: [] }));
      const ranked = [...laterFirst(query, opinions ? withOpinions(close, opinions) : close, limit), ...rest];
      const matches = ranked.slice(0, limit).map((hit) => ({
        memory: hit.memory,
        score: hit.score,
        signals: hit.signals,
        why: explainHit(hit, clues, periods),
        conflicting: hit.conflicting,
        passage: (length: number) => bestPassage(hit.memory.content.text, worth, length),
      }));
      return { matches, total: confident ? candidates.length : total - (found.length - candidates.length) };
    },
  };
}

export async function withMemories<Item extends Rankable>(
  space: SearchSpace<Item>,
  scored: readonly Scored[],
): Promise<Candidate<Item>[]> {
  const memories = await space.load(scored.map(({ document }) => document));
  return scored.map(({ document, score, signals }, index) => ({
    document,
    score,
    signals,
    memory: memories[index]!,
  }));
}

async function cluesFor(
  corpus: Corpus,
  { query, confident }: Question,
  periods: readonly Period[],
): Promise<Clue[]> {
  // "Last week" names a time, and a text with those words most likely means another week.
  const rest = periods.filter(isRelative).reduce((text, { words }) => text.replace(words, " "), query);
  const terms = rest === query ? queryTerms(query) : queryTerms(rest).filter(({ role }) => role !== "minor");
  // With nothing of that time either, the words are all there is to go by.
  const isHopeless =
    terms.length === 0 &&
    !corpus.times.some((time, document) => corpus.lengths[document] && periodAt(periods, time));
  const clues = await gatherClues(
    corpus,
    isHopeless ? queryTerms(query) : terms,
    confident ? "completions" : "typos",
  );
  // The May of "in May" is nobody.
  const dateWords = new Set(periods.flatMap(({ words }) => words.toLowerCase().split(/\W+/)));
  return clues.map((clue) => (dateWords.has(clue.term.word) ? { ...clue, person: undefined } : clue));
}

/** What was said in June about "last month" is about May. */
async function withSpokenDates(
  space: SearchSpace,
  best: readonly Scored[],
  periods: readonly Period[],
  now: Date,
): Promise<Scored[]> {
  const others = best
    .filter(({ document, signals }) => !signals.period && isDated(space.corpus.traits[document]!))
    .slice(0, MOST_READ_FOR_DATES);
  for (const [index, { content }] of (await space.load(others.map(({ document }) => document))).entries())
    if (await speaksOf(content.text, Date.parse(content.at), periods, now))
      gain(others[index]!, "spokenDate", spokenGain(others[index]!));
  return byScore(best);
}

/** Being from just after the period is the same clue, and does not count twice. */
function spokenGain({ signals }: Scored): number {
  return (1 + WEIGHTS.spokenDate) / (signals.soonAfter ? 1 + WEIGHTS.soonAfter : 1) - 1;
}

function withOpinions<Item extends Rankable>(
  close: readonly Candidate<Item>[],
  opinions: readonly number[],
): Candidate<Item>[] {
  const [worst, best, top] = [Math.min(...opinions), Math.max(...opinions), close[0]?.score ?? 0];
  for (const [index, entry] of close.entries()) {
    // This model cannot tell one code from the next either.
    const opinion = entry.signals.code ? best : opinions[index]!;
    add(entry, "deep", (WEIGHTS.deep * top * (opinion - worst)) / (best - worst || 1));
  }
  return byScore(close);
}
