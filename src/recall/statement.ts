import { termsOf } from "./analyze.js";
import { withoutClitic, wordSet } from "./english.js";
import { fold, isUnspaced, tokensOf } from "./tokens.js";

/** A text reduced to what it claims, for comparing with another. */
export interface Statement {
  readonly words: readonly Word[];
  /** The words that carry meaning, numbers included. */
  readonly meaning: ReadonlySet<string>;
  readonly negations: number;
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
const PUNCTUATION = /^(?:[-!"'(),.:;?[\]_`*{}]|[\u00a1\u00ab\u00bb\u00bf\u2010-\u2027\u3001-\u301f\u30fb])$/;

export function statementOf(text: string): Statement {
  const words: Word[] = [];
  let negations = 0;
  // A minus sign is part of its number.
  const prepared = text.replace(/(?<!\S)-(?=\d)/g, "minus").replace(JAPANESE_NEGATION, " not ");
  for (const token of tokensOf(prepared)) {
    for (const piece of isUnspaced(token) ? token : [token]) {
      const word = withoutClitic(fold(piece));
      if (NEGATIONS.has(word) || word.endsWith("n't")) negations += 1;
      else if (LINKS.has(word)) words.push({ text: "is", role: "link" });
      else if (GLUE.has(word)) words.push({ text: word, role: "glue" });
      else if (/\d/.test(word) || NUMBER_WORDS.has(word)) words.push({ text: word, role: "number" });
      else if (!FILLER.has(word) && !PUNCTUATION.test(word))
        words.push({ text: identityOf(piece), role: "content" });
    }
  }
  return { words, meaning: new Set(words.filter(isMeaningful).map((word) => word.text)), negations };
}

export function isMeaningful(word: Word): boolean {
  return word.role === "content" || word.role === "number";
}

function identityOf(token: string): string {
  const terms = termsOf(token);
  return (terms.find((term) => term.role === "whole") ?? terms[0])?.text ?? token;
}
