import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { systemCode } from "../../../core/errors.js";
import type { Worker } from "../../../core/worker.js";
import { absolutePath, isInside, resolvedPath } from "../../../machine/paths.js";
import { findRepository } from "../../../machine/repository.js";
import { type Client, trailOf } from "./caller.js";
import { foldersUpFrom, plainMark, usedFolders } from "./plain-folders.js";

export interface NamedFiles {
  /** As they were typed. */
  readonly paths: readonly string[];
  /** The call saves outside any project. */
  readonly global: boolean;
}

/** Which projects a call is about. */
export interface Location {
  /** A folder of the project that it saves to. */
  readonly folder?: string;
  /** Folders of other projects that its conversation works in. */
  readonly followed?: readonly string[];
  /** A harness works in `folder`, so the folders around it are nothing to it. */
  readonly standsAlone?: boolean;
  readonly worker?: Worker;
}

export function locate(home: string, given: string, caller: Client, { paths, global }: NamedFiles): Location {
  const cwd = resolvedPath(given);
  const trail = trailOf(home, cwd, caller);
  const { session, server } = caller;
  const worker = session === undefined ? { session: trail?.session, process: server } : { session };
  const followed = (trail?.followed ?? []).filter((root) => existsSync(root));
  if (findRepository(cwd))
    return { folder: cwd, followed: trail ? [...followed, trail.folder] : [], standsAlone: true, worker };

  // A path from a folder's top would mean nothing in the other places that a global memory is read in.
  if (global && paths.length > 0) return { worker };

  const startsInProject = trail !== undefined && foldersUpFrom(trail.folder).length > 0;
  const own = (trail && projectBelow(home, trail.folder, cwd)) ?? (startsInProject ? trail.folder : cwd);
  const savesTo = own === trail?.folder ? followed.find((root) => root === trail.savesTo) : undefined;
  const holders = new Set(paths.map((path) => projectOfPath(home, own, absolutePath(path, "files", cwd))));
  const [holder = own] = holders.size === 1 ? holders : [];
  return {
    folder: paths.length > 0 ? holder : (savesTo ?? own),
    followed: [...followed, own],
    standsAlone: trail !== undefined || server !== undefined,
    worker,
  };
}

/** The top of the repository that holds a path, or of a project without git below `start`. The path need not exist. */
export function projectOfPath(home: string, start: string, path: string): string | undefined {
  let folder = path;
  while (!(existsSync(folder) && statSync(folder).isDirectory()) && folder !== dirname(folder))
    folder = dirname(folder);
  try {
    return findRepository(folder)?.root ?? projectBelow(home, start, folder);
  } catch (error) {
    // A folder that cannot be entered is no project of this user's.
    if (systemCode(error) === undefined) throw error;
    return undefined;
  }
}

/** The nearest folder that something was saved in, on the way up from `folder` to just below `start`. */
function projectBelow(home: string, start: string, folder: string): string | undefined {
  const between = foldersUpFrom(folder).filter((one) => one !== start && isInside(start, one));
  const used = between.length > 0 ? usedFolders(home) : {};
  return between.find((one) => Object.hasOwn(used, plainMark(one) ?? ""));
}
