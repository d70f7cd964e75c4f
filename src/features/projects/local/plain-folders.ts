import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { checksum } from "../../../core/digest.js";
import { writeAtomically } from "../../../machine/atomic-write.js";
import { folderMark } from "../../../machine/repository.js";
import { PLAIN } from "../project.js";

// Projects that are folders without git.

const FILE = "folders.json";
const FOLDERS = z.object({
  paths: z.record(z.string(), z.string()),
  firstAt: z.record(z.string(), z.string()),
});
const MOST_FOLDERS = 1000;

/** A folder and those around it, the nearest first, as far as they can be projects: no home folder or root is one. */
export function foldersUpFrom(path: string): string[] {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [];
  const userHome = existsSync(homedir()) ? realpathSync.native(homedir()) : undefined;
  const folders = [];
  for (let one = realpathSync.native(path); one !== userHome && one !== dirname(one); one = dirname(one))
    folders.push(one);
  return folders;
}

/** Where a file system keeps no birth times, only the path tells a folder from a deleted one with its inode. */
export function plainMark(folder: string): string | undefined {
  const mark = folderMark(folder);
  return mark && PLAIN + (mark.endsWith("-0") ? `${mark}-${checksum(folder)}` : mark);
}

/**
 * The mark by which a folder is known on another machine, or after a restore there: its path. Of the folders that
 * have had one path here only the first gets it, since a new folder in a deleted or renamed one's place is unrelated.
 */
export function pathMarks(home: string, mark: string, folder: string): string[] {
  const { [folder]: first = mark } = readFolders(home).firstAt;
  return first === mark ? [`${PLAIN}at-${checksum(dirname(folder))}-${checksum(folder)}`] : [];
}

/** The paths of the folders that something was saved in, by mark. */
export function usedFolders(home: string): Record<string, string> {
  return readFolders(home).paths;
}

export function noteUsedFolder(home: string, mark: string, folder: string): void {
  const { paths, firstAt } = readFolders(home);
  if (paths[mark] === folder) return;
  const latest = (all: object): object => Object.fromEntries(Object.entries(all).slice(-MOST_FOLDERS));
  const folders = {
    paths: latest({ ...paths, [mark]: folder }),
    firstAt: latest({ ...firstAt, [folder]: firstAt[folder] ?? mark }),
  };
  try {
    writeAtomically(join(home, FILE), JSON.stringify(folders), { durable: false });
  } catch {
    // The log has the folder's project all the same, so this must not fail the write.
  }
}

function readFolders(home: string): z.infer<typeof FOLDERS> {
  try {
    return FOLDERS.parse(JSON.parse(readFileSync(join(home, FILE), "utf8")));
  } catch {
    return { paths: {}, firstAt: {} };
  }
}
