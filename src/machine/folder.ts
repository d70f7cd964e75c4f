import { isUtf8 } from "node:buffer";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { RookeryError, systemCode } from "../core/errors.js";
import { describeBytes } from "../core/limits.js";
import { writeUserFile } from "./atomic-write.js";
import { isInside, resolvedPath } from "./paths.js";

/** Names may hold slashes. `most` is in bytes. */
export interface Folder {
  readonly path: string;
  pathOf(name: string): string;
  names(): string[];
  readonly has: (name: string) => boolean;
  bytes(name: string, most: number): Uint8Array;
  /** Refuses what is not UTF-8, and names the line. */
  text(name: string, most: number): string;
  /** All at once or not at all. */
  write(name: string, content: string | Uint8Array, executable?: boolean): Promise<void>;
  remove(name: string): void;
}

export function folderAt(path: string, boundary = path): Folder {
  const isWithin = (name: string): boolean => {
    if (name.includes("\0")) return false;
    const [root, file] = [resolvedPath(boundary), resolvedPath(join(path, name))];
    // Git runs its hooks, and its settings may hold a token.
    return isInside(root, file) && !relative(root, file).toLowerCase().split(sep).includes(".git");
  };
  const fileAt = (name: string): string => {
    if (isWithin(name)) return join(path, name);
    throw new RookeryError(
      "invalid_input",
      `${join(path, name)} leads out of ${boundary}.`,
      "Copy the file in.",
    );
  };
  const has = (name: string): boolean =>
    isWithin(name) && existsSync(join(path, name)) && statSync(join(path, name)).isFile();
  const bytes = (name: string, most: number): Buffer => {
    const file = fileAt(name);
    if (!has(name)) throw new RookeryError("not_found", `There is no file ${file}.`, "Check the path.");
    if (statSync(file).size > most)
      throw new RookeryError("invalid_input", `${file} is over ${describeBytes(most)}.`, "Split it.");
    try {
      return readFileSync(file);
    } catch (cause) {
      throw new RookeryError(
        "invalid_input",
        `${file} cannot be read (${systemCode(cause)}).`,
        "Check its permissions.",
        { cause },
      );
    }
  };
  return {
    path,
    pathOf: (name) => join(path, name),
    names: () =>
      isWithin(".") && existsSync(path) && statSync(path).isDirectory() ? readdirSync(path).toSorted() : [],
    has,
    bytes,
    text(name, most) {
      const content = bytes(name, most);
      if (isUtf8(content) && !content.includes(0)) return content.toString();
      const line =
        content
          .toString()
          .split("\n")
          .findIndex((one) => /[\0\ufffd]/.test(one)) + 1;
      throw new RookeryError(
        "invalid_input",
        `${join(path, name)}, line ${line}: it is not UTF-8.`,
        "Save the file as UTF-8.",
      );
    },
    async write(name, content, executable = false) {
      writeUserFile(fileAt(name), content);
      if (executable) chmodSync(fileAt(name), 0o755);
    },
    remove: (name) => rmSync(fileAt(name)),
  };
}
