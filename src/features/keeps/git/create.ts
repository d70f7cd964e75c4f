import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { hasCode } from "../../../core/errors.js";
import { repositoryAt } from "../../../machine/repository.js";
import { type Purpose, purposeIn, requirePurpose, storedConfigIn, writeConfig } from "./config.js";
import { Git, withoutCredentials } from "./git.js";
import type { Keep } from "./keep.js";
import { checkOut } from "./merge.js";
import { configAt, type Fetched, fetchKeep } from "./remote.js";
import { baseOf } from "./unpushed.js";

export interface PreparedKeep extends Pick<Keep, "remote" | "branch" | "remoteBranch"> {
  /** The remote holds a keep already. */
  readonly joined: boolean;
  /** The folder pushed to another address before. */
  readonly moved: boolean;
  readonly warnings: string[];
}

/** Makes a folder a repository that knows the remote, and takes over a keep that is there. It pushes nothing. */
export async function prepareFolder(
  folder: string,
  address: string,
  purpose: Purpose,
  known: Keep | undefined,
): Promise<PreparedKeep> {
  const stored = storedConfigIn(folder);
  if (stored) requirePurpose(stored, purpose, folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const git = new Git(folder);
  const isNew = !repositoryAt(folder);
  if (isNew) await git.run(["init", "--quiet"]);

  const addressIn = async (name: string): Promise<string | undefined> =>
    isNew ? undefined : git.ask(["config", `remote.${name}.url`]);
  // A repository that has an origin of its own keeps it.
  const remote =
    known?.remote ?? (((await addressIn("origin")) ?? address) === address ? "origin" : "rookery");
  const before = await addressIn(remote);
  const point = (to: string): Promise<string> =>
    git.run(["remote", before === undefined ? "add" : "set-url", "--", remote, to]);
  await point(address);
  let branch = (await git.branch()) ?? known?.branch ?? "main";
  const moved = before !== undefined && before !== address;

  // What was seen at one address says nothing of another.
  const forgetSeen = async (): Promise<void> => {
    const input = await git.bytes(["for-each-ref", "--format=delete %(refname)", `refs/remotes/${remote}/`]);
    await git.run(["update-ref", "--no-deref", "--stdin"], { input });
  };
  if (moved) await forgetSeen();
  const upstream = moved || isNew ? undefined : await upstreamOf(git, branch, remote);

  let fetched: Fetched;
  let config: Buffer | undefined;
  try {
    fetched = await fetchKeep(git, { remote, branch, remoteBranch: upstream });
    config = fetched.tip === undefined ? undefined : await configAt(git, fetched.tip);
    const place = `The remote ${withoutCredentials(address)}`;
    if (config) requirePurpose(purposeIn(config, place), purpose, place);
  } catch (error) {
    if (hasCode(error, "unreachable"))
      return {
        remote,
        branch,
        remoteBranch: upstream,
        joined: false,
        moved,
        warnings: [`${error.problem}\nA sync will commit, and push once it can.`],
      };
    await (before === undefined ? git.run(["remote", "remove", remote]) : point(before));
    if (moved) await forgetSeen();
    throw error;
  }

  const isForeign = fetched.tip !== undefined && !config && !(await baseOf(git, fetched.tip));
  const warnings = isForeign
    ? [
        `The remote has commits and no keep. A sync merges its files with this keep's, and whoever can read it can then read the keep.`,
      ]
    : [];
  if (!(await git.commitAt("HEAD"))) {
    branch = fetched.branch;
    if (branch !== (await git.branch())) await git.run(["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
    if (fetched.tip && readdirSync(folder).length === 1) await checkOut(git, fetched.tip);
  }
  if (config && !storedConfigIn(folder)) writeConfig(folder, config);
  return { remote, branch, remoteBranch: fetched.branch, joined: config !== undefined, moved, warnings };
}

async function upstreamOf(git: Git, branch: string, remote: string): Promise<string | undefined> {
  if ((await git.ask(["config", `branch.${branch}.remote`])) !== remote) return undefined;
  return (await git.ask(["config", `branch.${branch}.merge`]))?.replace("refs/heads/", "");
}

export function isLocalAddress(address: string): boolean {
  return existsSync(address) || !/^[^/\\]{2,}:/.test(address);
}
