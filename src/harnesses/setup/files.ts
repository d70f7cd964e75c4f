import { accessSync, constants, existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf, RookeryError } from "../../core/errors.js";
import { describeBytes } from "../../core/limits.js";

export const MOST_FILE_BYTES = 32 * 1024 * 1024;

/** A file's text with its byte order mark, or nothing if there is no file. */
export function readText(path: string): string | undefined {
  const refusal = (problem: string, nextStep: string): RookeryError =>
    new RookeryError("invalid_input", `${path} ${problem}.`, `${nextStep}, then run setup again.`, {
      details: { file: path },
    });
  let bytes: Buffer;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) {
      if (isLink(path)) throw refusal("is a link to a file that does not exist", "Mend or remove the link");
      return undefined;
    }
    if (!stats.isFile()) throw refusal("is not a file", "Move it away");
    if (stats.size > MOST_FILE_BYTES)
      throw refusal(`is over ${describeBytes(MOST_FILE_BYTES)}`, "Shorten it");
    bytes = readFileSync(path);
  } catch (error) {
    throw error instanceof RookeryError
      ? error
      : refusal(`cannot be read (${messageOf(error)})`, "Mend that");
  }
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw refusal("is not UTF-8", "Save it as UTF-8");
  }
}

/** For a file that need not parse, or even be readable. */
export function mentions(path: string, pattern: RegExp): boolean {
  try {
    return pattern.test(readText(path) ?? "");
  } catch {
    return false;
  }
}

export function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Where a path leads, whether or not its end exists yet. Harnesses often share a folder through a link. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** The folders that writing `path` would create, the outermost first. */
export function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return existsSync(folder) ? [] : [...missingFolders(folder), folder];
}

/** A rename would replace a read-only file, and root may write anything, so the mode is asked too. */
export function isWritable(path: string): boolean {
  const real = realPath(path);
  return [real, dirname(missingFolders(real)[0] ?? real)].filter(existsSync).every((needed) => {
    try {
      accessSync(needed, constants.W_OK);
      return (statSync(needed).mode & 0o222) !== 0;
    } catch {
      return false;
    }
  });
}
