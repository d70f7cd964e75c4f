import { isOwn, unsavedInKeep } from "./git/checkpoint.js";
import { Git } from "./git/git.js";
import type { Keep } from "./git/keep.js";
import { isSegment } from "./git/layout.js";
import { addressOf } from "./git/remote.js";
import { findingsInCommits, requireNoSecret } from "./git/secret-gate.js";
import { baseOf, countUnpushed, dropUnpushedEvents, uncommit, unpushed } from "./git/unpushed.js";
import type { Outbox } from "./outbox.js";
import type { Outgoing } from "./publish.js";
import { findingsInEvents, requireConsent } from "./share-gates.js";

// The two moments at which a sync holds a shared keep to its gates. `tip` is the remote's commit.

/** Before the merge: what earlier syncs, or the user, committed and did not push. */
export async function reviewUnpushed(
  keep: Keep,
  tip: string | undefined,
  home: string,
  squash = false,
): Promise<void> {
  const git = new Git(keep.folder);
  if (squash && (await countUnpushed(git, tip)) > 0) await uncommit(git, await baseOf(git, tip));
  await dropUnpushedEvents(git, tip, (await unsavedInKeep(keep, home)).paths.some(isSegment));
  if ((await countUnpushed(git, tip)) === 0) return;
  requireNoSecret(await findingsInCommits(git, tip), keep.allowed);
}

/** Before events are written to the segments. */
export async function approve(
  keep: Keep,
  tip: string | undefined,
  home: string,
  events: readonly Outgoing[],
  outbox: Outbox,
): Promise<void> {
  const files = outbox.team.confirmed.size > 0 ? [] : await filesToLeave(keep, tip, home);
  requireNoSecret(await findingsInEvents(events), keep.allowed);
  await requireConsent(events, files, outbox, () => addressOf(new Git(keep.folder), keep.remote));
}

async function filesToLeave(keep: Keep, tip: string | undefined, home: string): Promise<string[]> {
  const committed = await new Git(keep.folder).ask([
    "log",
    "-z",
    "--name-only",
    "--format=",
    ...unpushed(tip),
  ]);
  const paths = [...(await unsavedInKeep(keep, home)).paths, ...(committed?.split("\0") ?? [])];
  return [...new Set(paths)].filter((path) => path !== "" && !isOwn(path));
}
