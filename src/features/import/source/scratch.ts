import { createWriteStream, lstatSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { systemCode } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { isRunning } from "../../../machine/processes.js";
import type { HeldSource } from "./held.js";

const PREFIX = "rookery-import-";

/** What is open or copied while a source is read. The copies are in a folder that only the user can read. */
export class Scratch {
  readonly #open: { close(): void }[] = [];
  #folder?: string;
  #count = 0;

  newPath(): string {
    this.#folder ??= mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`));
    return join(this.#folder, String((this.#count += 1)));
  }

  async copyOf(file: HeldSource, path = this.newPath()): Promise<string> {
    await pipeline(file.chunks(), createWriteStream(path));
    return path;
  }

  /** For a copy that is open. It can still be read, and the system frees it however this process ends. */
  unlink(copy: string): void {
    // Windows removes no open file, so there it waits for `close`.
    if (process.platform === "win32") return;
    rmSync(copy);
    if (readdirSync(this.#folder!).length > 0) return;
    rmSync(this.#folder!, { recursive: true });
    this.#folder = undefined;
  }

  closing<Open extends { close(): void }>(open: Open): Open {
    this.#open.push(open);
    return open;
  }

  close(): void {
    for (const open of this.#open.splice(0)) open.close();
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }
}

/** Removes what an import left that was killed while it made a copy. Those of 0.1.0 name no process, and go by their age. */
export function dropLeftCopies(): void {
  try {
    for (const name of readdirSync(tmpdir()).filter((one) => one.startsWith(PREFIX))) {
      const [folder, pid] = [join(tmpdir(), name), /^(\d+)-/.exec(name.slice(PREFIX.length))?.[1]];
      const stats = lstatSync(folder, { throwIfNoEntry: false });
      if (!stats?.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) continue;
      const isOld = Date.now() - stats.mtimeMs > LIMITS.repeatMs;
      const isLeft =
        pid === undefined ? isOld && name.length === PREFIX.length + 6 : isOld || !isRunning(Number(pid));
      if (isLeft) rmSync(folder, { recursive: true, force: true });
    }
  } catch (error) {
    // Most sources need no temporary folder.
    if (!systemCode(error)) throw error;
  }
}
