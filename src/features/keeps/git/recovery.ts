import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RookeryError } from "../../../core/errors.js";
import { CONFIG_FILE, writeConfig } from "./config.js";
import type { Git } from "./git.js";
import { gitFolderOf, localFile } from "./layout.js";
import { configAt } from "./remote.js";

/** Sync starts none of these, so one that is under way is somebody's work. */
const UNDER_WAY = {
  MERGE_HEAD: "merge",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};
/** Time for a git that is still running to finish. */
const LOCK_WAIT_MS = 2000;

/**
 * Runs `work` on a repository that is fit for it, or names the step that makes it so. `ownsLocks`
 * says that nobody else runs git there, so that any lock is left over.
 */
export async function withSoundRepository<Result>(
  git: Git,
  { branch, refs = [], ownsLocks }: { branch?: string; refs?: readonly string[]; ownsLocks: boolean },
  work: () => Promise<Result>,
): Promise<Result> {
  const running = localFile(git.folder, "running");
  await clearLocks(git, refs, ownsLocks || existsSync(running));
  requireNothingUnderWay(git);
  writeFileSync(running, "");
  try {
    await requireBranch(git, branch);
    return await work();
  } finally {
    rmSync(running, { force: true });
  }
}

/** Deleting the settings must not reset the caps on every machine. */
export async function restoreConfig(git: Git): Promise<void> {
  if (existsSync(join(git.folder, CONFIG_FILE))) return;
  const saved = await configAt(git, "HEAD");
  if (saved) writeConfig(git.folder, saved);
}

async function clearLocks(git: Git, refs: readonly string[], leftOver: boolean): Promise<void> {
  const names = ["index", "HEAD", "ORIG_HEAD", "packed-refs", "config", ...refs];
  const held = (): string[] =>
    names.map((name) => join(gitFolderOf(git.folder), `${name}.lock`)).filter(existsSync);
  for (let waited = 0; held().length > 0 && waited < LOCK_WAIT_MS; waited += 50) await sleep(50);
  for (const lock of held()) {
    if (!leftOver)
      throw new RookeryError(
        "git_failed",
        `Another git holds ${lock}, or was killed and left it.`,
        "If no git is running there, remove that file, then sync again.",
      );
    rmSync(lock, { force: true });
  }
}

function requireNothingUnderWay({ folder }: Git): void {
  const [, what] =
    Object.entries(UNDER_WAY).find(([name]) => existsSync(join(gitFolderOf(folder), name))) ?? [];
  if (what === undefined) return;
  throw new RookeryError(
    "git_failed",
    `A git ${what} is half done in ${folder}.`,
    `Finish it, or run \`git ${what} --abort\` there, then sync again.`,
  );
}

/** A detached HEAD goes back on the branch where that loses no commit. */
async function requireBranch(git: Git, branch: string | undefined): Promise<void> {
  const current = await git.branch();
  if (current !== undefined && current === (branch ?? current)) return;
  if (current === undefined && branch !== undefined) {
    const ref = `refs/heads/${branch}`;
    const isAncestor = async (a: string, b: string): Promise<boolean> =>
      (await git.attempt(["merge-base", "--is-ancestor", a, b])).ok;
    if ((await isAncestor(ref, "HEAD")) && (await git.attempt(["checkout", "--quiet", "-B", branch])).ok)
      return;
    if ((await isAncestor("HEAD", ref)) && (await git.attempt(["checkout", "--quiet", branch, "--"])).ok)
      return;
  }
  throw new RookeryError(
    "git_failed",
    `${git.folder} is on ${current === undefined ? "no branch" : `the branch ${current}`}${branch ? `, and the keep is on ${branch}` : ""}.`,
    `Run \`git switch ${branch ?? "BRANCH"}\` there, then sync again.`,
  );
}
