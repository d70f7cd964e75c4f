import { messageOf } from "../core/errors.js";
import { type ChangedFile, changedFiles } from "../local/changes.js";
import type { Scene } from "./scene.js";

const MOST_NOTED = 1000;

/** One event asks git once about each time, though the hand-off and the reminder both want to know. */
const asked = new WeakMap<Scene, Map<number, Promise<ChangedFile[] | undefined>>>();

/** Nothing if git cannot tell. The hook goes on without, and `doctor` hears of it. */
export function changedSince(scene: Scene, since: number): Promise<ChangedFile[] | undefined> {
  const answers = asked.get(scene) ?? new Map<number, Promise<ChangedFile[] | undefined>>();
  const answer =
    answers.get(since) ??
    changedFiles(scene.cwd, since, scene.msLeft() / 2).catch((error: unknown) => {
      scene.warn(
        `${messageOf(error)} Without git's answer there is no reminder, and hand-offs list no files.`,
      );
      return undefined;
    });
  asked.set(scene, answers.set(since, answer));
  return answer;
}

/**
 * Turn by turn, since what changes before or between a conversation's turns is somebody else's work.
 * Where git cannot tell, the next event asks about this turn again.
 */
export async function noteFiles(scene: Scene, since: number | undefined, ends: boolean): Promise<void> {
  const { notes } = scene;
  const changed = since === undefined ? undefined : await changedSince(scene, since);
  if (changed && ends) notes.workingSince = undefined;
  if (!changed?.length) return;
  notes.files = [...new Set([...changed.map(({ path }) => path), ...(notes.files ?? [])])].slice(
    0,
    MOST_NOTED,
  );
  if (notes.turn) notes.turn.changed = true;
}
