// What ranking knows of a text besides its words, packed in one byte.

const ASKING = 15;
const DATED = 16;

const MONTHS =
  "january|february|march|april|(?:in|of) may|may \\d|june|july|august|september|october|november|december";
const SPEAKS_OF_TIME = new RegExp(
  `\\b(?:yesterday|to(?:day|night|morrow)|ago|since|recently|${MONTHS}|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\\d\\d|(?:last|next|this|past) (?:night|morning|week|weekend|month|year|spring|summer|autumn|fall|winter))\\b`,
  "i",
);
const SENTENCE_END = /[.!?](?=\s|$)|[\n。！？]/g;

export function traitsOf(text: string): number {
  let [asked, start] = [0, 0];
  if (text.includes("?") || text.includes("？")) {
    for (const { 0: mark, index } of text.matchAll(SENTENCE_END)) {
      if (mark === "?" || mark === "？") asked += index + 1 - start;
      start = index + 1;
    }
  }
  return Math.round((ASKING * asked) / (text.length || 1)) | (SPEAKS_OF_TIME.test(text) ? DATED : 0);
}

/** How much of the text is questions, from 0 to 1. */
export function asking(traits: number): number {
  return (traits & ASKING) / ASKING;
}

export function isDated(traits: number): boolean {
  return (traits & DATED) !== 0;
}

export function asksWhen(query: string): boolean {
  return /^\W*(?:(?:since )?when|how long|(?:(?:in|on) )?wh(?:at|ich) (?:year|month|day|date))\b/i.test(
    query,
  );
}
