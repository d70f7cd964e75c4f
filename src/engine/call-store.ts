import { hasCode, type RookeryError } from "../core/errors.js";
import type { Archive, Store } from "../store/port.js";

/** A hook can copy this much well within its deadline. */
const MOST_COPIED_BYTES = 64 * 1024 * 1024;

export function isUnwritable(error: unknown): error is RookeryError {
  return hasCode(error, "storage", "disk_full");
}

/**
 * The store that one call works on. A read may have to write first, such as a page's new text. Where the
 * home takes no writes, it goes on in a copy in memory, and answers as it otherwise would.
 */
export class CallStore {
  readonly #own: Store & Archive;
  readonly #onlyReads: boolean;
  #copy?: Store & Archive;

  constructor(own: Store & Archive, onlyReads: boolean) {
    this.#own = own;
    this.#onlyReads = onlyReads;
  }

  get current(): Store & Archive {
    return this.#copy ?? this.#own;
  }

  get isCopy(): boolean {
    return this.#copy !== undefined;
  }

  async writing<Result>(write: () => Promise<Result>): Promise<Result> {
    try {
      return await write();
    } catch (error) {
      if (await this.turnToCopy(error, MOST_COPIED_BYTES)) return write();
      throw error;
    }
  }

  /** After a write has failed. Gives whether it is worth trying again. */
  async turnToCopy(error: unknown, mostBytes: number): Promise<boolean> {
    if (!this.#onlyReads || this.#copy || !isUnwritable(error)) return false;
    this.#copy = await this.#own.inMemory(mostBytes);
    return this.isCopy;
  }

  async close(): Promise<void> {
    await this.#copy?.close();
  }
}
