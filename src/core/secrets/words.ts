/** Scripts that put no space between words, or join endings to names, are taken by the character. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
export const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}]){1,100}`, "gu");

export function comparableWords(text: string): string[] {
  return (text.match(WORD) ?? []).map(comparable);
}

export function comparable(word: string): string {
  return word.normalize("NFKC").toLowerCase();
}
