import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { RookeryError } from "../../../core/errors.js";
import { CONFIG_FILE, type KeepConfig } from "./config.js";
import type { Keep } from "./keep.js";
import { ARCHIVE_FOLDER, MIRROR_FOLDER } from "./layout.js";

export interface CappedFile {
  /** As it is spelled on disk: from the keep's folder, or the whole path of one in MEMFS. */
  readonly file: string;
  readonly characters: number;
  readonly limit: number;
}

const WARNING_SHARE = 0.9;
/** No file this large is within a sensible cap, so its bytes stand in for its characters. */
const LARGEST_READ = 16 * 1024 * 1024;

/** Where Letta has the files that it always loads. */
const ALWAYS_LOADED = "system";

type Limit = readonly [name: string, limit: number];

/** Every capped file that exists, touched or not. */
export function cappedFiles(keep: Keep, config: KeepConfig): CappedFile[] {
  const { memfs } = keep;
  const inMemfs =
    memfs === undefined
      ? []
      : cappedInMemfs(memfs, config).map((one) => ({ ...one, file: join(memfs, one.file) }));
  return [...cappedIn(keep, config), ...inMemfs];
}

/** A mirror is not measured, since it is the file in MEMFS that has to be trimmed. */
export function cappedIn({ folder, memfs }: Keep, config: KeepConfig): CappedFile[] {
  return measure(
    folder,
    limitsOf(config).filter((limit) => memfs === undefined || !isForMirror(limit)),
  );
}

/** A cap holds at its top and in `system/`, unless one names that very path. */
export function cappedInMemfs(folder: string, config: KeepConfig): CappedFile[] {
  const general = limitsOf(config).filter((limit) => !isForMirror(limit));
  return measure(folder, [
    ...general.map(([name, limit]): Limit => [`${ALWAYS_LOADED}/${name}`, limit]),
    ...general,
    ...limitsOf(config)
      .filter(isForMirror)
      .map(([name, limit]): Limit => [name.slice(MIRROR_FOLDER.length + 1), limit]),
  ]);
}

function limitsOf({ identity, capped }: KeepConfig): Limit[] {
  return Object.entries({ ...identity, ...capped });
}

function isForMirror([name]: Limit): boolean {
  return name.startsWith(`${MIRROR_FOLDER}/`);
}

function measure(folder: string, limits: readonly Limit[]): CappedFile[] {
  return [...new Map(limits)]
    .flatMap(([name, limit]) =>
      spellingsOf(folder, name).map((file) => ({ file, characters: lengthOf(join(folder, file)), limit })),
    )
    .filter(({ file }) => !file.startsWith(`${ARCHIVE_FOLDER}/`));
}

/** Gives a warning for each file that is near its limit. It never edits. `merged` says that this sync has merged. */
export function requireWithinCaps(keep: Keep, config: KeepConfig, merged: boolean): string[] {
  const files = cappedFiles(keep, config);
  const over = files.filter(isOver);
  if (over.length === 0) return files.filter(isNear).map(describeSize);
  const setIn = join(keep.folder, CONFIG_FILE);
  throw new RookeryError(
    "over_limit",
    [
      `SYNC FILE OVER LIMIT in ${keep.folder}. ${merged ? "What was saved elsewhere is merged in here, and nothing was pushed." : "Nothing was staged or committed."}`,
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
