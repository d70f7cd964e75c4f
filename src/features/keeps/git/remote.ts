import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { RookeryError } from "../../../core/errors.js";
import { CONFIG_FILE } from "./config.js";
import { Git, type GitResult, withoutCredentials } from "./git.js";
import type { Keep } from "./keep.js";
import { gitFolderOf } from "./layout.js";
import { plainBranchIn } from "./refs.js";

type Tracking = Pick<Keep, "remote" | "branch" | "remoteBranch">;

export interface Fetched {
  readonly branch: string;
  /** Nothing while the remote has no such branch. */
  readonly tip?: string;
}

export function trackingRef({ remote, branch, remoteBranch = branch }: Tracking): string {
  return `refs/remotes/${remote}/${remoteBranch}`;
}

export async function addressOf(git: Git, remote: string): Promise<string> {
  return withoutCredentials((await git.ask(["config", `remote.${remote}.url`])) ?? remote);
}

/** Fails as `unreachable`. */
export async function fetchKeep(git: Git, keep: Tracking): Promise<Fetched> {
  const known = keep.remoteBranch === undefined ? undefined : await fetchBranch(git, keep, keep.remoteBranch);
  if (known) return known;
  // The branch may have been renamed since it was last seen.
  const listed = await branchOf(git, keep);
  const fetched = listed === undefined ? undefined : await fetchBranch(git, keep, listed);
  if (fetched) return fetched;
  const branch = listed ?? keep.remoteBranch ?? (await unbornBranchOf(git, keep.remote)) ?? keep.branch;
  const ref = trackingRef({ ...keep, remoteBranch: branch });
  if (await git.commitAt(ref)) await git.run(["update-ref", "-d", ref]);
  return { branch };
}

/** Nothing if the remote has no such branch. */
async function fetchBranch(git: Git, keep: Tracking, branch: string): Promise<Fetched | undefined> {
  const ref = trackingRef({ ...keep, remoteBranch: branch });
  const flags = ["--progress", "--no-tags", "--no-recurse-submodules", "--no-prune"];
  const result = await git.attempt(["fetch", ...flags, keep.remote, `+refs/heads/${branch}:${ref}`]);
  if (result.ok) return { branch, tip: await git.commitAt(ref) };
  if (result.complaint.includes("couldn't find remote ref")) return undefined;
  throw await unreachable(git, keep, result);
}

/** Never by force. */
export function push(git: Git, remote: string, branch: string): Promise<GitResult> {
  return git.attempt(["push", "--progress", "--no-follow-tags", remote, `HEAD:refs/heads/${branch}`]);
}

/** The text of the keep's settings in a commit, if it holds a keep. */
export async function configAt(git: Git, commit: string): Promise<Buffer | undefined> {
  const { ok, stdout } = await git.attempt(["cat-file", "blob", `${commit}:${CONFIG_FILE}`]);
  return ok ? stdout : undefined;
}

/** The remote's default branch, so that a plain clone of it shows the keep. Nothing while it is empty. */
async function branchOf(git: Git, keep: Tracking): Promise<string | undefined> {
  const result = await git.attempt(["ls-remote", "--symref", keep.remote, "HEAD", "refs/heads/*"]);
  if (!result.ok) throw await unreachable(git, keep, result);
  const listed = result.stdout.toString();
  const heads = [...listed.matchAll(/^[0-9a-f]+\trefs\/heads\/(.+)$/gm)].map(([, name]) => name!);
  const usual = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listed)?.[1];
  return (
    [usual, keep.branch, "main", "master"].find((name) => name !== undefined && heads.includes(name)) ??
    heads[0]
  );
}

/** Only a clone is told which branch an empty remote expects. */
async function unbornBranchOf(git: Git, remote: string): Promise<string | undefined> {
  const scratch = mkdtempSync(join(gitFolderOf(git.folder), "rookery-clone-"));
  try {
    const address = await git.run(["remote", "get-url", remote]);
    if (!(await git.attempt(["clone", "--quiet", "--bare", "--template=", "--", address, scratch])).ok)
      return undefined;
    return (
      plainBranchIn(scratch) ??
      (await new Git(scratch).ask(["--git-dir=.", "symbolic-ref", "--short", "HEAD"]))
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function unreachable(git: Git, { remote }: Tracking, { complaint }: GitResult): Promise<RookeryError> {
  return new RookeryError(
    "unreachable",
    `The remote ${await addressOf(git, remote)} cannot be reached:\n${complaint}`,
    "Everything is saved on this machine, and the next sync pushes it. Check the address, the network and your git credentials.",
  );
}
