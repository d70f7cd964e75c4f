import { join } from "node:path";
import { RookeryError } from "../../../core/errors.js";
import { repositoryAt } from "../../../machine/repository.js";
import { commit, type Unsaved, unsavedIn } from "./checkpoint.js";
import { configOf } from "./config.js";
import { Git } from "./git.js";
import type { Keep } from "./keep.js";
import { withSoundRepository } from "./recovery.js";
import { push } from "./remote.js";
import { type Vital, vitalInMemfs } from "./vital.js";

// Letta keeps an agent's memory in a git repository of its own, its MEMFS.

export interface Memfs {
  readonly git: Git;
  readonly vital: Vital;
  readonly unsaved: Unsaved;
  /** What it tracks or would commit now. Some may be deleted. */
  readonly files: readonly string[];
}

export function requireMemfs(folder: string): Git {
  if (repositoryAt(folder)) return new Git(folder);
  throw new RookeryError(
    "git_failed",
    `The MEMFS folder ${folder} is missing, or is no git repository. Its mirror was left as it is.`,
    "Bring it back, or name another with `rookery keep set --memfs FOLDER`.",
  );
}

/** Nothing for a keep that names none. */
export async function readMemfs(keep: Keep, home: string): Promise<Memfs | undefined> {
  if (keep.memfs === undefined) return undefined;
  const [git, vital] = [requireMemfs(keep.memfs), vitalInMemfs(keep.memfs, configOf(keep))];
  const [unsaved, tracked] = await Promise.all([unsavedIn(git, home, vital), git.list(["ls-files", "-z"])]);
  return { git, vital, unsaved, files: [...new Set([...tracked, ...unsaved.unstaged.present])] };
}

export function commitMemfs({ git, vital }: Memfs, home: string): Promise<boolean> {
  return withSoundRepository(git, { ownsLocks: false }, async () =>
    commit(git, await unsavedIn(git, home, vital), 0),
  );
}

/** The files of a keep and of its MEMFS that ought to be saved, and that an ignore rule excludes. */
export function ignoredIn({ ignored }: Unsaved, memfs: Memfs | undefined): string[] {
  return [...ignored, ...(memfs?.unsaved.ignored.map((path) => join(memfs.git.folder, path)) ?? [])];
}

/** To where its branch is pushed already. Merging that repository is Letta's business. */
export async function pushMemfs(memfs: Git): Promise<void> {
  const branch = await memfs.run(["symbolic-ref", "--short", "HEAD"]);
  const remote = (await memfs.ask(["config", `branch.${branch}.remote`])) ?? "origin";
  const upstream = (await memfs.ask(["config", `branch.${branch}.merge`]))?.replace("refs/heads/", "");
  const result = await push(memfs, remote, upstream ?? branch);
  if (!result.ok)
    throw memfs.failure(
      "push",
      result,
      "The keep itself is saved. Pull or mend the remote in MEMFS, then sync again.",
    );
}
