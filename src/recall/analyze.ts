import type { Searchable } from "../core/records.js";
import { STOP_WORDS, stemOf, withoutClitic } from "./english.js";
import type { IndexedWords } from "./search-index.js";
import { fold, isAscii, isUnspaced, tokensOf } from "./tokens.js";

// Stored text and queries go through this one analysis. Changing what it gives changes the index:
// raise RULES_VERSION with it.

export interface Term {
  readonly text: string;
  /** How it was written, folded. */
  readonly word: string;
  /**
   * `word`: a word, a part of an identifier, or two neighbouring characters of an unspaced script.
   * `whole`: an identifier in one piece. `character`: one Han character.
   * `minor`: a stop word or a punctuation mark, searched only when a query has nothing else.
   */
  readonly role: "word" | "whole" | "character" | "minor";
}

const LONGEST_TERM = 80;
const HEADING_COUNT = 2;
const CACHE_SIZE = 20_000;
const cache = new Map<string, readonly Term[]>();

export function analyze(text: string): Term[] {
  const terms: Term[] = [];
  for (const token of tokensOf(text)) for (const term of termsOf(token)) terms.push(term);
  return terms;
}

export function indexWords({ body, headings, tags, people }: Searchable["content"]): IndexedWords {
  const terms = new Map<string, number>();
  let length = 0;
  const add = (text: string, count: number): void => {
    for (const term of analyze(text)) {
      terms.set(term.text, (terms.get(term.text) ?? 0) + count);
      if (term.role === "word") length += 1;
    }
  };
  for (const text of body) add(text, 1);
  for (const text of [...headings, ...tags]) add(text, HEADING_COUNT);
  for (const tag of tags) terms.set(tagTerm(tag), 1);
  for (const person of people) {
    // A speaker whose name also starts the text is not mentioned twice.
    for (const term of analyze(person)) if (!terms.has(term.text)) terms.set(term.text, 1);
    for (const term of personTerms(person)) terms.set(term, 1);
  }
  return { terms, length: Math.max(length, 1) };
}

/** What the tag filter looks for: the whole tag, in any case. */
export function tagTerm(tag: string): string {
  return `#${JSON.stringify(fold(tag))}`;
}

/** What the person filter looks for. A first name alone finds the full name. */
export function personTerms(name: string): string[] {
  const terms = analyze(name);
  const words = terms.filter((term) => term.role === "word");
  return (words.length > 0 ? words : terms).map(personTerm);
}

export function personTerm(term: Term): string {
  return `@${term.word}`;
}

export function termsOf(token: string): readonly Term[] {
  let terms = cache.get(token);
  if (terms) return terms;
  terms = isUnspaced(token) ? unspacedTerms(token) : spacedTerms(token);
  if (token.length <= LONGEST_TERM) {
    if (cache.size >= CACHE_SIZE) cache.clear();
    cache.set(token, terms);
  }
  return terms;
}

/** Without a dictionary, overlapping pairs stand in for words. A Han character is often a word alone. */
function unspacedTerms(run: string): Term[] {
  const characters = Array.from(run);
  if (characters.length === 1) return [{ text: run, word: run, role: "word" }];
  const terms: Term[] = [];
  for (const [index, character] of characters.entries()) {
    const pair = character + (characters[index + 1] ?? "");
    if (pair !== character) terms.push({ text: pair, word: pair, role: "word" });
    if (character >= "\u3400") terms.push({ text: character, word: character, role: "character" });
  }
  return terms;
}

function spacedTerms(token: string): Term[] {
  const ascii = isAscii(token);
  if (ascii ? /^[^a-z0-9]$/i.test(token) : /^[\p{P}\p{S}]$/u.test(token)) {
    return [{ text: token, word: token, role: !ascii && /\p{So}/u.test(token) ? "word" : "minor" }];
  }
  const folded = withoutClitic(fold(token));
  if (STOP_WORDS.has(folded)) return [wordTerm(folded)];

  const parts = token
    .replace(ascii ? ASCII_HUMPS : ANY_HUMPS, "-")
    .split(/[-_./:@\\]+/)
    .flatMap((part) => withoutClitic(fold(part)).split("'"))
    .filter(Boolean);
  if (parts.length <= 1) return parts.map(wordTerm);
  // "src/db/userPool.ts" is also found as "userPool.ts" and as "userPool".
  const pieces = [folded, ...folded.split(/[/\\:@]+/), ...folded.split(/[/\\:@.]+/)];
  const wholes = [...new Set(pieces)].filter((piece) => piece && !parts.includes(piece));
  return [...parts.map(wordTerm), ...wholes.map(wholeTerm)];
}

// Where camelCase starts a new word. "APIs" is one word, "APIServer" two.
const ASCII_HUMPS = /(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;
const ANY_HUMPS = /(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/gu;

function wordTerm(word: string): Term {
  if (STOP_WORDS.has(word)) return { text: word, word, role: "minor" };
  return { text: spelling(word), word, role: "word" };
}

/** `user_id`, `user-id` and `userId` are one term. Marks between digits stay: 2.71 is not 27.1. */
function wholeTerm(word: string): Term {
  return { text: spelling(word.replace(/(?<!\d)[-_./:@\\']+|[-_./:@\\']+(?!\d)/g, "")), word, role: "whole" };
}

function spelling(word: string): string {
  const bounded = word.length > LONGEST_TERM ? word.slice(0, LONGEST_TERM).toWellFormed() : word;
  return stemOf(bounded.replace(/^v(?=\d)/, ""));
}
