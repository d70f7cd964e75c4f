import { dirname, isAbsolute } from "node:path";
import type { EventSource } from "../../core/events.js";
import type { Ports, Scope, Workplace } from "../../engine/workplace.js";
import { recallNotesIn } from "../../features/memory/links/recall-notes.js";
import { pageFolderAt } from "../../features/pages/local/page-folder.js";
import type { Client } from "../../features/projects/local/caller.js";
import { readCheckouts } from "../../features/projects/local/checkouts.js";
import { locate } from "../../features/projects/local/locate.js";
import { plainMark, usedFolders } from "../../features/projects/local/plain-folders.js";
import { revokedCheckouts } from "../../features/projects/trust/verdicts.js";
import { dropHookNotes } from "../../harnesses/hook/purge.js";
import { isFolder } from "../../machine/paths.js";
import { checkoutOf, findRepository, folderMark, repositoryAt } from "../../machine/repository.js";
import { localScope } from "./scope.js";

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
  const scopeIn = (folder: string): Scope => localScope(home, folder, given, { folder });
  const ports: Ports = {
    files: {
      home,
      folderAt: async (path, boundary) => (await import("../../machine/folder.js")).folderAt(path, boundary),
      dropHookNotes: () => dropHookNotes(home),
      unfinishedCall: async () => (await import("../../machine/unfinished.js")).unfinishedCall(home),
    },
    checkouts: {
      used: () => known().flatMap(({ used, root }) => (used ? scopeIn(root) : [])),
      revoked: () => revokedCheckouts(home),
      at(path) {
        if (!isAbsolute(path) || path.includes("\0")) return undefined;
        // A worktree or a subfolder may be gone while its repository is not.
        let folder = path;
        while (!isFolder(folder) && folder !== dirname(folder)) folder = dirname(folder);
        return folder === path || findRepository(folder) ? scopeIn(folder) : undefined;
      },
    },
    recallNotes: recallNotesIn(home),
    pageFolders: ({ folders }) =>
      known((mark) => folders.includes(mark)).map(({ mark, root }) => pageFolderAt(home, root, mark)),
    views: async () => (await import("../../features/views/folders.js")).viewFoldersIn(home),
    dropLeftCopies: async () => (await import("../../features/import/source/scratch.js")).dropLeftCopies(),
    readExport: async (path) => (await import("../../features/home/export-file.js")).readExport(path, home),
    homeFiles: async () => (await import("../../features/import/home-files/disk.js")).homeFilesIn(home),
    surroundings: async () =>
      (await import("../../features/import/source/surroundings.js")).surroundingsOf(home, cwd),
  };
  return {
    ports,
    scopeFor(input) {
      if (!input || !caller || cwd === undefined) return localScope(home, cwd, given, { folder: cwd });
      const named = {
        paths: (input.files ?? input.paths ?? []) as readonly string[],
        global: input.global === true,
      };
      return localScope(home, cwd, given, locate(home, cwd, caller, named));
    },
  };
}
