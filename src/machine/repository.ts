import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";

// Read from git's own files: running git for this would add a quarter to every command's time.

export interface Repository {
  /** The top of the working tree. */
  readonly root: string;
  /** This worktree's git folder, and the one that all worktrees share. */
  readonly gitFolder: string;
  readonly commonFolder: string;
}

/** The nearest repository around a folder. A user's home folder kept in git is not a project. */
export function findRepository(folder: string): Repository | undefined {
  if (!existsSync(folder)) return undefined;
  const userHome = existsSync(homedir()) ? realpathSync.native(homedir()) : undefined;
  for (let root = realpathSync.native(folder); root !== userHome; root = dirname(root)) {
    const repository = repositoryAt(root);
    if (repository || root === dirname(root)) return repository;
  }
  return undefined;
}

export function repositoryAt(root: string): Repository | undefined {
  const dotGit = join(root, ".git");
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const gitFolder = stats.isDirectory() ? dotGit : resolve(root, firstLine(dotGit).replace(/^gitdir: /, ""));
  if (!existsSync(join(gitFolder, "HEAD"))) return undefined;
  return { root, gitFolder, commonFolder: resolve(gitFolder, firstLine(join(gitFolder, "commondir"))) };
}

/** Survives a rename. The birth time tells apart a new folder that got a deleted one's inode. */
export function folderMark(commonFolder: string): string | undefined {
  const stats = statSync(commonFolder, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.ino.toString(36)}-${stats.birthtimeNs.toString(36)}`;
}

/** The main checkout's folder name, also from a worktree. */
export function repositoryTitle({ commonFolder }: Repository): string {
  const name = basename(commonFolder);
  return name.startsWith(".") ? basename(dirname(commonFolder)) : name.replace(/\.git$/, "");
}

/** The top of the main checkout, also from a worktree. A bare repository stands in for its own. */
export function mainRoot({ root, gitFolder, commonFolder }: Repository): string {
  return gitFolder === commonFolder ? root : checkoutOf(commonFolder);
}

export function checkoutOf(commonFolder: string): string {
  if (basename(commonFolder) === ".git") return dirname(commonFolder);
  // A submodule's git folder lies elsewhere, and names its checkout.
  return resolve(commonFolder, /^\s*worktree = (.+)$/m.exec(settingsOf(commonFolder))?.[1] ?? ".");
}

/** Whether its settings may name the project. Reading them properly is left to `readMarks`. */
export function mayBeNamed({ commonFolder }: Repository): boolean {
  return settingsOf(commonFolder).includes("[rookery]");
}

export function settingsOf(commonFolder: string): string {
  const file = join(commonFolder, "config");
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

export function branchOf({ gitFolder }: Repository): string | undefined {
  return /^ref: refs\/heads\/(.+)$/.exec(firstLine(join(gitFolder, "HEAD")))?.[1];
}

function firstLine(file: string): string {
  return existsSync(file) ? (readFileSync(file, "utf8").split(/\r?\n/, 1)[0] ?? "") : "";
}
