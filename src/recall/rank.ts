import { DAY_MS } from "../core/time.js";
import { type Memory, timelineOf } from "../memory/memory.js";
import { compare, missingFrom } from "./compare.js";
import type { Scored } from "./score.js";
import { type Statement, statementOf } from "./statement.js";
import { fold } from "./tokens.js";
import { WEIGHTS } from "./weights.js";

export interface Candidate extends Scored {
  readonly memory: Memory;
}

export interface Ranked extends Candidate {
  /** It holds the query word for word. */
  readonly verbatim: boolean;
  /** The latest few candidates that seem to disagree with it. */
  readonly rivals: readonly Memory[];
}

/** How many candidates get a closer look. It is fixed, so that a limit never changes the order. */
export const CLOSE_LOOK = 24;

/** A closer look reads only this much of a text. */
const LONGEST_READ = 2000;
const LONGEST_STATEMENT = 600;
const MOST_RIVALS_SHOWN = 3;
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
function standing({ content }: Memory, newest: number): number {
  const confidence = { high: 1, medium: 0, low: -1 }[content.confidence ?? "medium"];
  const freshness = 2 ** ((Date.parse(content.at) - newest) / AGE_HALF_LIFE_MS);
  return confidence + freshness + (content.pin ? 1 : 0) - (content.kind === "turn" ? 1 : 0);
}

/** Moves a statement ahead of an earlier one that it disagrees with, and marks both. */
function laterFirst(query: string, ranked: readonly Ranked[], limit: number): Ranked[] {
  const asked = statementOf(query.slice(0, LONGEST_READ));
  const statements = new Map<Ranked, Statement>();
  for (const entry of ranked) {
    const { kind, text } = entry.memory.content;
    if (kind !== "turn" && text.length <= LONGEST_STATEMENT) statements.set(entry, statementOf(text));
  }
  const rivalsOf = (entry: Ranked): Ranked[] => {
    const mine = statements.get(entry);
    if (!mine) return [];
    return [...statements]
      .filter(
        ([other, theirs]) =>
          other !== entry &&
          mayDisagree(entry.memory.content, other.memory.content) &&
          compare(mine, theirs) === "conflict",
      )
      .map(([other]) => other)
      .toSorted((a, b) => byLatest(a.memory, b.memory));
  };
  // Someone who searches for the old value by name is looking for the statement that has it.
  const askedFor = (entry: Ranked, rival: Ranked): boolean =>
    missingFrom(statements.get(rival)!, statements.get(entry)!.words).some((word) =>
      asked.meaning.has(word.text),
    );

  const placed = new Map<Ranked, Ranked>();
  const place = (entry: Ranked): void => {
    if (placed.has(entry) || placed.size >= limit) return;
    const rivals = rivalsOf(entry);
    for (const rival of rivals) {
      if (byLatest(rival.memory, entry.memory) < 0 && rival.own > 0 && !askedFor(entry, rival)) place(rival);
    }
    placed.set(entry, { ...entry, rivals: rivals.slice(0, MOST_RIVALS_SHOWN).map((rival) => rival.memory) });
  };
  for (const entry of ranked) place(entry);
  return [...placed.values()];
}

/** Two keys are two subjects, however alike their values read. */
export function mayDisagree(a: { key?: string }, b: { key?: string }): boolean {
  return a.key === undefined || b.key === undefined || a.key.toLowerCase() === b.key.toLowerCase();
}

export function byLatest(a: Memory, b: Memory): number {
  return timelineOf(a) < timelineOf(b) ? 1 : -1;
}
