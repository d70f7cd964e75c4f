import { STOP_WORDS } from "../../search/english.js";
import { PRIVATE, privateParts, withoutPrivate } from "./private.js";

// An answer may repeat, with no tag, the words that a prompt marked as private.

/** Scripts that put no space between words, or join endings to names, are taken by the character. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}]){1,100}`, "gu");
const SEVERAL = /\[private\](?:[ .,'@_-]{0,2}\[private\])+/g;

/** Those that it does not also say openly. */
export function privateWordsOf(prompt: string): string[] {
  const hidden = new Set(privateParts(prompt).flatMap(wordsOf));
  if (hidden.size === 0) return [];
  const open = new Set(wordsOf(withoutPrivate(prompt, " ")));
  return [...hidden].filter((word) => !open.has(word) && !STOP_WORDS.has(word));
}

export function withoutWords(answer: string, isPrivate: (word: string) => boolean): string {
  return answer
    .split(PRIVATE)
    .map((part) => part.replace(WORD, (word) => (isPrivate(comparable(word)) ? PRIVATE : word)))
    .join(PRIVATE)
    .replace(SEVERAL, PRIVATE);
}

function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map(comparable);
}

function comparable(word: string): string {
  return word.normalize("NFKC").toLowerCase();
}
