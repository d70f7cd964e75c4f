import { isMeaningful, type Statement, type Word } from "./statement.js";

export type Relation = "duplicate" | "conflict" | "related";

/** The most meaningful words that a value may have. More is another claim, not another value. */
const LONGEST_VALUE = 8;

/**
 * How two statements stand to each other, going by their words alone. It only ever advises: a
 * conflict is a suspicion to show, and no verdict drops or retires anything.
 */
export function compare(a: Statement, b: Statement): Relation | undefined {
  let shared = 0;
  for (const word of a.meaning) if (b.meaning.has(word)) shared += 1;
  if (shared === 0) return undefined;
  const smaller = Math.min(a.meaning.size, b.meaning.size);
  const likeness = shared / (a.meaning.size + b.meaning.size - shared);
  const oneHoldsTheOther = shared === smaller;

  const disagree =
    a.negations === b.negations
      ? (likeness >= 0.2 && differInNumber(a, b)) || differInValue(a, b)
      : likeness >= (oneHoldsTheOther ? 0.6 : 0.8);
  if (a.negations === b.negations && differInHolder(a, b)) return "conflict";
  if (disagree) return hasOwnSubject(a, b) && hasOwnSubject(b, a) ? "related" : "conflict";
  if (a.negations === b.negations && oneHoldsTheOther && likeness >= 0.75 && sameNumbers(a, b)) {
    return swapsRoles(a, b) ? "conflict" : "duplicate";
  }
  return likeness >= 0.2 || (shared >= 3 && shared >= smaller / 2) ? "related" : undefined;
}

/** It says "X is ...", and X has a word that the other statement lacks. */
function hasOwnSubject(one: Statement, other: Statement): boolean {
  const link = linkIn(one);
  return link > 0 && missingFrom(other, one.words.slice(0, link)).length > 0;
}

/** "Postgres is our database" and "MySQL is our database". */
function differInHolder(a: Statement, b: Statement): boolean {
  if (!a.definite || !b.definite || !hasOwnSubject(a, b) || !hasOwnSubject(b, a)) return false;
  const [roleA, roleB] = [a.words.slice(linkIn(a)), b.words.slice(linkIn(b))];
  const alike = roleA.length === roleB.length && commonStart(roleA, roleB) === roleA.length;
  // In "the web cache is the default" and "the job cache is the default", the subjects only overlap.
  return alike && missingFrom(b, a.words).length === countMeaningful(a.words.slice(0, linkIn(a)));
}

function linkIn({ words }: Statement): number {
  return words.findIndex((word) => word.role === "link");
}

/** The same claim with another number, in any word order. */
function differInNumber(a: Statement, b: Statement): boolean {
  const [onlyA, onlyB] = [missingFrom(b, a.words), missingFrom(a, b.words)];
  const [numbersA, numbersB] = [onlyA.filter(isNumber), onlyB.filter(isNumber)];
  if (numbersA.length === 0 || numbersB.length === 0) return false;
  // In "server 1 has 4 cores" the first number is a name.
  const named = (one: Statement, numbers: Word[]): boolean =>
    numbers.length > 1 && one.words[1] === numbers[0];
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
function differInValue(a: Statement, b: Statement): boolean {
  const start = commonStart(a.words, b.words);
  if (start === 0) return false;
  const end = commonStart(a.words.slice(start).toReversed(), b.words.slice(start).toReversed());
  const [before, after] = [a.words.slice(0, start), a.words.slice(a.words.length - end)];
  const [valueA, valueB] = [
    a.words.slice(start, a.words.length - end),
    b.words.slice(start, b.words.length - end),
  ];

  if (valueA.length === 0 || valueB.length === 0) return false;
  const [ownA, ownB] = [missingFrom(b, valueA).length, missingFrom(a, valueB).length];
  // "On" is glue, except as the last word or against "off".
  const replaced = (ownA > 0 && ownB > 0) || (ownA + ownB === 1 && valueA.length + valueB.length === 2);
  if (!replaced || Math.max(countMeaningful(valueA), countMeaningful(valueB)) > LONGEST_VALUE) return false;
  // A word in the middle of both stretches means two changes, as in "of X is 1" and "of Y is 2".
  const inBoth = valueA.filter(
    (word) => word.role !== "glue" && valueB.some((other) => other.text === word.text),
  );
  if (inBoth.length > 0) return false;

  const [lead, tail] = [countMeaningful(before) + (a.ours && b.ours ? 1 : 0), countMeaningful(after)];
  if (countMeaningful(before) === 0) return false;
  if (before.some((word) => word.role === "link")) return true;
  if (after[0] === undefined) return lead >= 2;
  if (after[0].role === "glue") return lead + tail >= 2;
  return after[0].role !== "link" && lead >= 2 && lead >= tail;
}

/** "Prefer tabs to spaces" and "prefer spaces to tabs" have the same words. */
function swapsRoles(a: Statement, b: Statement): boolean {
  if (a.words.length !== b.words.length) return false;
  const moved = a.words.flatMap((word, index) => (word.text === b.words[index]!.text ? [] : [index]));
  const [first = 0, second = 0] = moved;
  const between = a.words.slice(first + 1, second).map((word) => word.text);
  const symmetric = between.every((word) => word === "and" || word === "or" || word === "is");
  return moved.length === 2 && a.words[first]!.text === b.words[second]!.text && !symmetric;
}

function sameNumbers(a: Statement, b: Statement): boolean {
  return !missingFrom(a, b.words).some(isNumber) && !missingFrom(b, a.words).some(isNumber);
}

/** The meaningful ones among `words` that `statement` does not have. */
export function missingFrom(statement: Statement, words: readonly Word[]): Word[] {
  return words.filter((word) => isMeaningful(word) && !statement.meaning.has(word.text));
}

function commonStart(a: readonly Word[], b: readonly Word[]): number {
  let length = 0;
  while (length < a.length && a[length]!.text === b[length]?.text) length++;
  return length;
}

function countMeaningful(words: readonly Word[]): number {
  return words.filter(isMeaningful).length;
}

function isNumber(word: Word): boolean {
  return word.role === "number";
}
