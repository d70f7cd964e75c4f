import { termsOf } from "./analyze.js";
import { withoutClitic, wordSet } from "./english.js";
import { fold, isAscii, isUnspaced, memoised, tokensOf } from "./tokens.js";

/** A text reduced to what it claims, for comparing with another. */
export interface Statement {
  readonly words: readonly Word[];
  /** The words that carry meaning, numbers included. */
  readonly meaning: ReadonlySet<string>;
  readonly negations: number;
  /** It starts with "we", which is a subject though it carries no meaning. */
  readonly ours: boolean;
  /** It says that something is "the" or "our" such-and-such, which only one thing can be. */
  readonly definite: boolean;
}

export interface Word {
  readonly text: string;
  /** `link` ends a subject, as "is" does. `glue` only joins phrases. */
  readonly role: "content" | "number" | "link" | "glue";
}

// Unlike a search, a comparison needs "off", "before" and "only": they are what two claims differ by.
const FILLER = wordSet(`
  a an the do does did please also just really very now currently actually still anymore instead
  i we our my it its this 的 了
`);
const LINKS = wordSet("am is are was were be been 是 は ist est es é");
const GLUE = wordSet("of in on at to for from by with as and or that which who into via 在");
const NEGATIONS = wordSet(`
  not no never none cannot without neither nor avoid dont
  不 没 沒 别 別 勿 не нет никогда nicht kein keine nie pas jamais nao nunca non
`);
const JAPANESE_NEGATION = /ない|ません|なかった/g;
const NUMBER_WORDS = wordSet(
  "zero one two three four five six seven eight nine ten eleven twelve once twice",
);
const DEFINITE = /\bis (?:now )?(?:the|our|my) /;
/** Marks that change no claim. Others, such as "<" or "%", do. */
const PUNCTUATION = new Set("-!\"'(),.:;?[]_`*{}¡¿«»‐‒–—‘’“”„…、。〈〉《》「」『』【】・");

export function statementOf(text: string): Statement {
  const words: Word[] = [];
  const meaning = new Set<string>();
  let negations = 0;
  // A minus sign is part of its number.
  const signed = text.includes("-") ? text.replace(/(^|\s)-(?=\d)/g, "$1minus") : text;
  for (const token of tokensOf(isAscii(text) ? signed : signed.replace(JAPANESE_NEGATION, " not "))) {
    for (const piece of isUnspaced(token) ? token : [token]) {
      const word = wordOf(piece);
      if (word === "negation") negations += 1;
      if (typeof word === "string") continue;
      words.push(word);
      if (isMeaningful(word)) meaning.add(word.text);
    }
  }
  return { words, meaning, negations, ours: /^\s*we\b/i.test(text), definite: DEFINITE.test(text) };
}

const wordOf = memoised((token): Word | "negation" | "filler" => {
  const word = withoutClitic(fold(token));
  if (FILLER.has(word) || PUNCTUATION.has(word)) return "filler";
  if (NEGATIONS.has(word) || word.endsWith("n't")) return "negation";
  if (LINKS.has(word)) return { text: "is", role: "link" };
  if (GLUE.has(word)) return { text: word, role: "glue" };
  if (/\d/.test(word) || NUMBER_WORDS.has(word)) return { text: word, role: "number" };
  const terms = termsOf(token);
  return { text: (terms.find((term) => term.role === "whole") ?? terms[0])?.text ?? word, role: "content" };
});

export function isMeaningful(word: Word): boolean {
  return word.role === "content" || word.role === "number";
}
