import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { relative } from "node:path";
import { clip } from "../../core/text.js";
import { projectOfPath } from "../../features/projects/local/locate.js";
import { foldersUpFrom } from "../../features/projects/local/plain-folders.js";
import { readTrail, type Trail, writeTrail } from "../../features/projects/local/trails.js";
import { absolutePath, isInside, resolvedPath } from "../../machine/paths.js";
import { findRepository } from "../../machine/repository.js";
import type { Hook } from "./hook.js";
import type { HookHost } from "./host.js";
import type { HookCall } from "./payload.js";
import { readState, stateFileOf } from "./state-file.js";
import { keptName } from "./turns.js";

// A conversation follows the projects whose files it touches.

const MOST_FOLLOWED = 8;
const MOST_PATHS = 50;
const STATES: Partial<Record<HookCall["moment"], Trail["state"]>> = {
  prompt: "working",
  edit: "working",
  stop: "idle",
  end: "ended",
};

/** ConversationState what one event shows of where its conversation works. */
export function follow({ home, harnessPid }: HookHost, call: HookCall, agent: string, cwd: string): Trail {
  const { harness, moment } = call;
  const session = call.session && clip(call.session, 200);
  const name = session ?? `${harness}-${cwd}`;
  const known = call.isFirst ? undefined : readTrail(home, name);
  // Some harnesses give the folder that their shell has moved to.
  const goesOn = known !== undefined && isInside(known.folder, cwd);
  let trail: Trail = {
    ...(goesOn ? known : { folder: cwd, followed: [], edited: [] }),
    harness,
    agent,
    session,
    parent: harnessPid,
    hasEdited: goesOn && known.hasEdited && moment !== "prompt",
    state: STATES[moment] ?? (goesOn && known.state === "working" ? "working" : "idle"),
  };
  const base = call.workdir === undefined ? cwd : absolutePath(call.workdir, "workdir", cwd);
  const pathsOf = (typed: readonly string[]): string[] =>
    typed
      .filter((path) => path.trim() !== "" && !path.includes("\0"))
      .slice(0, MOST_PATHS)
      .map((path) => resolvedPath(absolutePath(path, "files", base)));
  const named = pathsOf(call.words).filter((word) => isInside(trail.folder, word) && existsSync(word));
  for (const path of [base, ...named]) trail = touched(home, trail, path, false);
  const files = pathsOf(call.files);
  for (const path of files) trail = touched(home, trail, path, call.edits);
  if (call.edits && files.length > 0 && !findRepository(trail.folder)) {
    // A path is of use only whole, so one that holds a private word is not noted.
    const state = readState(stateFileOf(home, { harness, session: call.session }, cwd));
    const open = files.filter((file) => {
      const path = relative(trail.folder, file);
      return keptName(path, state) === path;
    });
    trail = { ...trail, edited: [...new Set([...open, ...trail.edited])].slice(0, MOST_PATHS) };
  }
  writeTrail(home, name, trail, known);
  return trail;
}

/** The folder that the conversation saves to, and its projects if it started outside any repository. */
export function foldersOf(
  { folder, followed, savesTo, edited }: Trail,
  cwd: string,
): Pick<Hook, "cwd" | "above"> {
  if (findRepository(folder)) return { cwd };
  const projects = followed.filter((root) => isBelow(folder, root) && existsSync(root));
  const current = findRepository(cwd)?.root ?? projects.find((root) => root === savesTo);
  return { cwd: current ?? folder, above: { folder, projects, edited } };
}

/** Whether the project at `root` is below `folder`. The user's home folder and a disk's root count as above every project. */
function isBelow(folder: string, root: string): boolean {
  return foldersUpFrom(folder).length === 0 || isInside(folder, root);
}

/** Plugins and version managers keep clones in hidden folders of the home folder, and agents read them in passing. */
function isToolsOwn(root: string, folder: string): boolean {
  const userHome = resolvedPath(homedir());
  return isInside(folder, userHome) && isInside(userHome, root) && relative(userHome, root).startsWith(".");
}

/** The trail after the conversation has read or edited `path`. */
function touched(home: string, trail: Trail, path: string, edits: boolean): Trail {
  const { folder } = trail;
  const ownRoot = findRepository(folder)?.root;
  const root = projectOfPath(home, folder, path);
  if (root === undefined || root === ownRoot) {
    const returns = edits && foldersUpFrom(folder).length > 0 && isInside(folder, path);
    return returns ? { ...trail, savesTo: undefined, hasEdited: true } : trail;
  }
  // A look at another project's file must not bring that project's memories into this one's conversation.
  const isWithin = isBelow(ownRoot ?? folder, root);
  if (!edits && (!isWithin || isToolsOwn(root, folder))) return trail;
  const moves = isWithin && ownRoot === undefined && (edits || !trail.hasEdited);
  const savesTo = moves ? root : trail.savesTo;
  const followed = [...new Set([savesTo ?? root, root, ...trail.followed])].slice(0, MOST_FOLLOWED);
  return { ...trail, followed, savesTo, hasEdited: trail.hasEdited || (moves && edits) };
}
