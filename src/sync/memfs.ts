import {
  copyFileSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
} from "node:fs";
import { join, posix } from "node:path";
import { RookeryError } from "../core/errors.js";
import { repositoryAt } from "../local/repository.js";
import { commit, unsavedIn } from "./checkpoint.js";
import { Git } from "./git.js";
import { MIRROR_FOLDER, ownFolder } from "./layout.js";
import { withSoundRepository } from "./recovery.js";
import { push } from "./remote.js";

// Letta keeps an agent's memory in a git repository of its own, its MEMFS.

export function requireMemfs(folder: string): Git {
  if (repositoryAt(folder)) return new Git(folder);
  throw new RookeryError(
    "git_failed",
    `The MEMFS folder ${folder} is missing, or is no git repository. Its mirror was left as it is.`,
    "Bring it back, or name another with `rookery keep set --memfs FOLDER`.",
  );
}

/** Makes the keep's mirror equal to what MEMFS would commit now. */
export async function mirror(memfs: Git, keep: string): Promise<void> {
  if (repositoryAt(join(keep, MIRROR_FOLDER)))
    throw new RookeryError(
      "wrong_state",
      `${join(keep, MIRROR_FOLDER)} is a repository of its own, which the mirror of MEMFS would replace.`,
      "Move it out of the keep, then sync again.",
    );
  const listed = await memfs.list(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const files = new Set(listed.filter((path) => statOf(join(memfs.folder, path))?.isDirectory() === false));
  prune(ownFolder(keep, MIRROR_FOLDER), "", files);
  for (const path of files) {
    const from = join(memfs.folder, path);
    const to = join(ownFolder(keep, posix.dirname(`${MIRROR_FOLDER}/${path}`)), posix.basename(path));
    if (contentOf(to)?.equals(contentOf(from)!)) continue;
    rmSync(to, { force: true });
    if (lstatSync(from).isSymbolicLink()) symlinkSync(readlinkSync(from), to);
    else copyFileSync(from, to);
  }
}

export async function isDirty(memfs: Git, home: string): Promise<boolean> {
  return (await unsavedIn(memfs, home, false)).paths.length > 0;
}

export function commitMemfs(memfs: Git, home: string): Promise<boolean> {
  return withSoundRepository(memfs, { ownsLocks: false }, async () =>
    commit(memfs, await unsavedIn(memfs, home, false), 0),
  );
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

/** Removes what MEMFS no longer has. Gives whether anything is left in the folder. */
function prune(root: string, prefix: string, files: ReadonlySet<string>): boolean {
  let left = false;
  for (const entry of readdirSync(join(root, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name;
    if (entry.isDirectory() ? prune(root, `${path}/`, files) : files.has(path)) left = true;
    else rmSync(join(root, path), { recursive: true, force: true });
  }
  return left;
}

function contentOf(path: string): Buffer | undefined {
  const stats = statOf(path);
  return (
    stats && (stats.isSymbolicLink() ? Buffer.from(`link to ${readlinkSync(path)}`) : readFileSync(path))
  );
}

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    // Deleted, or a file has taken its folder's place.
    return undefined;
  }
}
