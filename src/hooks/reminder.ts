import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { oneLine } from "../core/text.js";
import { changedFiles } from "../local/changes.js";
import { NEXT, named, STATE } from "../pages/page.js";
import { reminder } from "./own-text.js";
import type { Scene } from "./scene.js";

const QUIET_MS = 15 * 60_000;

/** The reason for one more step, if the turn changed the repository and left STATE and NEXT behind. */
export async function reminderFor({
  call,
  cwd,
  notes,
  pages,
  isOn,
  now,
  msLeft,
}: Scene): Promise<string | undefined> {
  const resting = now - (notes.remindedAt ?? -Infinity) < QUIET_MS;
  if (pages === undefined || !isOn("stop") || call.repeats || call.aborted || resting) return undefined;

  const files = readdirSync(pages).map((name) => ({ name }));
  const [state = "", next = ""] = [STATE, NEXT].map((name) => join(pages, named(files, name)?.name ?? name));
  const savedAt = Math.max(
    ...[state, next].map((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0),
  );
  // Where the turn's start was not seen, whatever is newer than the pages is taken for its work.
  const since = notes.turnStartedAt ?? savedAt;
  if (savedAt > since) return undefined;
  const changed = await changedFiles(cwd, since, msLeft() / 2);
  if (!changed.some(({ at }) => at > since)) return undefined;
  notes.remindedAt = now;
  return reminder(oneLine(state), oneLine(next));
}
