import { wordSet } from "../core/english.js";
import {
  type Clause,
  commonStart,
  isMeaningful,
  isNumber,
  missingFrom,
  type Statement,
  sharedMeaning,
  type Word,
} from "./statement.js";

// The ways in which two statements on one subject can be seen to disagree, going by their words alone.

/** The most meaningful words that a value may have. More is another claim, not another value. */
const LONGEST_VALUE = 8;
export const MODALS = wordSet("must may might can could should would will");
const PREPOSITIONS = wordSet("in on at to for from by with");
const OPPOSING_PREFIXES = ["un", "dis", "in", "im", "non"];

export function disagree(first: Statement, second: Statement): boolean {
  const shared = sharedMeaning(first.claim, second.claim);
  if (shared === 0) return false;
  if (claimsDisagree(first, second, shared)) return true;
  // The same sentence may also differ in its reason, as in "because it is (not) safe".
  const withReasons = first.claim.words !== first.words && second.claim.words !== second.words;
  return withReasons && clausesDisagree(first, second, sharedMeaning(first, second), false);
}

function claimsDisagree(first: Statement, second: Statement, shared: number): boolean {
  const [a, b] = [first.claim, second.claim];
  if (a.negations === b.negations) {
    if ((first.update && updates(a, b, shared)) || (second.update && updates(b, a, shared))) return true;
    if (first.definite && second.definite && differInHolder(a, b)) return true;
  }
  return clausesDisagree(a, b, shared, first.ours && second.ours);
}

