import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Service } from "../../app.js";
import { messageOf, RookeryError, systemCode } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { nonBlankText, required } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { absolutePath } from "../../machine/paths.js";
import { replace, startOfFile, statOf } from "../../machine/plain-files.js";
import { FOLDERS, isIntact, sealedId } from "../import/index.js";
import { noteOf, notePath } from "./note.js";
import { recordPages } from "./stream.js";

export interface ExportedFolder {
  /** Absolute. */
  readonly folder: string;
  readonly written: number;
  readonly unchanged: number;
  readonly removed: number;
  /** The files that were neither replaced nor removed, because someone else wrote or edited them. */
  readonly kept: string[];
  /** Notes of an earlier export whose records are not in this home, or not for this reader. They stay. */
  readonly unknown: number;
}

const FIELDS = { folder: required(nonBlankText("folder", LIMITS.pathBytes)) };

/** Brings a folder of notes up to date. It replaces and removes only notes whose seal shows them unedited. */
export async function exportMarkdown(
  service: Service,
  given: { readonly folder: string; readonly cwd?: string },
  progress?: (records: number) => void,
): Promise<ExportedFolder> {
  const typed = parseInput(FIELDS, { folder: given.folder }).folder;
  const folder = absolutePath(typed, "folder", given.cwd ? absolutePath(given.cwd, "cwd") : undefined);
  let notes: Notes | undefined;
  let count = 0;
  for await (const { items, gone } of recordPages(service)) {
    try {
      notes ??= new Notes(folder);
      for (const id of gone) notes.removeOthers(id);
      for (const item of items)
        notes.write(item.id, [notePath(item), notePath(item, item.id)], await noteOf(item));
    } catch (cause) {
      if (!systemCode(cause)) throw cause;
      throw new RookeryError(
        systemCode(cause) === "ENOSPC" ? "disk_full" : "storage",
        `The notes in ${folder} could not be written (${messageOf(cause)}).`,
        "Check the folder's permissions and free space, then export again.",
        { cause },
      );
    }
    progress?.((count += items.length));
  }
  return notes!.result();
}

class Notes {
  readonly #folder: string;
  /** The notes that were there before, by the id of their record, until that has been met. */
  readonly #earlier = new Map<string, string[]>();
  readonly #counts = { written: 0, unchanged: 0, removed: 0 };
  readonly #kept = new Set<string>();

  constructor(folder: string) {
    this.#folder = folder;
    if (statOf(folder)?.isFile()) throw noFolder(folder);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of Object.values(FOLDERS)) {
      const stats = statOf(join(folder, name));
      if (stats && !stats.isDirectory()) throw noFolder(join(folder, name));
      for (const entry of stats ? readdirSync(join(folder, name), { withFileTypes: true }) : []) {
        const path = `${name}/${entry.name}`;
        const id = entry.isFile() ? sealedId(startOfFile(join(folder, path))) : undefined;
        if (id !== undefined) this.#earlier.set(id, [...(this.#earlier.get(id) ?? []), path]);
      }
    }
  }

  /** The second name is for when another record's note has the first. */
  write(id: string, [usual, spare]: readonly [string, string], text: string): void {
    const taken = sealedId(this.#read(`${usual}.md`) ?? "");
    const path = `${taken === undefined || taken === id ? usual : spare}.md`;
    // First, since on some disks a name that differs only in case is the same file.
    this.removeOthers(id, path);
    const [file, old] = [join(this.#folder, path), this.#read(path)];
    if (old === text) this.#counts.unchanged += 1;
    else if (old !== undefined && !isIntact(old)) this.#kept.add(path);
    else {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      replace(dirname(file), basename(file), text);
      this.#counts.written += 1;
    }
  }

  removeOthers(id: string, current?: string): void {
    for (const path of this.#earlier.get(id) ?? []) {
      const text = path === current ? undefined : this.#read(path);
      if (text === undefined) continue;
      if (!isIntact(text)) this.#kept.add(path);
      else {
        rmSync(join(this.#folder, path));
        this.#counts.removed += 1;
      }
    }
    this.#earlier.delete(id);
  }

  result(): ExportedFolder {
    return { folder: this.#folder, ...this.#counts, kept: [...this.#kept], unknown: this.#earlier.size };
  }

  /** Nothing if it is not there. A link or a folder reads as empty, and so as someone else's. */
  #read(path: string): string | undefined {
    const stats = statOf(join(this.#folder, path));
    return stats && (stats.isFile() ? readFileSync(join(this.#folder, path), "utf8") : "");
  }
}

function noFolder(path: string): RookeryError {
  return new RookeryError(
    "invalid_input",
    `${path} is a file or a link, where the export needs a folder.`,
    "Move it away, or export to another folder.",
  );
}
