import type { EventSource } from "../core/events.js";
import type { Workplace } from "../operations/workplace.js";
import type { Caller } from "./caller.js";
import { readCheckouts } from "./checkouts.js";
import { dropHookNotes } from "./hook-notes.js";
import { locate } from "./locate.js";
import { pageFolderAt } from "./page-folder.js";
import { absolutePath } from "./paths.js";
import { plainMark, usedFolders } from "./plain-folders.js";
import { projectSide } from "./project-side.js";
import { recallNotesIn } from "./recall-notes.js";
import { checkoutOf, folderMark, repositoryAt } from "./repository.js";
import { revokedCheckouts } from "./trust.js";

/** With `caller`, each call goes where that caller's conversation works. */
export function localWorkplace(
  home: string,
  cwd: string | undefined,
  given: EventSource = {},
  caller?: Caller,
): Workplace {
  /** The checkouts and folders that are still where this home last saw them. */
  const known = (
    wanted = (_mark: string): boolean => true,
  ): { mark: string; root: string; used?: boolean }[] => [
    ...Object.entries(readCheckouts(home))
      .filter(([mark, { folder }]) => wanted(mark) && folderMark(folder) === mark)
      .map(([mark, { folder, used }]) => ({ mark, root: checkoutOf(folder), used })),
    ...Object.entries(usedFolders(home))
      .filter(([mark, root]) => wanted(mark) && plainMark(root) === mark && !repositoryAt(root))
      .map(([mark, root]) => ({ mark, root, used: true })),
  ];
  return {
    ...projectSide(home, cwd, given, { folder: cwd }),
    forCall:
      caller && cwd !== undefined
        ? (named) => projectSide(home, cwd, given, locate(home, cwd, caller, named))
        : undefined,
    revokedCheckouts: () => revokedCheckouts(home),
    recallNotes: recallNotesIn(home),
    pageFolders: ({ folders }) =>
      known((mark) => folders.includes(mark)).map(({ mark, root }) => pageFolderAt(home, root, mark)),
    checkouts: () =>
      known()
        .filter(({ used }) => used)
        .map(({ root }) => localWorkplace(home, root, given)),
    views: async () => (await import("./view-folders.js")).viewFoldersIn(home),
    folderAt: async (path, boundary) => (await import("./folder.js")).folderAt(path, boundary),
    dropHookNotes: () => dropHookNotes(home),
    dropLeftCopies: async () => (await import("./source/scratch.js")).dropLeftCopies(),
    absolute: (path) => absolutePath(path, "path", cwd),
    readExport: async (path) => (await import("./export-file.js")).readExport(path, home),
    homeFiles: async () => (await import("../home-files/disk.js")).homeFilesIn(home),
    unfinishedCall: async () => (await import("./unfinished.js")).unfinishedCall(home),
    surroundings: async () =>
      (await import("./surroundings.js")).surroundingsOf(home, cwd, (folder) =>
        localWorkplace(home, folder, given),
      ),
  };
}
