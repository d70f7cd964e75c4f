import { isDeepStrictEqual } from "node:util";
import { messageOf, RookeryError } from "../../core/errors.js";
import { isPlainObject } from "../../core/objects.js";
import { clip, oneLine } from "../../core/text.js";
import { type Format, type Path, type SettingsKey, type Span, splice } from "./formats/format.js";

/** The original text of each container that was empty before setup filled it. The key is its path as JSON. */
export type Empties = Record<string, string>;

type Container = Record<SettingsKey, unknown>;

const BOM = "\ufeff";

/** A settings file in memory. Each edit is parsed again, and refused unless it did just what was meant. */
export class Settings {
  readonly empties: Empties;
  readonly #file: string;
  readonly #format: Format;
  readonly #bom: string;
  readonly #existed: boolean;
  #exists: boolean;
  #text: string;
  #data: unknown;

  constructor(file: string, format: Format, text: string | undefined, empties: Empties = {}) {
    this.#file = file;
    this.#format = format;
    this.#existed = text !== undefined;
    this.#exists = this.#existed;
    this.#bom = text?.startsWith(BOM) ? BOM : "";
    this.#text = text?.slice(this.#bom.length) ?? "";
    this.empties = this.#exists ? { ...empties } : {};
    try {
      this.#data = format.parse(this.#text);
    } catch (cause) {
      const line = (cause as { lineNumber?: number }).lineNumber;
      const why = clip(oneLine(messageOf(cause)), 160).replace(/\.$/, "") + (line ? ` (line ${line})` : "");
      throw this.#unusable(`is not valid ${format.name}: ${why}`);
    }
    if (!isPlainObject(this.#data)) throw this.#unusable("does not hold an object of settings");
  }

  /** Undefined if the file should not exist. */
  get text(): string | undefined {
    return this.#exists ? this.#bom + this.#text : undefined;
  }

  get(path: Path): unknown {
    return valueAt(this.#data, path);
  }

  /** The items of the list at `path`, or none. */
  list(path: Path): readonly unknown[] {
    const value = this.get(path);
    return Array.isArray(value) ? value : [];
  }

  /** Creates the containers on the way. A list takes a new item at its length. */
  set(path: Path, value: unknown): void {
    const [parent, key] = [path.slice(0, -1), path.at(-1)!];
    const holder = this.get(parent);
    if (holder === undefined) {
      this.set(parent, typeof key === "string" ? { [key]: value } : [value]);
      return;
    }
    const fits = typeof key === "string" ? isPlainObject(holder) : Array.isArray(holder);
    // In YAML, a key with nothing after it is how an empty container is often written.
    if (!fits && !(holder === null && this.#format.name === "YAML")) {
      throw this.#unusable(
        `has "${parent.join(".")}", which should be ${typeof key === "string" ? "an object" : "a list"}`,
      );
    }
    const old = this.get(path);
    if (isDeepStrictEqual(old, value)) return;
    if (isEmpty(holder)) this.keep(parent);
    this.#edit(path, value, (text) =>
      old === undefined
        ? this.#format.add(text, parent, key, value)
        : this.#format.replace(text, path, value),
    );
    this.#exists = true;
  }

  /** Remembers an empty container's text, so that a later removal restores it and does not delete the container. */
  keep(path: Path): void {
    // A file that `--force` has just emptied is still the user's.
    const span = this.#exists || this.#existed ? this.#locate(path) : undefined;
    if (span) this.empties[JSON.stringify(path)] = this.#text.slice(...span);
  }

  /** Containers that this leaves empty go too, up to the file, unless they were there before or hold a comment. */
  remove(path: Path): void {
    if (this.get(path) !== undefined) this.#edit(path, undefined, (text) => this.#format.remove(text, path));
    const parent = path.slice(0, -1);
    const holder = this.get(parent);
    // A TOML table without a header vanishes with its last member.
    if (holder === undefined) this.remove(parent);
    const span = isEmpty(holder) ? this.#locate(parent) : undefined;
    if (!span) return;

    const [earlier, comments] = [this.empties[JSON.stringify(parent)], commentsIn(this.#text.slice(...span))];
    if (earlier !== undefined) {
      if (commentsIn(earlier) !== comments) return;
      this.#edit(path, undefined, (text) => splice(text, span, earlier));
    } else if (comments === "") {
      if (parent.length > 0) this.remove(parent);
      else this.#exists = false;
    }
  }

  #locate(path: Path): Span | undefined {
    try {
      return path.length === 0 ? [0, this.#text.length] : this.#format.locate(this.#text, path);
    } catch {
      // It has no place of its own, as when a YAML alias brings it in.
      return undefined;
    }
  }

  #edit(path: Path, value: unknown, change: (text: string) => string): void {
    let cause: unknown;
    try {
      const text = change(this.#text);
      const data = this.#format.parse(text);
      if (isDeepStrictEqual(essence(data), essence(withValue(this.#data, path, value)))) {
        [this.#text, this.#data] = [text, data];
        return;
      }
    } catch (error) {
      cause = error;
    }
    const name = `"${path.join(".")}"`;
    throw new RookeryError(
      "invalid_input",
      `${this.#file} is laid out so that ${name} cannot be changed without changing something else.`,
      `${value === undefined ? `Remove ${name}` : `Set ${name} to ${JSON.stringify(value)}`} by hand, then run setup again.`,
      { cause, details: { file: this.#file } },
    );
  }

  #unusable(problem: string): RookeryError {
    return new RookeryError(
      "invalid_input",
      `${this.#file} ${problem}.`,
      "It was left alone. Mend it, then run setup again.",
      { details: { file: this.#file } },
    );
  }
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, key) => (isContainer(value) ? value[key] : undefined), data);
}

function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null && !(value instanceof Date);
}

function isEmpty(value: unknown): boolean {
  return value === null || (isContainer(value) && Object.keys(value).length === 0);
}

/** Of the text of an empty container. */
function commentsIn(source: string): string {
  return source.replace(/[\s{}[\]~]|null/g, "");
}

function withValue(data: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const member = withValue(valueAt(data, [key]), rest, value);
  if (typeof key === "string") return { ...(data as Container), [key]: member };
  return ((data ?? []) as unknown[]).toSpliced(key, 1, ...(member === undefined ? [] : [member]));
}

/** Data without its empty members, which the formats spell in different ways or not at all. */
function essence(value: unknown): unknown {
  if (!isContainer(value)) return value ?? undefined;
  const members = Object.entries(value)
    .map(([key, member]) => [key, essence(member)] as const)
    .filter(([, member]) => member !== undefined);
  return members.length === 0 ? undefined : Object.fromEntries(members);
}
