import { type PrivateSpan, replaceSpans } from "./private.js";
import { isSecret } from "./values.js";
import { comparable, comparableWords, WORD } from "./words.js";

// A secret that was announced once may be repeated with nothing before it. It is known again by its words in a row.

/** A secret of more words is known in pieces. */
const MOST_WORDS = 8;
const SHORTEST = 4;

/** The phrases by which the secrets at `spans` are known. A plain word that the text also says openly is none. */
export function phrasesAt(text: string, spans: readonly PrivateSpan[]): string[] {
  if (spans.length === 0) return [];
  const open = new Set(comparableWords(replaceSpans(text, spans, " ")));
  return spans.flatMap(([start, end]) => {
    const value = text.slice(start, end);
    const words = comparableWords(value);
    if (!isSecret(value.slice(0, 200), "key") && words.every((word) => open.has(word))) return [];
    const phrases = [];
    for (let at = 0; at < words.length; at += MOST_WORDS)
      phrases.push(words.slice(at, at + MOST_WORDS).join(" "));
    return phrases.filter((phrase) => phrase.length >= SHORTEST);
  });
}

/** Where the known phrases stand, apart from the spans in `found`. */
export function repeatsIn(
  text: string,
  found: readonly PrivateSpan[],
  isKnown: (phrase: string) => boolean,
): PrivateSpan[] {
  const starts = [0, ...found.map(([, end]) => end)];
  return starts.flatMap((start, gap) => {
    const matches = [...text.slice(start, found[gap]?.[0]).matchAll(WORD)];
    const words = matches.map(([word]) => comparable(word));
    const spans: PrivateSpan[] = [];
    for (let first = 0; first < words.length; first += 1) {
      const last = lastWordOfPhrase(words, first, isKnown);
      if (last === undefined) continue;
      spans.push([start + matches[first]!.index, start + matches[last]!.index + matches[last]![0].length]);
      first = last;
    }
    return spans;
  });
}

function lastWordOfPhrase(
  words: readonly string[],
  first: number,
  isKnown: (phrase: string) => boolean,
): number | undefined {
  let [phrase, last] = ["", undefined as number | undefined];
  for (let at = first; at < Math.min(words.length, first + MOST_WORDS); at += 1) {
    phrase += at === first ? words[at] : ` ${words[at]}`;
    if (phrase.length >= SHORTEST && isKnown(phrase)) last = at;
  }
  return last;
}
