import { isStatement } from "../core/kinds.js";
import { sameJson } from "../core/objects.js";
import { DAY_MS } from "../core/time.js";
import { compare } from "./compare.js";
import { Conflicts, LONGEST_STATEMENT, openingOf } from "./conflicts.js";
import { byLatest, type Rankable } from "./rankable.js";
import { byScore, gain, type Scored } from "./signals.js";
import { isMeaningful, type Statement, sharedMeaning, statementOf } from "./statement.js";
import { fold } from "./tokens.js";
import { WEIGHTS } from "./weights.js";

export interface Candidate<Item extends Rankable = Rankable> extends Scored {
  readonly memory: Item;
}

export interface Ranked<Item extends Rankable = Rankable> extends Candidate<Item> {
  /** The latest few candidates that seem to disagree with it. */
  readonly conflicting: readonly Item[];
}

/** How many candidates get a closer look. It is fixed, so that a limit never changes the order. */
export const CLOSE_LOOK = 24;

/** A closer look reads only this much of a text. */
const LONGEST_READ = 2000;
const AGE_HALF_LIFE_MS = 90 * DAY_MS;

/** Adds the signals that need the text itself, and puts the candidates in order again. */
export function closeLook<Item extends Rankable>(
  query: string,
  candidates: readonly Candidate<Item>[],
): Candidate<Item>[] {
  const phrase = fold(query.trim());
  const pairs = pairsOf(statementOf(query.slice(0, LONGEST_READ)));
  const times = candidates.map(({ memory }) => Date.parse(memory.content.at));
  const newest = Math.max(...times);
  for (const [index, candidate] of candidates.entries()) {
    const { memory } = candidate;
    if (holdsPhrase(fold(memory.content.text.slice(0, LONGEST_READ)), phrase))
      gain(candidate, "verbatim", WEIGHTS.verbatim);
    if (pairs.size > 0)
      gain(candidate, "phrases", (WEIGHTS.phrases * pairsIn(openingOf(memory), pairs)) / pairs.size);
    gain(candidate, "standing", WEIGHTS.tieBreak * standing(memory, times[index]! - newest));
  }
  const ranked = candidates.toSorted((a, b) => b.score - a.score || byLatest(a.memory, b.memory));
  for (const [index, candidate] of ranked.entries())
    if (ranked.some((better, place) => place < index && isCopy(candidate.memory, better.memory)))
      gain(candidate, "copy", -WEIGHTS.copy);
  return byScore(ranked);
}

/** Moves a statement ahead of an earlier one that it disagrees with, marks both, and gives the first `limit`. */
export function laterFirst<Item extends Rankable>(
  query: string,
  ranked: readonly Candidate<Item>[],
  limit: number,
): Ranked<Item>[] {
  const asked = statementOf(query.slice(0, LONGEST_READ));
  const knownConflicts = new Conflicts(ranked.map(({ memory }) => memory));
  const placed = new Map<string, Ranked<Item>>();
  const place = (entry: Candidate<Item>): void => {
    const { memory } = entry;
    if (placed.has(memory.id) || placed.size >= limit) return;
    const conflicting = knownConflicts.of(memory);
    for (const conflict of conflicting) {
      const later = ranked.find(
        ({ memory: other, signals }) =>
          other === conflict && (signals.words ?? signals.meaning) && byLatest(conflict, memory) < 0,
      );
      // Someone who searches for the old value, by name or by its time, is looking for the statement that has it.
      if (
        later &&
        !knownConflicts.singlesOut(asked, memory, conflict) &&
        (isOfPeriod(later) || !isOfPeriod(entry))
      )
        place(later);
    }
    placed.set(memory.id, { ...entry, conflicting });
  };
  for (const entry of ranked) place(entry);
  return [...placed.values()];
}

function isOfPeriod({ signals }: Candidate): boolean {
  return (signals.period ?? signals.spokenDate) !== undefined;
}

function holdsPhrase(text: string, phrase: string): boolean {
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
    if (!/\w/.test((text[at - 1] ?? "") + (text[at + phrase.length] ?? ""))) return true;
  }
  return false;
}

/** From each meaningful word to the next. */
function pairsOf({ words }: Statement): Map<string, string> {
  const telling = words.filter(isMeaningful);
  return new Map(telling.slice(1).map((word, index) => [telling[index]!.text, word.text]));
}

function pairsIn({ words }: Statement, pairs: ReadonlyMap<string, string>): number {
  const found = new Set<string>();
  let wanted: string | undefined;
  for (const word of words) {
    if (!isMeaningful(word)) continue;
    if (word.text === wanted) found.add(wanted);
    wanted = pairs.get(word.text);
  }
  return found.size;
}

/** The same line of conversation on two days is two events, so only statements can be copies. */
function isCopy(a: Rankable, b: Rankable): boolean {
  const [mine, theirs] = [openingOf(a), openingOf(b)];
  const size = mine.meaning.size;
  if (Math.abs(size - theirs.meaning.size) > size / 8 || sharedMeaning(mine, theirs) < size * 0.8)
    return false;
  const comparable = [a, b].every(
    ({ content }) => isStatement(content.kind) && content.text.length <= LONGEST_STATEMENT,
  );
  return (
    comparable &&
    a.content.key === b.content.key &&
    sameJson(a.content.people, b.content.people) &&
    compare(mine, theirs) === "duplicate"
  );
}

/** From -2 to 3: what breaks a near-tie. */
function standing({ content }: Rankable, sinceNewestMs: number): number {
  const confidence = { high: 1, medium: 0, low: -1 }[content.confidence ?? "medium"];
  return (
    confidence +
    2 ** (sinceNewestMs / AGE_HALF_LIFE_MS) +
    (content.pin ? 1 : 0) -
    (content.kind === "turn" ? 1 : 0)
  );
}
