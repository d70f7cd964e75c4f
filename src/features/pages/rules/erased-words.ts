import { digest } from "../../../core/digest.js";
import { comparableWords } from "../../../core/secrets/words.js";
import type { Erased, LineHashes } from "./page.js";

// A purged line may have been edited in another checkout. It is then known by its pairs of words, or,
// where it is too short for that or holds something like a key, by a phrase.

/** One pair says little, so few bits of it do. A phrase decides alone. */
const ODDS = { pairs: 256, phrases: 16_384 };
const MOST_MARKS = 50_000;
/** In words. */
const SHORT_LINE = 3;
const PAIRS_IN_A_ROW = 3;
const KEY_LIKE = /^(?=.*\d)(?=.*[a-z]).{8}/;
const LIST_MARK = /^(?:[-*+>]\s+|\d+[.)]\s+|\[[ xX]\]\s+)+/;

/** `open` lines are no secret. */
export function erasedWordsOf(
  record: string,
  lines: readonly string[],
  open: readonly string[],
): Pick<Erased, "pairs" | "phrases"> {
  const known = termsOf(open);
  const marked = (terms: string[], odds: number): LineHashes =>
    marksOf(record, [...new Set(terms)].filter((term) => !known.has(term)).slice(-MOST_MARKS), odds);
  // A heading is too common a phrase to know a line by.
  const phrases = lines
    .filter((line) => !line.startsWith("#"))
    .map(wordsOfLine)
    .flatMap((words) => [
      ...(words.length <= SHORT_LINE ? [words.join(" ")] : []),
      ...words.filter((word) => KEY_LIKE.test(word)),
    ]);
  const pairs = lines.flatMap((line) => runsOf(wordsOfLine(line), 2));
  return { pairs: marked(pairs, ODDS.pairs), phrases: marked(phrases, ODDS.phrases) };
}

/** Tells whether a line holds the words of an erased one, beyond those that the `open` lines have too. */
export function holdsErasedWords(
  record: string,
  { pairs, phrases }: Erased,
  open: readonly string[],
): (line: string, next: string) => boolean {
  if (!pairs || !phrases) return () => false;
  const [known, isPair, isPhrase] = [termsOf(open), isMarked(record, pairs), isMarked(record, phrases)];
  const hitsIn = (words: string[]): boolean[] =>
    runsOf(words, 2).map((pair) => !known.has(pair) && isPair(pair));
  return (line, next) => {
    const words = wordsOfLine(line);
    const hits = hitsIn(words);
    const count = hits.filter(Boolean).length;
    if (count >= 2 && count * 2 >= hits.length) return true;
    // The paragraph may have been wrapped anew.
    const onward = hitsIn([...words.slice(-1), ...wordsOfLine(next).slice(0, PAIRS_IN_A_ROW - 1)]);
    let inARow = 0;
    if ([...hits, ...onward].some((hit) => (inARow = hit ? inARow + 1 : 0) >= PAIRS_IN_A_ROW)) return true;
    // Plain words must be a third of the line, or any sentence that uses them would count.
    return shortRunsOf(words)
      .filter((run) => /\d/.test(run) || run.split(" ").length * 3 >= words.length)
      .some((run) => !known.has(run) && isPhrase(run));
  };
}

/** One in `odds` other texts is taken for one of these. */
export function marksOf(record: string, texts: readonly string[], odds: number): LineHashes {
  const range = Math.max(1, texts.length) * odds;
  return { range, marks: texts.map((text) => markOf(record, text, range)).toSorted((a, b) => a - b) };
}

export function isMarked(record: string, { range, marks }: LineHashes): (text: string) => boolean {
  const all = new Set(marks);
  return (text) => all.has(markOf(record, text, range));
}

function markOf(record: string, text: string, range: number): number {
  return Number.parseInt(digest([record, text]).slice(0, 12), 16) % range;
}

function wordsOfLine(line: string): string[] {
  return comparableWords(line.replace(LIST_MARK, ""));
}

function termsOf(lines: readonly string[]): Set<string> {
  return new Set(lines.flatMap((line) => shortRunsOf(wordsOfLine(line))));
}

function shortRunsOf(words: readonly string[]): string[] {
  return Array.from({ length: SHORT_LINE }, (_, less) => runsOf(words, less + 1)).flat();
}

function runsOf(words: readonly string[], length: number): string[] {
  return words.slice(length - 1).map((_, first) => words.slice(first, first + length).join(" "));
}
