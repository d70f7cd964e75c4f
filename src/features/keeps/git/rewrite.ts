import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { asUser } from "./checkpoint.js";
import type { Git, GitResult } from "./git.js";
import { commitsOf, objectsAt, withEvents } from "./history.js";
import type { Keep } from "./keep.js";
import { EVENTS_FOLDER, gitFolderOf, localFile, ownFolder, REWRITE_MARK } from "./layout.js";
import { trackingRef } from "./remote.js";

// A rewritten keep has its old commits without their segments, and then one commit with the segments as they are now
// and a new mark. A machine that finds another mark than its own does the same to its commits, and merges as usual.

/** Replaces the remote's branch, unless that has moved on from `tip`. This machine then follows like any other. */
export async function pushRewritten(git: Git, keep: Keep, tip: string): Promise<GitResult> {
  const env = { GIT_INDEX_FILE: localFile(git.folder, "rewrite-index") };
  for (const file of [env.GIT_INDEX_FILE, `${env.GIT_INDEX_FILE}.lock`]) rmSync(file, { force: true });
  const mark = await git.run(["hash-object", "-w", "--stdin"], { input: randomUUID() });
  await git.run(["read-tree", tip], { env });
  await git.run(["update-index", "--add", "--cacheinfo", `100644,${mark},${REWRITE_MARK}`], { env });
  const tree = await git.run(["write-tree"], { env });
  rmSync(env.GIT_INDEX_FILE);

  const message = "Rewrite the history without earlier segments";
  const made = await asUser(git, ["commit-tree", "-p", await withEvents(git, tip), "-m", message, tree]);
  if (!made.ok) throw git.failure("commit-tree", made);
  const branch = `refs/heads/${keep.remoteBranch}`;
  const flags = ["--progress", "--no-follow-tags", `--force-with-lease=${branch}:${tip}`];
  return git.attempt(["push", ...flags, keep.remote, `${made.stdout.toString().trim()}:${branch}`]);
}

/** Whether this clone still has history from before the remote's last rewrite. */
export async function wasRewritten(git: Git, tip: string | undefined): Promise<boolean> {
  const head = await git.commitAt("HEAD");
  if (head === undefined || tip === undefined || head === tip) return false;
  const [mark, own] = await objectsAt(git, [tip, head], REWRITE_MARK);
  if (mark === undefined || mark !== own) return mark !== undefined;
  // Someone has merged the new history into the old by hand, and a push would bring the old back.
  const unpushed = await commitsOf(git, head, tip);
  const [marks, segments] = [
    await objectsAt(git, unpushed, REWRITE_MARK),
    await objectsAt(git, unpushed, EVENTS_FOLDER),
  ];
  return segments.some((tree, index) => tree !== undefined && marks[index] !== mark);
}

/**
 * Takes every segment out of this clone, for the merge to bring the remote's and the log to add the rest. Other files
 * and their unpushed commits stay. If it is interrupted, the marks still differ and it runs again.
 */
export async function followRewrite(git: Git, keep: Keep): Promise<void> {
  const head = (await git.commitAt("HEAD"))!;
  await git.run(["update-ref", "HEAD", await withEvents(git, head), head]);
  await git.run(["rm", "-r", "--cached", "--force", "--quiet", "--ignore-unmatch", "--", EVENTS_FOLDER]);
  rmSync(join(ownFolder(git.folder), "events"), { recursive: true, force: true });

  for (const name of ["ORIG_HEAD", "FETCH_HEAD", "rookery-merge-index", "rookery-segment"])
    rmSync(join(gitFolderOf(git.folder), name), { force: true });
  // Not every reflog: the list of stashes is one.
  const refs = ["HEAD", `refs/heads/${keep.branch}`, trackingRef(keep), `refs/remotes/${keep.remote}/HEAD`];
  for (const ref of refs) await git.ask(["reflog", "expire", "--expire=all", ref]);
  await git.run(["gc", "--quiet", "--prune=now"]);
}

/** The branches, tags and stashes of this clone that still lead to earlier segments. They are the user's to delete. */
export async function staleRefs(git: Git, tip: string): Promise<string[]> {
  const stale = [];
  const others = await git.run(["for-each-ref", "--format=%(refname)", `--no-contains=${tip}`]);
  for (const ref of others.split("\n").filter(Boolean))
    if (await git.ask(["rev-list", "-1", "--full-history", ref, "--not", tip, "--", EVENTS_FOLDER]))
      stale.push(ref);
  return stale;
}

/** The remote's other branches and tags, which a rewrite leaves as they are. */
export async function otherRemoteRefs(git: Git, keep: Keep): Promise<string[]> {
  const listed = (await git.ask(["ls-remote", "--refs", keep.remote])) ?? "";
  const refs = listed.split("\n").flatMap((line) => line.split("\t")[1] ?? []);
  return refs.filter((ref) => ref !== `refs/heads/${keep.remoteBranch}`);
}
