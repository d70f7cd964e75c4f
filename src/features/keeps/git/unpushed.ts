import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "./git.js";
import { EVENTS_FOLDER, ownFolder } from "./layout.js";

// Commits that have not left are taken back only in a shared keep, and only so that something does not leave.

export async function countUnpushed(
  git: Git,
  tip: string | undefined,
  paths: readonly string[] = [],
): Promise<number> {
  if (await isAllPushed(git, tip)) return 0;
  return Number((await git.ask(["rev-list", "--count", ...unpushed(tip), ...paths])) ?? 0);
}

/** Takes back the commits after `base`. The files stay as they are, and the reflog keeps the commits. */
export async function uncommit(git: Git, base: string | undefined): Promise<void> {
  await git.run(base ? ["reset", "--quiet", "--soft", base] : ["update-ref", "-d", "HEAD"]);
  await git.run(["read-tree", base ?? "--empty"]);
}

/**
 * Drops the events that an earlier sync wrote and could not push, to be written anew from the log:
 * a record may have been purged or made private since. Call it before the remote's commits are merged.
 */
export async function dropUnpushedEvents(
  git: Git,
  tip: string | undefined,
  uncommitted: boolean,
): Promise<void> {
  const listed = (await isAllPushed(git, tip))
    ? undefined
    : await git.ask([
        "rev-list",
        "--no-merges",
        "--topo-order",
        "--reverse",
        ...unpushed(tip),
        EVENTS_FOLDER,
      ]);
  const [first] = listed?.split("\n") ?? [];
  if (!first && !uncommitted) return;
  if (first) await uncommit(git, await git.commitAt(`${first}^`));
  else await git.ask(["reset", "--quiet", "--", EVENTS_FOLDER]);
  rmSync(join(ownFolder(git.folder), "events"), { recursive: true, force: true });
  const input = await git.bytes(["ls-files", "-z", "--", EVENTS_FOLDER]);
  await git.run(["checkout-index", "--force", "--index", "-z", "--stdin"], { input });
}

/** For a command that walks commits. Paths may follow. */
export function unpushed(tip: string | undefined): string[] {
  return ["--full-history", "HEAD", ...(tip ? ["--not", tip] : []), "--"];
}

/** The last commit that both sides have. */
export async function baseOf(git: Git, tip: string | undefined): Promise<string | undefined> {
  const head = await git.commitAt("HEAD");
  return head === tip ? tip : head && tip && git.ask(["merge-base", head, tip]);
}

/** As far as that shows without a walk through the commits. */
async function isAllPushed(git: Git, tip: string | undefined): Promise<boolean> {
  return [undefined, tip].includes(await git.commitAt("HEAD"));
}
