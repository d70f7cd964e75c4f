import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { oneLine } from "../../core/text.js";
import { reminder } from "../../features/conversations/own-text.js";
import { NEXT, named, OWN_FOLDER, SHOB_FOLDER, STATE } from "../../features/pages/rules/page.js";
import { findRepository } from "../../machine/repository.js";
import type { Hook } from "./hook.js";
import type { ConversationState } from "./state.js";
import { changedSince } from "./turn-files.js";

const QUIET_MS = 15 * 60_000;

/** The reason for one more step, if the turn changed the repository and left STATE and NEXT behind. */
export async function reminderFor(
  hook: Hook,
  { remindedAt = -Infinity, turnStartedAt }: ConversationState,
): Promise<string | undefined> {
  const { call, cwd, pages, isOn, now } = hook;
  const resting = now - remindedAt < QUIET_MS;
  if (pages === undefined || !isOn("stop") || call.repeats || call.aborted || resting) return undefined;

  const [state = "", next = ""] = snapshotsIn(pages);
  // Where the pages are committed, a worktree has a copy of its own, which reaches the others by a merge.
  const root = findRepository(cwd)?.root ?? cwd;
  const copies = [OWN_FOLDER, SHOB_FOLDER].map((folder) => join(root, folder)).filter(existsSync);
  const savedAt = Math.max(
    ...[state, next, ...copies.flatMap(snapshotsIn)].map(
      (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0,
    ),
  );
  // Where the turn's start was not seen, whatever is newer than the pages is taken for its work.
  const since = turnStartedAt ?? savedAt;
  if (savedAt > since) return undefined;
  if (!(await changedSince(hook, since))?.length) return undefined;
  return reminder(oneLine(state), oneLine(next));
}

function snapshotsIn(folder: string): string[] {
  const files = readdirSync(folder).map((name) => ({ name }));
  return [STATE, NEXT].map((name) => join(folder, named(files, name)?.name ?? name));
}
