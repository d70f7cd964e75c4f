import { basename, join } from "node:path";
import type { EventSource } from "../../core/events.js";
import { defined } from "../../core/objects.js";
import type { Scope } from "../../engine/workplace.js";
import { pageFolderAt } from "../../features/pages/local/page-folder.js";
import { readCheckouts } from "../../features/projects/local/checkouts.js";
import type { Location } from "../../features/projects/local/locate.js";
import {
  foldersUpFrom,
  noteUsedFolder,
  pathMarks,
  plainMark,
} from "../../features/projects/local/plain-folders.js";
import { superprojectsOf } from "../../features/projects/local/superprojects.js";
import type { Checkout, PageFolder } from "../../features/projects/port.js";
import { NO_MARKS } from "../../features/projects/project.js";
import { personasWait, trustOf } from "../../features/projects/trust/checkout-trust.js";
import { OWN_PERSONAS, PERSONAS } from "../../features/projects/trust/rules.js";
import { absolutePath, findInProject, isInside, pathInProject } from "../../machine/paths.js";
import {
  branchOf,
  findRepository,
  folderMark,
  mainRoot,
  mayBeNamed,
  type Repository,
  repositoryTitle,
} from "../../machine/repository.js";

/** For one call: it looks for the repository once. Typed paths start at `cwd`, which may lie outside the project. */
export function localScope(
  home: string,
  cwd: string | undefined,
  given: EventSource,
  { folder, followed = [], standsAlone, worker }: Location,
): Scope {
  const repository = lazy(() => (folder === undefined ? undefined : findRepository(folder)));
  const folders = (): string[] => (folder === undefined ? [] : foldersUpFrom(folder));
  const root = (): string | undefined => repository()?.root ?? folders()[0];
  return {
    checkout: lazy(() => {
      const found = repository();
      return found ? gitCheckout(home, found) : plainCheckout(home, folders()[0]);
    }),
    absolute: (path) => absolutePath(path, "path", cwd),
    neighbours: lazy(() => {
      const found = repository();
      const beside = (one: string): Scope => localScope(home, cwd, {}, { folder: one });
      // Those that were projects before a `git init` around them.
      const asPlain = (one: string): Scope => ({
        ...beside(one),
        checkout: () => plainCheckout(home, one),
        anchorPaths: (path) => [pathInProject(absolutePath(path, "files", cwd), one)],
      });
      const enclosing = found ? superprojectsOf(found).map((outer) => outer.root) : [];
      const others = new Set([...enclosing, ...followed.flatMap(withSuperprojects)]);
      others.delete(root() ?? "");
      const inside = folders().filter((one) => found && one !== found.root && isInside(found.root, one));
      const around = found || standsAlone ? [] : folders().slice(1);
      return [
        ...around.map((one) => ({ scope: beside(one), standsIn: true })),
        ...[...others].map((one) => ({ scope: beside(one), encloses: enclosing.includes(one) })),
        ...inside.map((one) => ({ scope: asPlain(one) })),
      ];
    }),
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
      // Not the followed one's: a conversation that moves on to another repository still holds its claims.
      const found = cwd === undefined ? undefined : findRepository(cwd);
      return { session: given.session, ...worker, worktree: found && folderMark(found.gitFolder) };
    },
    inProject(path) {
      const top = root();
      return top === undefined ? undefined : findInProject(absolutePath(path, "paths", cwd), top);
    },
    async anchor(path) {
      const file = absolutePath(path, "files", cwd);
      // No clone of a folder without git has to find the file, so it may lie anywhere.
      const isElsewhere = !repository() && pathInProject(file, root()) === pathInProject(file, undefined);
      return (await import("../../features/memory/anchors/anchor.js")).anchorFile(
        file,
        isElsewhere ? undefined : root(),
      );
    },
    anchorCheck: async (patienceMs) =>
      (await import("../../features/memory/anchors/anchor-check.js")).anchorCheckIn(root(), patienceMs),
    anchorPaths: (path) =>
      [root(), undefined].map((top) => pathInProject(absolutePath(path, "files", cwd), top)),
    async personaFolders() {
      const { folderAt } = await import("../../machine/folder.js");
      const top = root();
      const [own, project] = [join(home, PERSONAS), top && join(top, OWN_PERSONAS)];
      // A person may link their own files from anywhere. A repository must not reach outside itself.
      return {
        home: folderAt(own, "/"),
        project:
          top && project && project !== own && !personasWait(home, top) ? folderAt(project, top) : undefined,
      };
    },
  };
}

function withSuperprojects(folder: string): string[] {
  const found = findRepository(folder);
  return found ? [found, ...superprojectsOf(found)].map(({ root }) => root) : [folder];
}

function gitCheckout(home: string, found: Repository): Checkout | undefined {
  const folder = folderMark(found.commonFolder);
  if (folder === undefined) return undefined;
  const pages = (): PageFolder => pageFolderAt(home, mainRoot(found), folder, found.root);
  return {
    name: repositoryTitle(found),
    hasGit: true,
    knownFolders: () =>
      readCheckouts(home)[folder]?.folder === found.commonFolder && !mayBeNamed(found)
        ? [folder, plainMark(mainRoot(found)) ?? folder]
        : undefined,
    marks: async () =>
      (await import("../../features/projects/local/marks.js")).readMarks(found.commonFolder, home),
    pages,
    ...trustOf(home, found.root, pages, [folder, plainMark(mainRoot(found)) ?? folder]),
    survey: async () => (await import("../../features/pages/local/survey.js")).surveyOf(found.root, found),
    commitsAfter: async (time) =>
      (await import("../../features/pages/local/tracking.js")).commitsAfter(found, time),
    tracking: async (wanted) =>
      (await import("../../features/pages/local/tracking.js")).tracking(found, pages().path, wanted),
  };
}

function plainCheckout(home: string, folder: string | undefined): Checkout | undefined {
  const mark = folder && plainMark(folder);
  if (!folder || !mark) return undefined;
  const pages = (): PageFolder => pageFolderAt(home, folder, mark);
  return {
    name: basename(folder),
    hasGit: false,
    knownFolders: () => [mark],
    marks: async () => ({ ...NO_MARKS, folders: [mark, ...pathMarks(home, mark, folder)] }),
    noteUse: () => noteUsedFolder(home, mark, folder),
    pages,
    ...trustOf(home, folder, pages, [mark]),
    survey: async () => (await import("../../features/pages/local/survey.js")).surveyOf(folder),
    commitsAfter: async () => 0,
    tracking: async (wanted) =>
      (await import("../../features/pages/local/tracking.js")).trackingWithoutGit(folder, wanted),
  };
}

function lazy<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => (made ??= { value: make() }).value;
}
