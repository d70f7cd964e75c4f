import type { EventSource } from "../../core/events.js";
import type { Workplace } from "../../engine/workplace.js";
import { recallNotesIn } from "../../features/memory/links/recall-notes.js";
import { pageFolderAt } from "../../features/pages/local/page-folder.js";
import type { Client } from "../../features/projects/local/caller.js";
import { readCheckouts } from "../../features/projects/local/checkouts.js";
import { locate } from "../../features/projects/local/locate.js";
import { plainMark, usedFolders } from "../../features/projects/local/plain-folders.js";
import { revokedCheckouts } from "../../features/projects/trust/verdicts.js";
import { dropHookNotes } from "../../harnesses/hook/purge.js";
import { absolutePath } from "../../machine/paths.js";
import { checkoutOf, folderMark, repositoryAt } from "../../machine/repository.js";
import { projectSide } from "./project-side.js";

/** With `caller`, each call goes where that caller's conversation works. */
export function localWorkplace(
  home: string,
  cwd: string | undefined,
  given: EventSource = {},
  caller?: Client,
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
    views: async () => (await import("../../features/views/folders.js")).viewFoldersIn(home),
    folderAt: async (path, boundary) => (await import("../../machine/folder.js")).folderAt(path, boundary),
    dropHookNotes: () => dropHookNotes(home),
    dropLeftCopies: async () => (await import("../../features/import/source/scratch.js")).dropLeftCopies(),
    absolute: (path) => absolutePath(path, "path", cwd),
    readExport: async (path) => (await import("../../features/home/export-file.js")).readExport(path, home),
    homeFiles: async () => (await import("../../features/home/files/disk.js")).homeFilesIn(home),
    unfinishedCall: async () => (await import("../../machine/unfinished.js")).unfinishedCall(home),
    surroundings: async () =>
      (await import("../../features/import/source/surroundings.js")).surroundingsOf(home, cwd, (folder) =>
        localWorkplace(home, folder, given),
      ),
  };
}
