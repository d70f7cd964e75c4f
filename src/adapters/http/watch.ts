import { setTimeout as sleep } from "node:timers/promises";
import type { Store } from "../../store/port.js";

const POLL_MS = 100;
const LONGEST_PAUSE_MS = 1000;

/** Tells all of a process's waiting calls when a workspace's log moves. It polls once for all, and only while one waits. */
export class Watch {
  readonly #store: Store;
  readonly #waiting = new Set<{ sequence: number; until: number; wake: () => void }>();
  #polling = false;

  constructor(store: Store) {
    this.#store = store;
  }

  /** See `Hosted.pause`. */
  pause(sequence: number): Promise<void> {
    return new Promise((wake) => {
      this.#waiting.add({ sequence, until: performance.now() + LONGEST_PAUSE_MS, wake });
      if (!this.#polling) void this.#poll();
    });
  }

  async #poll(): Promise<void> {
    this.#polling = true;
    while (this.#waiting.size > 0) {
      await sleep(POLL_MS);
      // On a failure all are woken, and each meets it in its own call.
      const head = await this.#store.read((snapshot) => snapshot.head()).catch(() => undefined);
      for (const waiter of this.#waiting) {
        if (head?.sequence === waiter.sequence && performance.now() < waiter.until) continue;
        this.#waiting.delete(waiter);
        waiter.wake();
      }
    }
    this.#polling = false;
  }
}
