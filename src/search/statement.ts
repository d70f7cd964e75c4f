import { withoutClitic, wordSet } from "../core/english.js";
import { termsOf } from "./analyze.js";
import { fold, isAscii, isUnspaced, memoised, tokensOf } from "./tokens.js";

/** A text reduced to what it says, for comparing with another. */
export interface Statement extends Clause {
  /** What it claims, without the reason given or the value it says was left behind. */
  readonly claim: Clause;
  /** It says that something has changed, as "now" and "switched" do. */
  readonly update: boolean;
  /** Its subject is "we", said or implied, which carries no meaning but is a subject all the same. */
  readonly ours: boolean;
  /** It says that something is "the" or "our" such-and-such, which only one thing can be. */
  readonly definite: boolean;
}

export interface Clause {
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
  a an the do does did please also just really very actually still longer i we our my it its this 的 了
`);
const UPDATES = wordSet(`
  now currently nowadays anymore instead switched moved changed migrated replaced renamed upgraded
  downgraded raised lowered increased decreased reduced bumped
`);
const REASONS = wordSet("because since due instead ; (");
const LINKS = wordSet("am is are was were be been 是 は ist est es é");
const GLUE = wordSet("of in on at to for from by with as and or that which who into via 在");
const NEGATIONS = wordSet(`
  not no never none cannot without neither nor avoid dont stop stopped rarely seldom
  不 没 沒 别 別 勿 не нет никогда nicht kein keine nie pas jamais nao nunca non
`);
const NUMBER_WORDS = [...wordSet("zero one two three four five six seven eight nine ten eleven twelve")];
/** Marks that change no claim. Others, such as "<" or "%", do. */
const PUNCTUATION = new Set("-!\"'(),.:;?[]_`*{}¡¿«»‐‒–—‘’“”„…、。〈〉《》「」『』【】・");

const NOT: Word = { text: "not", role: "glue" };
/** The "A" of "plan A" is a name. */
const NAME_A = { word: { text: "a", role: "content" }, update: false, reason: false } as const;

export function statementOf(text: string): Statement {
  const words: Word[] = [];
  let update = false;
  let claimEnd: number | undefined;
  const tokens = tokensOf(spelledOut(text));
  const pieces = isAscii(text)
    ? tokens
    : tokens.flatMap((token) => (isUnspaced(token) ? Array.from(token) : token));
  for (let index = 0; index < pieces.length; index++) {
    const read = pieces[index] === "A" && index > 0 ? NAME_A : readToken(pieces[index]!);
    update ||= read.update;
    if (read.reason && words.length >= 2) claimEnd ??= words.length;
    if (read.word) words.push(read.word);
  }
  const whole = clauseOf(words);
  const claimed = update ? withoutOldValue(words.slice(0, claimEnd)) : words.slice(0, claimEnd);
  return {
    words,
    meaning: whole.meaning,
    negations: whole.negations,
    claim: claimed.length === words.length ? whole : clauseOf(claimed),
    update,
    ours: /^\s*(?:[Ww]e|[Uu]se|[Pp]refer) /.test(text),
    definite: / is (?:now )?(?:the|our|my) /.test(text),
  };
}

/** Signs and spellings that cutting into tokens would lose. */
function spelledOut(text: string): string {
  const numbers = /\d/.test(text)
    ? text
        .replace(/(^|\s)-(?=\d)/g, "$1minus")
        .replace(/(\d),(?=\d{3}\b)/g, "$1")
        .replace(/(\s\d+)([a-zA-Z]{1,3})\b/g, "$1 $2")
    : text;
  const operators = numbers.replaceAll("!=", " not ==");
  return isAscii(text) ? operators : operators.replace(/ない|ません|なかった/g, " not ");
}

const readToken = memoised((token): { word?: Word; update: boolean; reason: boolean } => {
  const folded = withoutClitic(fold(token));
  return { word: wordOf(token, folded), update: UPDATES.has(folded), reason: REASONS.has(folded) };
});

function wordOf(token: string, folded: string): Word | undefined {
  if (FILLER.has(folded) || UPDATES.has(folded) || PUNCTUATION.has(folded)) return undefined;
  if (NEGATIONS.has(folded) || folded.endsWith("n't")) return NOT;
  if (LINKS.has(folded)) return { text: "is", role: "link" };
  if (GLUE.has(folded)) return { text: folded, role: "glue" };
  if (NUMBER_WORDS.includes(folded)) return { text: String(NUMBER_WORDS.indexOf(folded)), role: "number" };
  if (/\d/.test(folded)) return { text: folded, role: "number" };
  const terms = termsOf(token);
  return { text: (terms.find((term) => term.role === "whole") ?? terms[0])?.text ?? folded, role: "content" };
}

/** "Switched from Jest to Vitest" does not claim Jest. */
function withoutOldValue(words: Word[]): Word[] {
  const from = words.findIndex((word) => word.text === "from");
  const to = words.findIndex((word, index) => index > from && word.text === "to");
  return from >= 0 && to >= 0 ? words.toSpliced(from, to - from) : words;
}

function clauseOf(words: readonly Word[]): Clause {
  const meaning = new Set<string>();
  let negations = 0;
  for (const word of words) {
    if (word === NOT) negations += 1;
    else if (isMeaningful(word)) meaning.add(word.text);
  }
  return { words, meaning, negations };
}

export function isMeaningful(word: Word): boolean {
  return word.role === "content" || word.role === "number";
}

export function isNumber(word: Word): boolean {
  return word.role === "number";
}

/** The meaningful ones among `words` that `clause` does not have. */
export function missingFrom(clause: Clause, words: readonly Word[]): Word[] {
  return words.filter((word) => isMeaningful(word) && !clause.meaning.has(word.text));
}

export function sharedMeaning(a: Clause, b: Clause): number {
  let shared = 0;
  for (const word of a.meaning) if (b.meaning.has(word)) shared += 1;
  return shared;
}

export function commonStart(a: readonly Word[], b: readonly Word[]): number {
  let length = 0;
  while (length < a.length && a[length]!.text === b[length]?.text) length++;
  return length;
}
