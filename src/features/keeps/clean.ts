import type { Context } from "../../engine/operation.js";
import { eventsAfter } from "../../engine/replay.js";
import type { Git } from "./git/git.js";
import { objectsAt, withEvents } from "./git/history.js";
import type { Keep } from "./git/keep.js";
import { EVENTS_FOLDER } from "./git/layout.js";
import { blankLine } from "./git/segment-text.js";
import { editSegments } from "./git/segments.js";
import { countUnpushed } from "./git/unpushed.js";
import { leavingOut, leftOutOf } from "./left-out.js";

/** Takes out of the segments all that the log has erased, and the projects that the keep leaves out. */
export async function cleanSegments(context: Context, keep: Keep): Promise<void> {
  const leftOut = await leftOutOf(context, keep);
  await context.read(async (snapshot) => {
    const erased = new Set<unknown>();
    for await (const { event } of eventsAfter(snapshot, 0)) if (event.payload === null) erased.add(event.id);
    const allowed = leftOut && leavingOut(snapshot, leftOut, async () => true);
    await editSegments(keep.folder, async (event) => {
      const kept = erased.has(event.id) ? blankLine(event) : event;
      return allowed ? allowed(kept) : kept;
    });
  });
}

/** Whether an earlier sync left events in the keep that it could not push. */
export async function hasUnpushedEvents(git: Git, tip: string | undefined): Promise<boolean> {
  return (await countUnpushed(git, tip, [EVENTS_FOLDER])) > 0;
}

/**
 * Events that were committed and not pushed may have been purged or left out since. Then those commits get the
 * remote's segments, and the next commit has the clean ones. Call it after the remote's commits are merged.
 */
export async function cleanUnpushed(
  context: Context,
  keep: Keep,
  git: Git,
  tip: string | undefined,
): Promise<void> {
  const blanks = ["diff", "--quiet", "--text", "--no-ext-diff", "--no-textconv", '-S"payload":null'];
  const since = tip ?? (await git.run(["mktree"], { input: "" }));
  const hasPurge = !(await git.attempt([...blanks, since, "--", EVENTS_FOLDER])).ok;
  if (!hasPurge && !(await leftOutOf(context, keep))) return;
  await cleanSegments(context, keep);
  const head = await git.commitAt("HEAD");
  if (head === undefined) return;
  const [pushed] = await objectsAt(git, tip === undefined ? [] : [tip], EVENTS_FOLDER);
  await git.run(["update-ref", "HEAD", await withEvents(git, head, pushed, tip), head]);
}
