import { chmodSync, chownSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, RookeryError, systemCode } from "../core/errors.js";
import { resolvedPath } from "./paths.js";

export interface WriteOptions {
  /** Unless given, only the file's owner can read it. */
  readonly mode?: number;
  /** A file that can be made again need not wait for the disk. */
  readonly durable?: boolean;
  /**
   * Where the content lies meanwhile, on the same disk. A writer that holds a lock names a fixed place, so that
   * what a crash leaves there is cleared by the next write and is never committed to git.
   */
  readonly draft?: string;
  readonly owner?: { readonly uid: number; readonly gid: number };
}

/** A reader sees the old content or the new. A link in the file's place is replaced, and not followed. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  { mode = 0o600, durable = true, draft = `${path}.${process.pid}`, owner }: WriteOptions = {},
): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  rmSync(draft, { force: true });
  try {
    writeFileSync(draft, content, { flag: "wx", mode, flush: durable });
    if (owner) {
      // Only root can give a file away. The umask may have cut the mode.
      if (process.getuid?.() === 0) chownSync(draft, owner.uid, owner.gid);
      chmodSync(draft, mode);
    }
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** For a file that a person also edits. It keeps its mode and owner, and a link to it. */
export function writeUserFile(path: string, content: string | Uint8Array, modeIfNew = 0o666): void {
  try {
    const real = resolvedPath(path);
    const before = statSync(real, { throwIfNoEntry: false });
    mkdirSync(dirname(real), { recursive: true });
    writeAtomically(real, content, { mode: before ? before.mode & 0o7777 : modeIfNew, owner: before });
  } catch (cause) {
    const code = systemCode(cause);
    throw new RookeryError(
      code === "ENOSPC" ? "disk_full" : "storage",
      `${path} could not be written (${code ?? messageOf(cause)}).`,
      "Check its folder's permissions and free space.",
      { cause },
    );
  }
}
