import { RookeryError } from "../../core/errors.js";
import { flag } from "../../engine/fields.js";
import { type Context, operation, requireHuman } from "../../engine/operation.js";
import { findKeep, withKeeps } from "./choose.js";
import { Git } from "./git/git.js";
import type { Keep } from "./git/keep.js";
import { addressOf, fetchKeep } from "./git/remote.js";
import { otherRemoteRefs, pushRewritten, staleRefs } from "./git/rewrite.js";
import { KEEP_NAME } from "./manage.js";
import { emptyReport, type KeepSynced } from "./report.js";
import { syncKeep } from "./sync.js";

export interface KeepRewritten {
  /** What the syncs before and after it did. */
  readonly synced: KeepSynced;
  /** Where the old history may still be. */
  readonly unreachable: string[];
}

const MOST_ATTEMPTS = 8;

export const rewriteKeep = operation({
  summary: "Take what was purged or left out from a keep's git history, here and on its remote. Humans only",
  fields: { keep: KEEP_NAME, yes: flag("Do not ask first") },
  readOnly: false,
  async run(context, input): Promise<KeepRewritten> {
    requireHuman(context, "rewrite a keep's history");
    return withKeeps(context, async () => {
      const keep = findKeep(context, input.keep);
      const git = new Git(keep.folder);
      const address = await addressOf(git, keep.remote);
      if (!input.yes)
        throw new RookeryError(
          "unconfirmed",
          `This syncs the keep ${keep.name}, then replaces its history here and at ${address}. Records, files and the files' history stay, and commits get new ids.`,
          `Nothing was done. Run \`rookery keep rewrite ${keep.name} --yes\`.`,
        );
      const synced = emptyReport(keep);
      await replaceHistory(context, keep, synced);
      await syncKeep(context, keep, synced, {});
      const here = await staleRefs(git, (await git.commitAt("HEAD"))!);
      const unreachable = [
        ...here.map((ref) => `${ref} in ${keep.folder}, until you delete it and rewrite again`),
        ...(await otherRemoteRefs(git, keep)).map((ref) => `${ref} at ${address}, until you delete it`),
        `unreachable objects at ${address}, until its host collects them (\`git gc --prune=now\` there)`,
        "other machines, until they next sync, and clones that Rookery does not sync",
      ];
      return { synced: { ...synced, warnings: [...new Set(synced.warnings)] }, unreachable };
    });
  },
});

/** A push that comes in between fails the lease, and is merged before the next attempt. */
async function replaceHistory(context: Context, keep: Keep, report: KeepSynced): Promise<void> {
  const git = new Git(keep.folder);
  for (let attempt = 1; ; attempt += 1) {
    await syncKeep(context, keep, report, { clean: true });
    const tip = (await git.commitAt("HEAD"))!;
    const result = await pushRewritten(git, keep, tip);
    if (result.ok) return;
    if (attempt === MOST_ATTEMPTS || (await fetchKeep(git, keep)).tip === tip)
      throw git.failure(
        "push",
        result,
        "The history is as it was. If the remote refuses forced pushes, allow one, then run this again.",
      );
  }
}
