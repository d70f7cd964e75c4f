import { pageKey } from "../../../pages/index.js";
import type { Entry } from "../entry.js";
import { valuesOf } from "./front-matter.js";
import { type Note, stemOf } from "./note.js";

interface Target {
  readonly folder: string;
  /** The key of its first memory under "", and of each heading's first. */
  readonly keys: Map<string, string>;
}

/** The links between the notes of one source. They resolve as in Obsidian: by path, file name or alias, in any case. */
export class NoteLinks {
  readonly #byPath = new Map<string, Target>();
  readonly #byName = new Map<string, Target>();
  readonly #byTitle = new Map<string, Target>();
  readonly #wanted: { from: Target; key: string; to: string; place: string }[] = [];

  /** Gives a function that takes each of the note's memories, with the links in it. */
  add({
    file,
    title,
    properties,
  }: Note): (key: string, heading: string | undefined, links: readonly string[], place: string) => void {
    const path = nameKey(file.name);
    const target = { folder: path.slice(0, path.lastIndexOf("/") + 1), keys: new Map<string, string>() };
    const parts = path.split("/");
    this.#byPath.set(path, target);
    for (const index of parts.keys()) keepFirst(this.#byName, parts.slice(index).join("/"), target);
    for (const name of [
      title ?? stemOf(file.name),
      ...valuesOf(properties, "aliases", "alias", "permalink", "name"),
    ])
      keepFirst(this.#byTitle, slug(name), target);
    return (key, heading, links, place) => {
      for (const name of ["", slug(heading ?? "")]) keepFirst(target.keys, name, key);
      for (const to of new Set(links)) this.#wanted.push({ from: target, key, to, place });
    };
  }

  /** A link to a note that is not there is no entry. It stays in the text like the others. */
  *entries(): Generator<Entry> {
    const made = new Set<string>();
    for (const { from, key, to, place } of this.#wanted) {
      const [name = "", ...headings] = to.split("#");
      const keys = (name.trim() === "" ? from : this.#find(nameKey(name), from))?.keys;
      const other = keys?.get(slug(headings.at(-1) ?? "")) ?? keys?.get("");
      const pair = key < (other ?? "") ? `${key} ${other}` : `${other} ${key}`;
      if (other === undefined || other === key || made.has(pair)) continue;
      made.add(pair);
      yield { type: "link", place, keys: [key, other] };
    }
  }

  #find(name: string, { folder }: Target): Target | undefined {
    const near: string[] = [];
    for (const part of (folder + name).split("/")) {
      if (part === "..") near.pop();
      else if (part !== ".") near.push(part);
    }
    return (
      this.#byPath.get(near.join("/")) ??
      this.#byPath.get(name.replace(/^\//, "")) ??
      this.#byName.get(name) ??
      this.#byTitle.get(slug(name))
    );
  }
}

function nameKey(name: string): string {
  return pageKey(name.trim()).replace(/\.(?:md|markdown)$/, "");
}

/** "Coffee Brewing", "coffee-brewing" and "coffee_brewing" are one. */
function slug(name: string): string {
  return pageKey(name.trim()).replace(/[\s_-]+/g, "-");
}

function keepFirst<Value>(map: Map<string, Value>, name: string, value: Value): void {
  if (!map.has(name)) map.set(name, value);
}
