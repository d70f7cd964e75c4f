// Cuts text into tokens: words with the marks that join identifiers, runs of a script that is
// written without spaces, and single symbols. Intl.Segmenter is not used because its answers change
// with the ICU version, and an index must read the same under every Node.

import { normalized } from "../core/text.js";

// Thai and Lao, Myanmar, Khmer, kana, Han and Hangul (whose particles join their word).
const UNSPACED =
  "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3005\\u3041-\\u30fa\\u30fc-\\u30ff\\u3400-\\u4dbf\\u4e00-\\u9fff\\uac00-\\ud7af\\u{20000}-\\u{323af}";
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");

function tokenPattern(letter: string): string {
  return `${letter}+(?:[\\-_.\\/:@'’\\\\]{1,3}${letter}+)*(?:\\+\\+|#(?!${letter}))?`;
}

// Most text is ASCII, and needs neither Unicode's classes nor the time it takes to compile them.
const NOT_ASCII = /[^\0-\x7f]/;
const ASCII_TOKEN = new RegExp(`${tokenPattern("[A-Za-z0-9]")}|[!-~]`, "g");
let anyToken: RegExp | undefined;

export function isAscii(text: string): boolean {
  return !NOT_ASCII.test(text);
}

export function isUnspaced(token: string): boolean {
  return token.charCodeAt(0) > 0x7f && STARTS_UNSPACED.test(token);
}

export function tokensOf(text: string): string[] {
  if (isAscii(text)) return text.match(ASCII_TOKEN) ?? [];
  const letter = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}\\ufe00-\\ufe0f]]`;
  anyToken ??= new RegExp(`[${UNSPACED}]+|${tokenPattern(letter)}|[\\p{P}\\p{S}]`, "gv");
  return normalized(text.replace(/[\u00ad\u2122]/g, ""), "NFKC").match(anyToken) ?? [];
}

// Accents of Latin, Greek and Cyrillic, and the optional vowel signs of Hebrew and Arabic.
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u0640|\u0670/g;
const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  "’": "'",
};

/** Lower case, without accents. */
export function fold(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  const plain = normalized(text.toLowerCase(), "NFD")
    .replace(OPTIONAL_MARKS, "")
    .replace(/[ßæœøłđıς’]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
  return normalized(plain);
}

const MOST_MEMOISED = 50_000;
const LONGEST_MEMOISED = 80;
const SHORTEST_VIEW = 13;

/** Remembers what `compute` gave for recent tokens. A few thousand make up most of any text. */
export function memoised<Result>(compute: (token: string) => Result): (token: string) => Result {
  const known = new Map<string, Result>();
  return (token) => {
    let result = known.get(token);
    if (result !== undefined) return result;
    if (token.length > LONGEST_MEMOISED) return compute(token);
    // V8 keeps a longer token as a view of its whole text, which would then stay in memory with it.
    const own = token.length < SHORTEST_VIEW ? token : Buffer.from(token).toString();
    if (known.size >= MOST_MEMOISED) known.clear();
    result = compute(own);
    known.set(own, result);
    return result;
  };
}
