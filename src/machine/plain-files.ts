import {
  closeSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type * as z from "zod/mini";
import { writeAtomically } from "./atomic-write.js";

// Files that can be made again: they are not synced to disk, and no link is followed to them.

const UNFINISHED = ".unfinished";
const START_BYTES = 200;

/** For bookkeeping, which may be caught half written. Renaming over a file costs about as much as a commit. */
export function overwrite(folder: string, name: string, text: string): void {
  if (!statOf(join(folder, name))?.isFile()) return replace(folder, name, text);
  const file = openSync(join(folder, name), "r+");
  try {
    writeFileSync(file, text);
    return ftruncateSync(file, Buffer.byteLength(text));
  } finally {
    closeSync(file);
  }
}

/** A reader sees the old text or the new. Neither step follows a link. */
export function replace(folder: string, name: string, text: string): void {
  // One place for all of a folder's files, so that the next write clears the text that a crash left.
  writeAtomically(join(folder, name), text, { durable: false, draft: join(folder, UNFINISHED) });
}

export function requireFolder(path: string): void {
  const stats = statOf(path);
  if (!stats) mkdirSync(path, { mode: 0o700 });
  else if (!stats.isDirectory())
    throw new Error(`${stats.isSymbolicLink() ? "a link" : "a file"} is in the place of ${path}`);
}

/** Nothing for a file that is missing or damaged: then everything is written anew. */
export function readJson<Value>(path: string, schema: z.ZodMiniType<Value>): Value | undefined {
  try {
    return statOf(path)?.isFile() ? schema.parse(JSON.parse(readFileSync(path, "utf8"))) : undefined;
  } catch {
    return undefined;
  }
}

export function startOfFile(path: string): string {
  const [file, start] = [openSync(path, "r"), Buffer.alloc(START_BYTES)];
  try {
    return start.toString("utf8", 0, readSync(file, start));
  } finally {
    closeSync(file);
  }
}

export function statOf(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}
