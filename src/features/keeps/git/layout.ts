import { lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { RookeryError } from "../../../core/errors.js";
import { repositoryAt } from "../../../machine/repository.js";

// Where things lie in a keep. Paths have forward slashes, as git gives them.

export const OWN_FOLDER = ".rookery";
export const EVENTS_FOLDER = `${OWN_FOLDER}/events`;
export const LEFT_OUT_FOLDER = `${OWN_FOLDER}/left-out`;
/** Its content changes each time the history is rewritten. */
export const REWRITE_MARK = `${OWN_FOLDER}/rewritten`;
export const ARCHIVE_FOLDER = "archive";
export const MIRROR_FOLDER = ".memory";

export function isSegment(path: string): boolean {
  return path.startsWith(`${EVENTS_FOLDER}/`) && path.endsWith(".jsonl");
}

/** Makes a folder in the keep. A link on the way could have been pulled, so it is not followed. */
export function ownFolder(keep: string, path = OWN_FOLDER): string {
  let folder = keep;
  for (const name of path.split("/")) {
    folder = join(folder, name);
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    if (!stats) mkdirSync(folder);
    else if (!stats.isDirectory())
      throw new RookeryError(
        "wrong_state",
        `${folder} must be a folder, and is a file or a link.`,
        "Move it away, then try again.",
      );
  }
  return folder;
}

export function gitFolderOf(keep: string): string {
  const repository = repositoryAt(keep);
  if (repository) return repository.gitFolder;
  throw new RookeryError(
    "git_failed",
    `The keep's folder ${keep} is missing, or is no git repository any more.`,
    "Run `rookery keep init` for it again, which brings back what the remote has.",
  );
}

/** For this machine's notes on a keep, which git never tracks. */
export function localFile(keep: string, name: string): string {
  return join(gitFolderOf(keep), `rookery-${name}`);
}
