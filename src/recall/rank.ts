import { DAY_MS } from "../core/time.js";
import { byLatest, type Recallable } from "../memory/memory.js";
import { Rivalries } from "./rivals.js";
import type { Scored } from "./score.js";
import { statementOf } from "./statement.js";
import { fold } from "./tokens.js";
import { WEIGHTS } from "./weights.js";

export interface Candidate extends Scored {
  readonly memory: Recallable;
}

export interface Ranked extends Candidate {
  /** It holds the query word for word. */
  readonly verbatim: boolean;
  /** The latest few candidates that seem to disagree with it. */
  readonly rivals: readonly Recallable[];
}

/** How many candidates get a closer look. It is fixed, so that a limit never changes the order. */
export const CLOSE_LOOK = 24;

/** A closer look reads only this much of a text. */
const LONGEST_READ = 2000;
const AGE_HALF_LIFE_MS = 90 * DAY_MS;

/** Puts scored candidates in their final order, and gives the first `limit`. Pure. */
export function rank(query: string, candidates: readonly Candidate[], limit: number): Ranked[] {
  const close = rescore(query, candidates.slice(0, CLOSE_LOOK));
  const rest = candidates
    .slice(CLOSE_LOOK)
    .map((candidate) => ({ ...candidate, verbatim: false, rivals: [] }));
  return [...laterFirst(query, close, limit), ...rest].slice(0, limit);
}

function rescore(query: string, candidates: readonly Candidate[]): Ranked[] {
  const phrase = fold(query.trim());
  const newest = Math.max(...candidates.map(({ memory }) => Date.parse(memory.content.at)));
  return candidates
    .map((candidate) => {
      const text = candidate.memory.content.text.slice(0, LONGEST_READ);
      const verbatim = holdsPhrase(fold(text), phrase);
      const gain = verbatim ? WEIGHTS.verbatim : 0;
      const score = candidate.score * (1 + gain + WEIGHTS.tieBreak * standing(candidate.memory, newest));
      return { ...candidate, score, verbatim, rivals: [] };
    })
    .toSorted((a, b) => b.score - a.score || byLatest(a.memory, b.memory));
}

function holdsPhrase(text: string, phrase: string): boolean {
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
    if (!/\w/.test((text[at - 1] ?? "") + (text[at + phrase.length] ?? ""))) return true;
  }
  return false;
}

/** From -2 to 3: what breaks a near-tie. */
function standing({ content }: Recallable, newest: number): number {
  const confidence = { high: 1, medium: 0, low: -1 }[content.confidence ?? "medium"];
  const freshness = 2 ** ((Date.parse(content.at) - newest) / AGE_HALF_LIFE_MS);
  return confidence + freshness + (content.pin ? 1 : 0) - (content.kind === "turn" ? 1 : 0);
}

/** Moves a statement ahead of an earlier one that it disagrees with, and marks both. */
function laterFirst(query: string, ranked: readonly Ranked[], limit: number): Ranked[] {
  const asked = statementOf(query.slice(0, LONGEST_READ));
  const rivalries = new Rivalries(ranked.map(({ memory }) => memory));
  const placed = new Map<string, Ranked>();
  const place = (entry: Ranked): void => {
    const { memory } = entry;
    if (placed.has(memory.id) || placed.size >= limit) return;
    const rivals = rivalries.of(memory);
    for (const rival of rivals) {
      const later = ranked.find(
        (other) => other.memory === rival && other.own > 0 && byLatest(rival, memory) < 0,
      );
      // Someone who searches for the old value by name is looking for the statement that has it.
      if (later && !rivalries.singlesOut(asked, memory, rival)) place(later);
    }
    placed.set(memory.id, { ...entry, rivals });
  };
  for (const entry of ranked) place(entry);
  return [...placed.values()];
}
