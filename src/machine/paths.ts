import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { invalidField } from "../core/errors.js";

/** An absolute path. `~` is expanded here because settings files pass through no shell. */
export function absolutePath(path: string, field: string, from = "."): string {
  if (path.trim() === "" || path.includes("\0"))
    throw invalidField(field, "is not a path", "Give a file or folder.");
  return resolve(from, /^~(?:[/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : path);
}

/** With links followed, as far as the path exists. */
export function resolvedPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(resolvedPath(dirname(path)), basename(path));
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** A file's path from the project's root, or its whole path outside that. The file itself may be a link. */
export function pathInProject(file: string, root: string | undefined): string {
  const real = join(resolvedPath(dirname(file)), basename(file));
  return (root !== undefined && isInside(root, real) ? relative(root, real) : real).replaceAll(sep, "/");
}

/** Nothing for a path outside `root`. A link to a place inside stands for that place. */
export function findInProject(
  file: string,
  root: string,
): { path: string; kind?: "file" | "folder" } | undefined {
  const path = [resolvedPath(file), file]
    .map((one) => pathInProject(one, root))
    .find((one) => !isAbsolute(one));
  if (path === undefined) return undefined;
  return existsSync(file) ? { path, kind: statSync(file).isDirectory() ? "folder" : "file" } : { path };
}

/** Where hooks keep their notes on conversations. */
export function conversationsFolder(home: string): string {
  return join(home, "hooks", "conversations");
}

export function homeFolder(given: string | undefined): string {
  return absolutePath(given ?? (process.env.ROOKERY_HOME || "~/.rookery"), "home");
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
