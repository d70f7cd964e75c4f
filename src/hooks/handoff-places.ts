import { relative, sep } from "node:path";
import { isInside } from "../local/paths.js";
import type { Scene } from "./scene.js";

export interface HandOffPlace {
  readonly folder: string;
  /** From the project's top. */
  readonly changed: readonly string[];
}

/** Where a conversation leaves its hand-off: in each project that it changed, or else in the one that it saves to. */
export function handOffPlaces({ cwd, above, notes: { files = [] } }: Scene): HandOffPlace[] {
  if (!above) return [{ folder: cwd, changed: files }];
  const places = above.projects
    .map((folder) => ({
      folder,
      changed: files
        .filter((file) => isInside(folder, file))
        .map((file) => relative(folder, file).replaceAll(sep, "/")),
    }))
    .filter(({ changed }) => changed.length > 0);
  return places.length > 0 ? places : [{ folder: cwd, changed: [] }];
}
