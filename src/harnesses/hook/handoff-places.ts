import { relative, sep } from "node:path";
import { isInside } from "../../machine/paths.js";
import type { Hook } from "./hook.js";
import type { ConversationState } from "./state.js";

export interface HandOffPlace {
  readonly folder: string;
  /** From the project's top. */
  readonly changed: readonly string[];
}

/** Where a conversation leaves its hand-off: in each project that it changed, or else in the one that it saves to. */
export function handOffPlaces({ cwd, above }: Hook, { files = [] }: ConversationState): HandOffPlace[] {
  if (!above) return [{ folder: cwd, changed: files }];
  // The innermost first, since that one holds a file.
  const folders = [...above.projects, above.folder].toSorted((a, b) => b.length - a.length);
  const places = folders
    .map((folder) => ({
      folder,
      changed: files
        .filter((file) => folders.find((one) => isInside(one, file)) === folder)
        .map((file) => relative(folder, file).replaceAll(sep, "/")),
    }))
    .filter(({ changed }) => changed.length > 0);
  return places.length > 0 ? places : [{ folder: cwd, changed: [] }];
}
