import { createReadStream, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { isInside } from "../../../machine/paths.js";
import { type HeldSource, isClutter, requireFew, type SourceListing } from "./held.js";

const CHUNK_BYTES = 256 * 1024;

export function heldAt(path: string, name: string, { size, mtime }: Stats): HeldSource {
  return {
    name,
    size,
    path,
    modifiedAt: mtime.toISOString(),
    chunks: () => createReadStream(path, { highWaterMark: CHUNK_BYTES }),
  };
}

/** A cloned repository must not lead the import to the user's other files, so no link is followed out. */
export function listFolder(root: string): SourceListing {
  const listing: SourceListing = { files: [], passedOver: [] };
  const real = realpathSync.native(root);
  const visit = (name: string, isLink: boolean, depth: number): string | undefined => {
    const path = join(root, name);
    if (isLink && !isInside(real, realpathSync.native(path)))
      return "A link leads out of the folder. Import what it points to by its own path.";
    const stats = statSync(path);
    if (stats.isFile()) requireFew(listing.files.push(heldAt(path, name, stats)), root);
    // What a linked folder holds is listed where it really is.
    if (!stats.isDirectory() || isLink) return undefined;
    if (depth > LIMITS.import.depth) return `A folder is over ${LIMITS.import.depth} levels deep.`;
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if (isClutter(entry.name)) continue;
      const place = name === "" ? entry.name : `${name}/${entry.name}`;
      let reason: string | undefined;
      try {
        reason = visit(place, entry.isSymbolicLink(), depth + 1);
      } catch (error) {
        if (!systemCode(error)) throw error;
        reason = `It cannot be read (${systemCode(error)}).`;
      }
      if (reason) listing.passedOver.push({ place, reason });
    }
    return undefined;
  };
  visit("", false, 0);
  return listing;
}

/** In any letter case. */
export function heldBeside(file: string, name: string): HeldSource | undefined {
  let path = dirname(file);
  try {
    for (const part of name.split("/")) {
      const names = readdirSync(path);
      const found = names.includes(part)
        ? part
        : names.find((one) => one.toLowerCase() === part.toLowerCase());
      if (found === undefined) return undefined;
      path = join(path, found);
    }
    const stats = statSync(path);
    const isWithin = isInside(realpathSync.native(dirname(file)), realpathSync.native(path));
    return stats.isFile() && isWithin ? heldAt(path, name, stats) : undefined;
  } catch (error) {
    if (!systemCode(error)) throw error;
    return undefined;
  }
}
