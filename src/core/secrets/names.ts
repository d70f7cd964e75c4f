import { oneLine } from "../text.js";
import { findSecrets, MASK, maskSecrets } from "./mask.js";

/** Words between separators are shorter, so that "notes-npm-publishing-2024" is not taken for a key. */
const KEY_LIKE = /[A-Za-z0-9]{16}/;

/** A path as text to search. In a name, slashes, underscores and the extension would hide a key or pass for part of it. */
export function wordsOfName(path: string): string {
  const parts = path.split("/").map((part) => part.replace(/\.\w{1,8}$/, ""));
  const tails = parts.flatMap((part) =>
    [...part.matchAll(/[-_.]/g)].map(({ index }) => part.slice(index + 1)),
  );
  return [...parts, ...tails.filter((tail) => KEY_LIKE.test(tail))].join("\n");
}

/** The same for the files that a record, or an event's payload, names. */
export function wordsOfFiles(holder: unknown): string {
  type Holder = { files?: { path: string }[]; paths?: string[]; content?: Holder; set?: Holder };
  const { content, set, paths = [], files = (content ?? set)?.files ?? [] } = (holder ?? {}) as Holder;
  return [...paths, ...files.map(({ path }) => path)].map(wordsOfName).join("\n");
}

/** For a message that names a file or a page. */
export async function maskedName(message: string): Promise<string> {
  const words = wordsOfName(message.replace(/[\s`,]+/g, "/"));
  let masked = message;
  for (const [from, to] of await findSecrets(words)) masked = masked.replaceAll(words.slice(from, to), MASK);
  return oneLine(await maskSecrets(masked));
}
