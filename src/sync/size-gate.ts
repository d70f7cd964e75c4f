import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { RookeryError } from "../core/errors.js";
import { CONFIG_FILE, type KeepConfig } from "./config.js";
import type { Keep } from "./keep.js";
import { ARCHIVE_FOLDER, MIRROR_FOLDER } from "./layout.js";

export interface CappedFile {
  /** From the keep's folder, as it is spelled on disk. */
  readonly file: string;
  readonly characters: number;
  readonly limit: number;
}

const WARNING_SHARE = 0.9;
/** No file this large is within a sensible cap, so its bytes stand in for its characters. */
const LARGEST_READ = 16 * 1024 * 1024;

/** Every capped file that exists, touched or not. */
export function cappedFiles({ folder, memfs }: Keep, { identity, capped }: KeepConfig): CappedFile[] {
  const limits = Object.entries({ ...identity, ...capped });
  const mirrored =
    memfs === undefined ? [] : limits.map(([name, limit]) => [`${MIRROR_FOLDER}/${name}`, limit] as const);
  return [...new Map([...mirrored, ...limits])]
    .flatMap(([name, limit]) =>
      spellingsOf(folder, name).map((file) => ({ file, characters: lengthOf(join(folder, file)), limit })),
    )
    .filter(({ file }) => !file.startsWith(`${ARCHIVE_FOLDER}/`));
}

/** Gives a warning for each file that is near its limit. It never edits. */
export function requireWithinCaps(keep: Keep, config: KeepConfig): string[] {
  const files = cappedFiles(keep, config);
  const over = files.filter(isOver);
  if (over.length === 0) return files.filter(isNear).map(describeSize);
  const setIn = join(keep.folder, CONFIG_FILE);
  throw new RookeryError(
    "over_limit",
    [
      `SYNC FILE OVER LIMIT in ${keep.folder}. Nothing was staged or committed.`,
      ...over.map((one) => `- ${describeSize(one)}`),
      `The limits are set in ${setIn}.`,
    ].join("\n"),
    "Copy a file with `rookery keep archive FILE`, trim it yourself, then sync again.",
    { details: { files: over.map((one) => ({ ...one, over: one.characters - one.limit })), setIn } },
  );
}

export function isOver({ characters, limit }: CappedFile): boolean {
  return characters > limit;
}

export function isNear({ characters, limit }: CappedFile): boolean {
  return characters >= limit * WARNING_SHARE;
}

export function describeSize({ file, characters, limit }: CappedFile): string {
  const how =
    characters > limit ? `${characters - limit} over` : `${Math.floor((characters * 100) / limit)}% of`;
  return `${file} has ${characters} characters, ${how} its limit of ${limit}.`;
}

/** The same however an editor saved it: with no byte order mark, and one character for a line break. */
export function readCapped(path: string): string {
  return new TextDecoder().decode(readFileSync(path)).replaceAll("\r\n", "\n");
}

/** The files that a name stands for, in any letter case. */
export function spellingsOf(folder: string, name: string): string[] {
  let paths = [""];
  for (const part of name.split(/[/\\]/).filter((one) => one !== "" && one !== ".")) {
    paths = paths
      .filter((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.isDirectory())
      .flatMap((path) =>
        readdirSync(join(folder, path))
          .filter((entry) => entry.toLowerCase() === part.toLowerCase())
          .map((entry) => (path === "" ? entry : `${path}/${entry}`)),
      );
  }
  return paths.filter((path) => existsSync(join(folder, path)) && statSync(join(folder, path)).isFile());
}

function lengthOf(path: string): number {
  const { size } = statSync(path);
  return size > LARGEST_READ ? size : Array.from(readCapped(path)).length;
}
