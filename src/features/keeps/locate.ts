import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { RookeryError } from "../../core/errors.js";
import type { Context } from "../../engine/operation.js";
import { isInside, pathInProject, resolvedPath } from "../../machine/paths.js";
import { keepAround, keepsFor } from "./choose.js";
import type { KeepPath } from "./git/explain.js";

/** A path from the working directory, or else from the folder of the one keep that has it. */
export function locate(context: Context, typed: string): KeepPath {
  const absolute = context.scope.absolute(typed);
  const real = resolvedPath(absolute);
  // First, since a MEMFS may lie in its keep's folder.
  const mirroring = keepsFor(context).find(({ memfs }) => memfs !== undefined && isInside(memfs, real));
  if (mirroring)
    return { keep: mirroring, path: relative(mirroring.memfs!, real).replaceAll(sep, "/"), inMemfs: true };
  const keep = keepAround(context, absolute);
  if (keep) return { keep, path: relative(resolvedPath(keep.folder), real).replaceAll(sep, "/") };
  // A link that leads out of a keep is still one of its files.
  const holder = keepAround(context, dirname(absolute));
  if (holder) return { keep: holder, path: pathInProject(absolute, resolvedPath(holder.folder)) };
  const [only, ...others] = isAbsolute(typed)
    ? []
    : keepsFor(context).filter(({ folder }) => existsSync(join(folder, typed)));
  if (only && others.length === 0) return locate(context, join(only.folder, typed));
  throw only
    ? new RookeryError("ambiguous", `Several keeps have a ${typed}.`, "Give its whole path.")
    : new RookeryError("not_found", `${absolute} is in no keep.`, "`rookery keep list` shows their folders.");
}
