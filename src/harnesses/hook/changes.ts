import { lstatSync, readFileSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { OWN_FOLDER, SHOB_FOLDER } from "../../features/pages/rules/page.js";
import { runGit } from "../../machine/git.js";
import { isInside, pathInProject } from "../../machine/paths.js";
import { findRepository } from "../../machine/repository.js";

export interface ChangedFile {
  /** From the top of the working tree. */
  readonly path: string;
  readonly at: number;
}

const EXCEPT_PAGES = ["--", ".", ...[OWN_FOLDER, SHOB_FOLDER].map((folder) => `:(exclude)${folder}`)];
const MOST_FILES = 10_000;
const MOST_COMMITS = 50;
/** A line of the reflog for a move of the branch to commits that may be old: from, to, and when. */
const MOVE = /^(\w+) (\w+) [^\t\n]* (\d+) [+-]\d+\t(?:reset|merge|pull|rebase)\b/gm;

/**
 * The files that changed after `since`, committed or not, the latest first. Pages are left out.
 * Without git, only those in `edited` can be found. It fails if git does.
 */
export async function changedFiles(
  cwd: string,
  since: number,
  timeoutMs: number,
  edited: readonly string[] = [],
): Promise<ChangedFile[]> {
  const repository = findRepository(cwd);
  if (!repository) return changedAmong(edited, cwd, since);
  const { root, gitFolder } = repository;
  const ask = async (...args: string[]): Promise<string[]> => {
    const output = await runGit(
      root,
      [...args, "-z", "--no-renames", ...EXCEPT_PAGES],
      Math.max(1, Math.round(timeoutMs)),
    );
    return output.split("\0", MOST_FILES).filter(Boolean);
  };
  // A commit's date is only to the second. The reflog's own time tells one just before from one just after.
  const reflog = join(gitFolder, "logs", "HEAD");
  const movedAt = statsOf(reflog)?.mtimeMs ?? 0;
  const move = movedAt > since ? moveSince(reflog, since) : undefined;
  // These two fail where a branch has no commit yet, or an old one has been pruned.
  const [uncommitted, committed, moved] = await Promise.all([
    ask("status", "--porcelain", "--untracked-files=all"),
    movedAt > since
      ? ask(
          "log",
          `-${MOST_COMMITS}`,
          `--since=${Math.floor(since / 1000)} +0000`,
          "--name-only",
          "--format=",
        ).catch(() => [])
      : [],
    move ? ask("diff-tree", "-r", "--name-only", ...move).catch(() => []) : [],
  ]);
  const times = new Map(
    uncommitted.map((entry) => entry.slice("XY ".length)).map((path) => [path, changedAt(join(root, path))]),
  );
  for (const path of [...committed, ...moved]) times.set(path, Math.max(movedAt, times.get(path) ?? 0));
  return [...times]
    .map(([path, at]) => ({ path, at }))
    .filter(({ at }) => at > since)
    .toSorted((a, b) => b.at - a.at || (a.path < b.path ? -1 : 1));
}

function changedAmong(files: readonly string[], folder: string, since: number): ChangedFile[] {
  return files
    .filter((file) => isInside(folder, file) && !findRepository(dirname(file)))
    .filter((file) => ![OWN_FOLDER, SHOB_FOLDER].some((pages) => isInside(join(folder, pages), file)))
    .map((file) => ({ path: pathInProject(file, folder), at: statsOf(file)?.ctimeMs ?? 0 }))
    .filter(({ at }) => at > since);
}

/** The commits between which resets, merges and rebases have taken the branch. */
function moveSince(reflog: string, since: number): [string, string] | undefined {
  const moves = [...readFileSync(reflog, "utf8").matchAll(MOVE)].filter(
    ([, , , seconds]) => Number(seconds) >= Math.floor(since / 1000),
  );
  return moves.length > 0 ? [moves[0]![1]!, moves.at(-1)![2]!] : undefined;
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
