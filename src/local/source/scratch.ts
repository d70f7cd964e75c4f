import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Held } from "./held.js";

/** What is open or copied while a source is read. The copies are in a folder that only the user can read. */
export class Scratch {
  readonly #open: { close(): void }[] = [];
  #folder?: string;
  #count = 0;

  newPath(): string {
    this.#folder ??= mkdtempSync(join(tmpdir(), "rookery-import-"));
    return join(this.#folder, String((this.#count += 1)));
  }

  async copyOf(file: Held, path = this.newPath()): Promise<string> {
    await pipeline(file.chunks(), createWriteStream(path));
    return path;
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
