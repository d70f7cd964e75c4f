import { join } from "node:path";
import { messageOf } from "../../core/errors.js";
import { type ChangedFile, changedFiles } from "./changes.js";
import type { Scene } from "./scene.js";
import { keptName } from "./turns.js";

const MOST_NOTED = 1000;
const MOST_REPOSITORIES = 4;

/** One event asks git once about each time, though the hand-off and the reminder both want to know. */
const asked = new WeakMap<Scene, Map<string, Promise<ChangedFile[] | undefined>>>();

/** Nothing if git cannot tell. The hook goes on without, and `doctor` hears of it. */
export function changedSince(
  scene: Scene,
  since: number,
  folder = scene.cwd,
): Promise<ChangedFile[] | undefined> {
  const answers = asked.get(scene) ?? new Map<string, Promise<ChangedFile[] | undefined>>();
  const question = `${since} ${folder}`;
  const answer =
    answers.get(question) ??
    changedFiles(folder, since, scene.msLeft() / 2, scene.above?.edited).catch((error: unknown) => {
      scene.warn(
        `${messageOf(error)} Without git's answer there is no reminder, and hand-offs list no files.`,
      );
      return undefined;
    });
  asked.set(scene, answers.set(question, answer));
  return answer;
}

/**
 * Turn by turn, since what changes before or between a conversation's turns is somebody else's work.
 * Where git cannot tell, the next event asks about this turn again.
 */
export async function noteFiles(scene: Scene, since: number | undefined, ends: boolean): Promise<void> {
  const { notes } = scene;
  const changed = since === undefined ? undefined : await changedAnywhere(scene, since);
  if (changed && ends) notes.workingSince = undefined;
  if (!changed?.length) return;
  notes.files = [...new Set([...changed, ...(notes.files ?? [])])].slice(0, MOST_NOTED);
  if (notes.turn) notes.turn.changed = true;
}

/** Paths from the repository's top, or whole ones where the conversation started above its repositories. */
async function changedAnywhere(scene: Scene, since: number): Promise<string[] | undefined> {
  const namesIn = async (root?: string): Promise<string[] | undefined> =>
    (await changedSince(scene, since, root))
      ?.slice(0, MOST_NOTED)
      .map(({ path }) => keptName(path, scene.notes));
  if (!scene.above) return namesIn();
  const found = await Promise.all(
    [...scene.above.projects.slice(0, MOST_REPOSITORIES), scene.above.folder].map(async (root) =>
      (await namesIn(root))?.map((path) => join(root, path)),
    ),
  );
  return found.includes(undefined) ? undefined : found.flatMap((paths) => paths ?? []);
}
