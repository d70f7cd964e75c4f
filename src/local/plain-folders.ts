import { existsSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { checksum } from "../core/digest.js";
import { PLAIN } from "../pages/project.js";
import { folderMark } from "./repository.js";

// Projects that are folders without git.

const FILE = "folders.json";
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

/** The paths of the folders that something was saved in, by mark. Only a cache: the log has their projects. */
export function usedFolders(home: string): Record<string, string> {
  try {
    const entries = Object.entries(JSON.parse(readFileSync(join(home, FILE), "utf8")) as object);
    return Object.fromEntries(entries.filter(([, folder]) => typeof folder === "string"));
  } catch {
    return {};
  }
}

export function noteUsedFolder(home: string, mark: string, folder: string): void {
  const known = usedFolders(home);
  if (known[mark] === folder) return;
  const draft = join(home, `${FILE}.${process.pid}`);
  try {
    const latest = Object.entries({ ...known, [mark]: folder }).slice(-MOST_FOLDERS);
    writeFileSync(draft, JSON.stringify(Object.fromEntries(latest)), { mode: 0o600 });
    renameSync(draft, join(home, FILE));
  } catch {
    // A cache that cannot be written must not fail the write that it takes note of.
  }
}
