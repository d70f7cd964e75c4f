import { join } from "node:path";
import { messageOf } from "../../core/errors.js";
import { type ChangedFile, changedFiles } from "./changes.js";
import type { Hook } from "./hook.js";
import type { ConversationState } from "./state.js";
import { keptName } from "./turns.js";

const MOST_NOTED = 1000;
const MOST_REPOSITORIES = 4;

/** Git's answers during one hook, since the hand-off and the reminder often ask the same. */
const asked = new WeakMap<Hook, Map<string, Promise<ChangedFile[] | undefined>>>();

/** The files that changed after `since`. If git fails, it warns and gives nothing, and the hook goes on. */
export function changedSince(
  hook: Hook,
  since: number,
  folder = hook.cwd,
): Promise<ChangedFile[] | undefined> {
  const answers = asked.get(hook) ?? new Map<string, Promise<ChangedFile[] | undefined>>();
  const question = `${since} ${folder}`;
  const answer =
    answers.get(question) ??
    changedFiles(folder, since, hook.msLeft() / 2, hook.above?.edited).catch((error: unknown) => {
      hook.warn(
        `${messageOf(error)} Without git's answer there is no reminder, and hand-offs list no files.`,
      );
      return undefined;
    });
  asked.set(hook, answers.set(question, answer));
  return answer;
}

/**
 * Adds the files that changed after `since`. It is asked turn by turn, because what changes before or between a
 * conversation's turns is somebody else's work. Gives nothing where git cannot tell.
 */
export async function withChangedFiles(
  hook: Hook,
  state: ConversationState,
  since: number | undefined,
): Promise<ConversationState | undefined> {
  const changed = since === undefined ? undefined : await changedAnywhere(hook, state, since);
  if (!changed?.length) return changed && state;
  const files = [...new Set([...changed, ...(state.files ?? [])])].slice(0, MOST_NOTED);
  return { ...state, files, turn: state.turn && { ...state.turn, changed: true } };
}

/** Paths from the repository's top, or whole ones where the conversation started above its repositories. */
async function changedAnywhere(
  hook: Hook,
  state: ConversationState,
  since: number,
): Promise<string[] | undefined> {
  const namesIn = async (root?: string): Promise<string[] | undefined> =>
    (await changedSince(hook, since, root))?.slice(0, MOST_NOTED).map(({ path }) => keptName(path, state));
  if (!hook.above) return namesIn();
  const found = await Promise.all(
    [...hook.above.projects.slice(0, MOST_REPOSITORIES), hook.above.folder].map(async (root) =>
      (await namesIn(root))?.map((path) => join(root, path)),
    ),
  );
  return found.includes(undefined) ? undefined : found.flatMap((paths) => paths ?? []);
}
