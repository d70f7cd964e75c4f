import { RookeryError } from "../../core/errors.js";
import type { Folder } from "../../machine/folder.js";
import type { SentFolder } from "../api/place.js";

/** A folder of the caller's personas. What is written to it, such as the built-in ones, lasts for the call. */
export function sentFolder({ path, files, present }: SentFolder): Folder {
  const texts = new Map(files.map(({ name, text }) => [name, text]));
  const others = new Set(present);
  const pathOf = (name: string): string => `${path}/${name}`;
  const text = (name: string): string => {
    const found = texts.get(name);
    if (found !== undefined) return found;
    throw new RookeryError("not_found", `${pathOf(name)} could not be read.`, "Run `rookery persona check`.");
  };
  return {
    path,
    pathOf,
    names: () => [...texts.keys()].filter((name) => !name.includes("/")),
    has: (name) => texts.has(name) || others.has(name),
    text,
    bytes: (name) => Buffer.from(text(name)),
    async write(name, content) {
      texts.set(name, Buffer.from(content).toString());
    },
    remove(name) {
      texts.delete(name);
    },
  };
}
