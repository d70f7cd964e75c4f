import { STOP_WORDS } from "../english.js";
import { PRIVATE, privateParts, withoutPrivate } from "./private.js";
import { comparable, comparableWords, WORD } from "./words.js";

// An answer may repeat, with no tag, the words that a prompt marked as private.

const SEVERAL = /\[private\](?:[ .,'@_-]{0,2}\[private\])+/g;
/** A number is known by its last digits, however it is grouped and whatever its prefix. */
const NUMBER = /\+?\d(?:[ \u00a0()./-]{0,2}\d){6,40}/g;
const LAST_DIGITS = 7;
/** The parts of a name such as "letterToAnna2". */
const PART = /\p{Lu}?\p{Ll}{3,}|\p{Lu}{4,}(?!\p{Ll})|\d{4,}/gu;
/** So many words may be written as one, as in a file's name. */
const MOST_JOINED = 4;

/** Those that it does not also say openly. */
export function privateWordsOf(prompt: string): string[] {
  const hidden = new Set(privateParts(prompt).flatMap(formsOf));
  if (hidden.size === 0) return [];
  const open = new Set(formsOf(withoutPrivate(prompt, " ")));
  return [...hidden].filter((word) => !open.has(word) && !STOP_WORDS.has(word));
}

export function withoutWords(answer: string, isPrivate: (word: string) => boolean): string {
  const holdsPrivate = (word: string): boolean =>
    [word, ...(word.match(PART) ?? [])].some((part) => isPrivate(comparable(part)));
  return answer
    .split(PRIVATE)
    .map((part) => part.replace(NUMBER, (number) => (endingsOf(number).some(isPrivate) ? PRIVATE : number)))
    .flatMap((part) => part.split(PRIVATE))
    .map((part) => part.replace(WORD, (word) => (holdsPrivate(word) ? PRIVATE : word)))
    .join(PRIVATE)
    .replace(SEVERAL, PRIVATE);
}

function formsOf(text: string): string[] {
  const words = comparableWords(text);
  const joined = words.length > 1 && words.length <= MOST_JOINED ? [words.join("")] : [];
  return [...words, ...joined, ...(text.match(NUMBER) ?? []).map((number) => endingsOf(number).at(-1)!)];
}

/** One for each group of digits, since another number may follow. */
function endingsOf(number: string): string[] {
  let digits = "";
  return number
    .match(/\d+/g)!
    .map((group) => (digits = (digits + group).slice(-LAST_DIGITS)))
    .filter((ending) => ending.length === LAST_DIGITS);
}
