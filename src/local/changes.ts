import { lstatSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { askGit } from "./git.js";
import { OWN_FOLDER, SHOB_FOLDER } from "./page-folder.js";
import { findRepository } from "./repository.js";

export interface ChangedFile {
  /** From the top of the working tree. */
  readonly path: string;
  readonly at: number;
}

const EXCEPT_PAGES = ["--", ".", ...[OWN_FOLDER, SHOB_FOLDER].map((folder) => `:(exclude)${folder}`)];
const MOST_FILES = 10_000;
const MOST_COMMITS = 50;

/** The files that are not committed, and those committed after `since`, the latest first. Pages are left out. */
export async function changedFiles(cwd: string, since: number, timeoutMs: number): Promise<ChangedFile[]> {
  const repository = findRepository(cwd);
  if (!repository) return [];
  const { root, gitFolder } = repository;
  const ask = async (...args: string[]): Promise<string[]> => {
    const output = await askGit(
      root,
      [...args, "-z", "--no-renames", ...EXCEPT_PAGES],
      Math.max(1, Math.round(timeoutMs)),
    );
    return (output ?? "").split("\0", MOST_FILES).filter(Boolean);
  };
  // A commit's date is only to the second. The reflog's own time tells one just before from one just after.
  const movedAt = statsOf(join(gitFolder, "logs", "HEAD"))?.mtimeMs ?? 0;
  const [uncommitted, committed] = await Promise.all([
    ask("status", "--porcelain", "--untracked-files=all"),
    movedAt > since
      ? ask(
          "log",
          `-${MOST_COMMITS}`,
          `--since=${Math.floor(since / 1000)} +0000`,
          "--name-only",
          "--format=",
        )
      : [],
  ]);
  const times = new Map(
    uncommitted.map((entry) => entry.slice("XY ".length)).map((path) => [path, changedAt(join(root, path))]),
  );
  for (const path of committed) times.set(path, Math.max(movedAt, times.get(path) ?? 0));
  return [...times]
    .map(([path, at]) => ({ path, at }))
    .toSorted((a, b) => b.at - a.at || (a.path < b.path ? -1 : 1));
}

/** A move keeps a file's time of writing, and a deletion shows only in the folder around it. */
function changedAt(path: string): number {
  const stats = statsOf(path);
  return stats ? stats.ctimeMs : changedAt(dirname(path));
}

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}
