import { checksum } from "../../../core/digest.js";
import { normalized } from "../../../core/text.js";

const LONGEST_ID = 64;

/** `Data Steward`, `data-steward` and `DATA STEWARD` are one id. Any script stays, and no id is empty. */
export function personaId(name: string): string {
  const words = normalized(name)
    .toLowerCase()
    .replaceAll("+", "plus")
    .replace(/(?<=\p{L})#/gu, "sharp")
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_.]*/gu);
  const id = Array.from(words?.join("-") ?? "")
    .slice(0, LONGEST_ID)
    .join("");
  return id.replace(/(?<![-.])[-.]+$/, "") || `persona-${checksum(name)}`;
}
