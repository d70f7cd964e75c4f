import { LIMITS } from "../core/limits.js";
import type { Recallable } from "../memory/memory.js";
import { isConfident } from "./confident.js";
import { echoesOf, withEchoes } from "./echo.js";
import { bestPassage } from "./passage.js";
import { periodsIn } from "./period.js";
import { gatherClues, queryTerms } from "./query.js";
import { type Candidate, CLOSE_LOOK, rank } from "./rank.js";
import { bestDocuments, rarity, type Scored } from "./score.js";
import type { Corpus } from "./search-index.js";
import { explainHit } from "./why.js";

/** The memories that one reader may search. */
export interface Shelf {
  readonly corpus: Corpus;
  load(documents: readonly number[]): Promise<Recallable[]>;
}

export interface Question {
  readonly query: string;
  readonly limit: number;
  readonly now: Date;
  readonly confident?: boolean;
}

export interface Match {
  readonly memory: Recallable;
  readonly score: number;
  readonly why: string;
  readonly rivals: readonly Recallable[];
  /** The text, or its best passage where it is longer than `length`. */
  readonly passage: (length: number) => string;
}

export async function search(shelf: Shelf, question: Question): Promise<{ matches: Match[]; total: number }> {
  const { query, limit, now, confident } = question;
  const { corpus } = shelf;
  const clues = await gatherClues(corpus, queryTerms(query), true);
  const periods = await periodsIn(query, now);
  const { best, total } = bestDocuments(corpus, clues, periods, LIMITS.recall.most);
  const [first] = await shelf.load(best.slice(0, 1).map(({ document }) => document));
  const echoes = first && best.length > 2 ? await echoesOf(corpus, first.content.text, clues) : [];
  const scored = withEchoes(best, echoes, corpus.count)
    .slice(0, Math.max(limit, CLOSE_LOOK))
    .filter(({ document }) => !confident || isConfident(document, clues, corpus));
  const found = await withMemories(shelf, scored);
  const ids = new Set(found.map(({ memory }) => memory.id));
  const candidates = found.filter(({ memory }) => !ids.has(memory.copyOf ?? ""));

  const worth = new Map(
    clues.map(({ term, exact }) => [term.text, rarity(exact.documents.length, corpus.count)]),
  );
  const matches = rank(query, candidates, limit).map((hit) => ({
    memory: hit.memory,
    score: hit.score,
    why: explainHit(hit, clues, periods),
    rivals: hit.rivals,
    passage: (length: number) => bestPassage(hit.memory.content.text, worth, length),
  }));
  return { matches, total: confident ? candidates.length : total - (found.length - candidates.length) };
}

export async function withMemories(shelf: Shelf, scored: readonly Scored[]): Promise<Candidate[]> {
  const memories = await shelf.load(scored.map(({ document }) => document));
  return scored.map((entry, index) => ({ ...entry, memory: memories[index]! }));
}
