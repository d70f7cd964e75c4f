import { digest } from "../../core/digest.js";

/** At three bytes each, two such keys and a workspace's name fit an index entry of 2,704 bytes. */
const LONGEST_KEY = 256;

/**
 * A string as SQLite's driver stores it, which PostgreSQL can hold too. Users' text is bound as JSON,
 * and so loses nothing.
 */
export function storable(text: string): string {
  const end = text.indexOf("\0");
  return (end < 0 ? text : text.slice(0, end)).toWellFormed();
}

/** SQLite binds a list whole, so there the others equal nothing that is stored. */
export function matchable(texts: readonly string[]): string[] {
  return texts.filter((text) => storable(text) === text);
}

/** Stands for a string of any length in an index. It starts as `startOf` the string does. */
export function keyOf(text: string): string {
  const whole = storable(text);
  return whole.length <= LONGEST_KEY ? whole : `${startOfText(whole)} ${digest(whole)}`;
}

export function startOfText(text: string): string {
  const start = text.slice(0, LONGEST_KEY);
  return start.isWellFormed() ? start : start.slice(0, -1);
}
