import { rmSync } from "node:fs";
import { join } from "node:path";
import type { EventSource } from "../core/events.js";
import { defined } from "../core/objects.js";
import type { PageFolder, Workplace } from "../operations/workplace.js";
import { PERSONAS } from "../personas/layout.js";
import { readCheckouts } from "./checkouts.js";
import { pageFolderAt } from "./page-folder.js";
import { absolutePath, conversationsFolder, findInProject, pathInProject } from "./paths.js";
import { recallNotesIn } from "./recall-notes.js";
import {
  branchOf,
  checkoutOf,
  findRepository,
  folderMark,
  mainRoot,
  mayBeNamed,
  type Repository,
  repositoryTitle,
} from "./repository.js";

/** Looks at the folder afresh each time: a server may outlive a `git init` or a change of branch. */
export function localWorkplace(home: string, cwd: string | undefined, given: EventSource = {}): Workplace {
  const repository = (): Repository | undefined => (cwd === undefined ? undefined : findRepository(cwd));
  return {
    checkout() {
      const found = repository();
      const folder = found && folderMark(found.commonFolder);
      if (!found || folder === undefined) return undefined;
      const pages = (): PageFolder => pageFolderAt(mainRoot(found), folder);
      return {
        name: repositoryTitle(found),
        knownFolder: () =>
          readCheckouts(home)[folder]?.folder === found.commonFolder && !mayBeNamed(found)
            ? folder
            : undefined,
        marks: async () => (await import("./marks.js")).readMarks(found.commonFolder, home),
        pages,
        survey: async () => (await import("./survey.js")).surveyOf(found),
        commitsAfter: async (time) => (await import("./tracking.js")).commitsAfter(found, time),
        tracking: async (wish) => (await import("./tracking.js")).tracking(found, pages().path, wish),
      };
    },
    source() {
      const found = repository();
      const source = defined({
        repository: found && repositoryTitle(found),
        branch: found && branchOf(found),
        ...given,
      });
      return Object.keys(source).length > 0 ? source : undefined;
    },
    worker() {
      const found = repository();
      return { session: given.session, worktree: found && folderMark(found.gitFolder) };
    },
    inProject(path) {
      const found = repository();
      return found && findInProject(absolutePath(path, "paths", cwd), found.root);
    },
    anchor: async (path) =>
      (await import("./anchor.js")).anchorFile(absolutePath(path, "files", cwd), repository()?.root),
    anchorCheck: async (patienceMs) =>
      (await import("./anchor-check.js")).anchorCheckIn(repository()?.root, patienceMs),
    recallNotes: recallNotesIn(home),
    anchorPaths: (path) =>
      [repository()?.root, undefined].map((root) => pathInProject(absolutePath(path, "files", cwd), root)),
    pageFolders: ({ folders }) => {
      const known = Object.entries(readCheckouts(home)).filter(
        ([mark, { folder }]) => folders.includes(mark) && folderMark(folder) === mark,
      );
      return known.map(([mark, { folder }]) => pageFolderAt(checkoutOf(folder), mark));
    },
    checkouts: () =>
      Object.entries(readCheckouts(home))
        .filter(([mark, { folder, used }]) => used && folderMark(folder) === mark)
        .map(([, { folder }]) => localWorkplace(home, checkoutOf(folder), given)),
    views: async () => (await import("./view-folders.js")).viewFoldersIn(home),
    async personaFolders() {
      const { folderAt } = await import("./folder.js");
      const root = repository()?.root;
      const [own, project] = [join(home, PERSONAS), root && join(root, ".rookery", PERSONAS)];
      // A person may link their own files from anywhere. A repository must not reach outside itself.
      return {
        home: folderAt(own, "/"),
        project: root && project && project !== own ? folderAt(project, root) : undefined,
      };
    },
    folderAt: async (path, boundary) => (await import("./folder.js")).folderAt(path, boundary),
    dropHookNotes: () => rmSync(conversationsFolder(home), { recursive: true, force: true }),
    absolute: (path) => absolutePath(path, "path", cwd),
    readExport: async (path) => (await import("./export-file.js")).readExport(path, home),
    surroundings: async () =>
      (await import("./surroundings.js")).surroundingsOf(home, cwd, (folder) =>
        localWorkplace(home, folder, given),
      ),
  };
}
