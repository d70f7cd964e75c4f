import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { branchOf, repositoryAt } from "../../../machine/repository.js";

// A sync asks a dozen times where a branch stands. Where git's own files say so plainly, that takes no process.

/** What HEAD names where the refs are not kept as files. */
const PLACEHOLDER = ".invalid";

/** Nothing means that git has to be asked. */
export function plainBranch(folder: string): string | undefined {
  const repository = repositoryAt(folder);
  return repository && plainBranchIn(repository.gitFolder);
}

export function plainBranchIn(gitFolder: string): string | undefined {
  const branch = branchOf({ root: gitFolder, gitFolder, commonFolder: gitFolder });
  return branch === PLACEHOLDER ? undefined : branch;
}

/** Nothing means that git has to be asked, and no `commit` that there is no such ref. */
export function plainRef(folder: string, name: string): { commit?: string } | undefined {
  const [common, branch] = [repositoryAt(folder)?.commonFolder, plainBranch(folder)];
  const ref = name === "HEAD" ? `refs/heads/${branch}` : name;
  if (common === undefined || branch === undefined || !/^refs\/(?:heads|remotes)\//.test(ref))
    return undefined;
  try {
    const commit = readFileSync(join(common, ref), "latin1").trim();
    return /^[0-9a-f]{40,64}$/.test(commit) ? { commit } : undefined;
  } catch (error) {
    const isAbsent = (error as NodeJS.ErrnoException).code === "ENOENT";
    return isAbsent && !existsSync(join(common, "packed-refs")) ? {} : undefined;
  }
}
