import type { PrivateSpan } from "./private.js";
import { isSecret, rankOfName } from "./values.js";

// A value that looks random, a few words after a credential's name: in a sentence, or among a command's arguments.

const VALUE = /(?<=[\s=]["'`“‘(*]{0,2})[\w+/][\w+/.~-]{10,}[\w+/]={0,2}/g;
const LOOKED_BACK = { characters: 160, words: 8 };
const JUDGED = 200;
const CLAUSE_ENDS = /[.!?;]\s|(?<![:\\]\r?)\n|&&|\|/;
const JOINS = /^(?:is|was|now|to|as|value)$/i;
const ANNOUNCES_ID =
  /(?:\b|_)(?:ids?|commit|sha\d*|hash|digest|checksum|fingerprint|branch|request|session|trace)$/i;
const ULID = /^[0-7][0-9A-HJKMNP-TV-Z]{25}$/;
/** As in `req_…` or `cus_…`. */
const PREFIXED_ID = /^[a-z]{2,8}_[A-Za-z\d]+$/;
/** A commit's hash as people shorten it. Hexadecimal keys are longer. */
const SHORT_HASH = /^[\da-f]{1,15}$/;

export function namedSecrets(text: string): PrivateSpan[] {
  const spans: PrivateSpan[] = [];
  for (const { 0: whole, index } of text.matchAll(VALUE)) {
    const value = whole.slice(0, JUDGED);
    if (!isSecret(value, "random") || ULID.test(value) || SHORT_HASH.test(value)) continue;
    if (isNamed(value, wordsBefore(text, index))) spans.push([index, index + whole.length]);
  }
  return spans;
}

/** Right after a sure name any random value counts. Elsewhere it may be a hash or an id, so it must be jumbled. */
function isNamed(value: string, before: readonly string[]): boolean {
  const words = before.slice(0, before.findLastIndex((word) => !JOINS.test(word)) + 1);
  const last = words.at(-1) ?? "";
  // "api key" is a credential, and "cache key" is none.
  const ranks = words.map((word, at) => rankOfName(`${words[at - 1] ?? "a"} ${word}`));
  if (ranks.at(-1) === "sure") return true;
  if (ANNOUNCES_ID.test(last) || PREFIXED_ID.test(value) || !isSecret(value, "jumbled")) return false;
  if (/^login$/i.test(last) || (ranks.at(-1) === "doubtful" && !/sig/i.test(last))) return true;
  return ranks.includes("sure") || words.some((word) => /^(?:secrets|credentials?)$/i.test(word));
}

/** Each without the punctuation or the path around it. */
function wordsBefore(text: string, index: number): string[] {
  const clause = text
    .slice(Math.max(0, index - LOOKED_BACK.characters), index)
    .split(CLAUSE_ENDS)
    .at(-1)!;
  return (clause.match(/\S+/g) ?? [])
    .map((word) => word.match(/[\w-]+/g)?.at(-1) ?? "")
    .filter((word) => word !== "")
    .slice(-LOOKED_BACK.words);
}
