import { STOP_WORDS, stemOf, withoutClitic } from "../core/english.js";
import type { Searchable } from "../core/records.js";
import type { IndexedWords } from "./search-index.js";
import type { Term } from "./term.js";
import { fold, isAscii, isUnspaced, memoised, tokensOf } from "./tokens.js";
import { traitsOf } from "./traits.js";
import { unspacedTerms } from "./unspaced.js";

// Stored text and queries go through this one analysis. Changing what it gives changes the index:
// raise RULES_VERSION with it.

export const [PERSON_MARK, LINK_MARK] = ["@", "~"];
const LONGEST_TERM = 80;
const HEADING_COUNT = 2;

export function analyze(text: string): Term[] {
  const terms: Term[] = [];
  for (const token of tokensOf(text)) for (const term of termsOf(token)) terms.push(term);
  return terms;
}

export function indexWords({
  body,
  headings,
  tags,
  people,
  files = [],
  links = [],
}: Searchable["content"]): IndexedWords {
  const terms = new Map<string, number>();
  let length = 0;
  const add = (text: string, count: number): void => {
    for (const token of tokensOf(text)) {
      for (const term of termsOf(token)) {
        terms.set(term.text, (terms.get(term.text) ?? 0) + count);
        if (term.role === "word") length += 1;
      }
    }
  };
  for (const text of body) add(text, 1);
  for (const text of [...headings, ...tags]) add(text, HEADING_COUNT);
  for (const tag of tags) terms.set(tagTerm(tag), 1);
  for (const path of files) terms.set(fileTerm(path), 1);
  for (const id of links) terms.set(linkTerm(id), 1);
  for (const person of people) {
    // A speaker whose name also starts the text is not mentioned twice.
    for (const term of analyze(person)) if (!terms.has(term.text)) terms.set(term.text, 1);
    for (const term of personTerms(person)) terms.set(term, 1);
  }
  return { terms, length: Math.max(length, 1), traits: traitsOf(body[0] ?? "") };
}

/** What the tag filter looks for: the whole tag, in any case. */
export function tagTerm(tag: string): string {
  return `#${JSON.stringify(fold(tag))}`;
}

export function fileTerm(path: string): string {
  return `/${JSON.stringify(path.normalize("NFC"))}`;
}

export function linkTerm(id: string): string {
  return LINK_MARK + JSON.stringify(id);
}

/** What the person filter looks for. A first name alone finds the full name. */
export function personTerms(name: string): string[] {
  const terms = analyze(name);
  const words = terms.filter((term) => term.role === "word");
  return (words.length > 0 ? words : terms).map(personTerm);
}

export function personTerm(term: Term): string {
  return PERSON_MARK + term.word;
}

export const termsOf = memoised((token): readonly Term[] =>
  isUnspaced(token) ? unspacedTerms(token) : spacedTerms(token),
);

function spacedTerms(token: string): Term[] {
  if (PLAIN_WORD.test(token)) return [wordTerm(token.toLowerCase())];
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
  const plain = new Set(parts);
  const wholes = [...new Set(pieces)].filter((piece) => piece && !plain.has(piece));
  return [...parts.map(partTerm), ...wholes.map(wholeTerm)];
}

const PLAIN_WORD = /^[A-Za-z0-9][a-z0-9]*$/;

// Where camelCase starts a new word. "APIs" is one word, "APIServer" two.
const ASCII_HUMPS = /(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;
const ANY_HUMPS = /(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/gu;

function wordTerm(word: string): Term {
  if (STOP_WORDS.has(word)) return { text: word, word, role: "minor" };
  return { text: spelling(word), word, role: "word" };
}

/** The "1" of 127.0.0.1 and the "b" of a/b.ts say little alone. */
function partTerm(word: string): Term {
  const term = wordTerm(word);
  return term.role === "word" && /^(?:\d\d?|[a-z])$/.test(term.text) ? { ...term, role: "fragment" } : term;
}

/** `user_id`, `user-id` and `userId` are one term. Marks between digits stay: 2.71 is not 27.1. */
function wholeTerm(word: string): Term {
  return { text: spelling(word.replace(/(?<!\d)[-_./:@\\']+|[-_./:@\\']+(?!\d)/g, "")), word, role: "whole" };
}

function spelling(word: string): string {
  const bounded = word.length > LONGEST_TERM ? word.slice(0, LONGEST_TERM).toWellFormed() : word;
  return stemOf(bounded.replace(/^v(?=\d)/, ""));
}
