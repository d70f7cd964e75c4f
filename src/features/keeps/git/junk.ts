import { closeSync, lstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";

const CACHES =
  /(?:^|\/)(?:node_modules|__pycache__|\.(?:cache|venv|tox|gradle|next|turbo|parcel-cache|(?:pytest|mypy|ruff)_cache))\//;
const BUILDS = /(?:^|\/)(?:dist|build|target|coverage)\//;
const DEBRIS = /(?:\.(?:pyc|o|obj|class|tmp|swp|tsbuildinfo)|~|(?:^|\/)(?:\.DS_Store|Thumbs\.db))$/;
const LARGE_BYTES = 10 * 1024 * 1024;
/** As far as git itself looks to tell binary from text. */
const SNIFFED_BYTES = 8000;

export interface Junk {
  /** The file, or the whole folder that it lies in. */
  readonly path: string;
  readonly reason: "a cache" | "build debris" | "a large binary";
}

export function junkAt(folder: string, path: string): Junk | undefined {
  const within = CACHES.exec(path) ?? BUILDS.exec(path);
  if (within)
    return {
      path: path.slice(0, within.index + within[0].length),
      reason: CACHES.test(path) ? "a cache" : "build debris",
    };
  if (DEBRIS.test(path)) return { path, reason: "build debris" };
  return isLargeBinary(join(folder, path)) ? { path, reason: "a large binary" } : undefined;
}

function isLargeBinary(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size <= LARGE_BYTES) return false;
  const [file, start] = [openSync(path, "r"), Buffer.alloc(SNIFFED_BYTES)];
  try {
    return start.subarray(0, readSync(file, start)).includes(0);
  } finally {
    closeSync(file);
  }
}