function clausesDisagree(a: Clause, b: Clause, shared: number, ours: boolean): boolean {
  const [ownA, ownB] = [a.meaning.size - shared, b.meaning.size - shared];
  const likeness = shared / (shared + ownA + ownB);
  if (a.negations !== b.negations) {
    return likeness >= (ownA === 0 || ownB === 0 ? 0.6 : 0.8) && !differInSubject(a, b);
  }
  if (ownA + ownB === 0 && differInOrder(a, b)) return true;
  if (ownA === 1 && ownB === 1) {
    const [wordA, wordB] = [missingFrom(b, a.words)[0]!, missingFrom(a, b.words)[0]!];
    if (areOpposites(wordA.text, wordB.text)) return true;
    // "Postgres" and "PostgreSQL", or "s" and "seconds".
    const shortened = wordA.text.startsWith(wordB.text) || wordB.text.startsWith(wordA.text);
    if (shortened && !isNumber(wordA) && !isNumber(wordB) && !/[+#]/.test(wordA.text + wordB.text))
      return false;
  }
  return ((likeness >= 0.2 && differInNumber(a, b)) || differInValue(a, b, ours)) && !differInSubject(a, b);
}

/** A statement of change that keeps most of another's words, and has something else for the rest. */
function updates(change: Clause, old: Clause, shared: number): boolean {
  const dropped = old.meaning.size - shared;
  return dropped > 0 && change.meaning.size > shared && shared >= 2 * dropped;
}

function areOpposites(a: string, b: string): boolean {
  // The stemmer drops the "e" of "unsafe" and keeps that of "safe".
  const [short = "", long] = [a, b]
    .map((stem) => stem.replace(/e$/, ""))
    .toSorted((x, y) => x.length - y.length);
  return (MODALS.has(a) && MODALS.has(b)) || OPPOSING_PREFIXES.some((prefix) => long === prefix + short);
}

/** Both say "X is ...", and each X has a word that the other statement lacks. */
function differInSubject(a: Clause, b: Clause): boolean {
  return missingFrom(b, subjectOf(a)).length > 0 && missingFrom(a, subjectOf(b)).length > 0;
}

function subjectOf({ words }: Clause): readonly Word[] {
  return words.slice(
    0,
    Math.max(
      0,
      words.findIndex((word) => word.role === "link"),
    ),
  );
}

/** "Postgres is our database" and "MySQL is our database". */
function differInHolder(a: Clause, b: Clause): boolean {
  const [holderA, holderB] = [subjectOf(a), subjectOf(b)];
  const [roleA, roleB] = [a.words.slice(holderA.length), b.words.slice(holderB.length)];
  const sameRole = roleA.length === roleB.length && commonStart(roleA, roleB) === roleA.length;
  // "The web cache" and "the job cache" are two things of one kind, not two holders of one role.
  const overlap = holderA.some(
    (word) => isMeaningful(word) && holderB.some((other) => other.text === word.text),
  );
  return sameRole && !overlap && differInSubject(a, b);
}

/** The same claim with another number, in any word order. */
function differInNumber(a: Clause, b: Clause): boolean {
  const [onlyA, onlyB] = [missingFrom(b, a.words), missingFrom(a, b.words)];
  const [numbersA, numbersB] = [onlyA.filter(isNumber), onlyB.filter(isNumber)];
  if (numbersA.length === 0 || numbersB.length === 0) return false;
  // In "server 1 has 4 cores" the first number is a name.
  const named = (one: Clause, numbers: Word[]): boolean => numbers.length > 1 && one.words[1] === numbers[0];
  if (named(a, numbersA) || named(b, numbersB)) return false;

  const [wordsA, wordsB] = [onlyA.length - numbersA.length, onlyB.length - numbersB.length];
  const shared = new Set(
    a.words.filter((word) => !isNumber(word) && b.meaning.has(word.text)).map(({ text }) => text),
  ).size;
  if (shared === 0 || shared < wordsA + wordsB) return false;
  // Where each has words of its own, those may be two subjects, unless both open alike.
  return (
    wordsA === 0 || wordsB === 0 || countMeaningful(a.words.slice(0, commonStart(a.words, b.words))) >= 2
  );
}

/** The same sentence with one stretch replaced, where that stretch is not its subject. */
function differInValue(a: Clause, b: Clause, ours: boolean): boolean {
  const start = commonStart(a.words, b.words);
  const before = a.words.slice(0, start);
  if (countMeaningful(before) === 0) return false;
  const end = commonStart(a.words.slice(start).toReversed(), b.words.slice(start).toReversed());
  const after = a.words.slice(a.words.length - end);
  const [valueA, valueB] = [
    a.words.slice(start, a.words.length - end),
    b.words.slice(start, b.words.length - end),
  ];
  if (!isReplacement(valueA, valueB, missingFrom(b, valueA).length, missingFrom(a, valueB).length))
    return false;

  const [lead, tail] = [countMeaningful(before) + (ours ? 1 : 0), countMeaningful(after)];
  if (before.some((word) => word.role === "link")) return true;
  if (after[0] === undefined) return lead >= 2;
  if (after[0].role === "glue") return lead + tail >= 2;
  return after[0].role !== "link" && lead >= 2 && lead >= tail;
}

/** Whether two stretches are two values. `ownA` counts the words of `a` that the other statement lacks. */
function isReplacement(a: readonly Word[], b: readonly Word[], ownA: number, ownB: number): boolean {
  // "On" is glue, except against "off".
  if (a.length === 1 && b.length === 1) return ownA + ownB > 0;
  if (ownA === 0 || ownB === 0 || Math.max(countMeaningful(a), countMeaningful(b)) > LONGEST_VALUE)
    return false;
  // "Written in Go" and "owned by Kim" say different things, and do not differ about one.
  const isPredicate = ([, second]: readonly Word[]): boolean => PREPOSITIONS.has(second?.text ?? "");
  // A word in the middle of both means two changes, as in "of X is 1" and "of Y is 2".
  const twoChanges = a.some((word) => word.role !== "glue" && b.some((other) => other.text === word.text));
  return !twoChanges && !isPredicate(a) && !isPredicate(b);
}

/** The same words with two of them exchanged, as in "tabs over spaces", or with "or" for "and". */
function differInOrder(a: Clause, b: Clause): boolean {
  if (a.words.length !== b.words.length) return false;
  const moved = a.words.flatMap((word, index) => (word.text === b.words[index]!.text ? [] : [index]));
  const [first = 0, second = 0] = moved;
  if (moved.length === 1) return [a, b].every(({ words }) => /^(?:and|or)$/.test(words[first]!.text));
  const between = a.words.slice(first + 1, second).map((word) => word.text);
  const symmetric = between.every((word) => word === "and" || word === "or" || word === "is");
  return moved.length === 2 && a.words[first]!.text === b.words[second]!.text && !symmetric;
}

function countMeaningful(words: readonly Word[]): number {
  return words.filter(isMeaningful).length;
}
