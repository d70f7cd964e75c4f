// Controls, and the marks that reorder or hide text on screen.
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;
const JOINS_PREVIOUS = /^[\p{M}\p{Emoji_Modifier}\u200d]/u;
/** The two half-width sound marks are letters that NFKC turns into marks. */
const RUN_OF_MARKS = /[\p{M}\uff9e\uff9f]{30}(?=[\p{M}\uff9e\uff9f])/gu;
const LONGEST_CHARACTER = 32;

/** Stored text made safe for a terminal. Each control shows as U+FFFD, so nothing vanishes unseen. */
export function printable(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, "\n").replace(UNPRINTABLE, "\ufffd");
}

/** Stored text on a single line, where it cannot pose as a heading, a fence or another entry. */
export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

/**
 * Normalising sorts each run of combining marks, in time that grows with the square of its length. So a
 * run is first cut after every 30, as Unicode's stream-safe format does. No language has a longer one.
 */
export function normalized(text: string, form: "NFC" | "NFD" | "NFKC" = "NFC"): string {
  const mayHaveRun = /[^\0-\u02ff]{31}/.test(text);
  return (mayHaveRun ? text.replace(RUN_OF_MARKS, "$&\u034f") : text).normalize(form);
}

/** The nearest place at or before `index` where a cut leaves every character whole. */
export function boundaryBefore(text: string, index: number): number {
  let cut = Math.min(index, text.length);
  while (cut > 0 && cut < text.length) {
    const inPair = (text.codePointAt(cut - 1) ?? 0) > 0xffff;
    const joined = text[cut - 1] === "\u200d" || JOINS_PREVIOUS.test(text.slice(cut, cut + 2));
    if (!inPair && (!joined || index - cut >= LONGEST_CHARACTER)) break;
    cut -= 1;
  }
  return cut;
}

/** At most `length` UTF-16 units, ending in an ellipsis where something was cut. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, boundaryBefore(text, length - 1)).trimEnd()}…`;
}

/** A user's value, as an error message quotes it. */
export function quote(value: string): string {
  return `"${clip(oneLine(value), 80)}"`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
