import type { EventSource } from "../core/events.js";
import { defined } from "../core/objects.js";
import type { Workplace } from "../operations/operation.js";
import { readCheckouts } from "./checkouts.js";
import { absolutePath } from "./paths.js";
import {
  branchOf,
  findRepository,
  folderMark,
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
      return {
        name: repositoryTitle(found),
        knownFolder: () =>
          readCheckouts(home)[folder]?.folder === found.commonFolder && !mayBeNamed(found)
            ? folder
            : undefined,
        marks: async () => (await import("./marks.js")).readMarks(found.commonFolder, home),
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
    anchor: async (path) =>
      (await import("./anchor.js")).anchorFile(absolutePath(path, "files", cwd), repository()?.root),
    absolute: (path) => absolutePath(path, "path", cwd),
    readExport: async (path) => (await import("./export-file.js")).readExport(path, home),
  };
}
