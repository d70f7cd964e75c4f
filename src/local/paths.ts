import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { invalidField } from "../core/errors.js";

/** An absolute path. `~` is expanded here because settings files pass through no shell. */
export function absolutePath(path: string, field: string, from = "."): string {
  if (path.trim() === "" || path.includes("\0"))
    throw invalidField(field, "is not a path", "Give a file or folder.");
  return resolve(from, /^~(?:[/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : path);
}

export function homeFolder(given: string | undefined): string {
  return absolutePath(given ?? (process.env.ROOKERY_HOME || "~/.rookery"), "home");
}
