import type { Context } from "../operation.js";

/** Longer than a hook or most commands last, so that no step comes between their calls. */
const START_MS = 2000;
const REST_MS = 300;

/** Lets whoever uses a store take its rebuild further: in the background while it stays, and by a step as it leaves. */
export class RebuildHelper {
  readonly #perform: (work: (context: Context) => Promise<void>) => Promise<void>;
  #timer?: NodeJS.Timeout;
  #isOver = false;

  constructor(perform: (work: (context: Context) => Promise<void>) => Promise<void>) {
    this.#perform = perform;
  }

  /** Tells it that a rebuild is under way. */
  notice(): void {
    const pace = { restMs: REST_MS, inBackground: true, isOver: () => this.#isOver };
    const finish = async (): Promise<void> => {
      await this.#attempt(async (context) => (await import("./steps.js")).finishRebuild(context, pace));
      this.#timer = undefined;
    };
    if (!this.#isOver) this.#timer ??= setTimeout(() => void finish(), START_MS).unref();
  }

  async close(): Promise<void> {
    if (this.#isOver) return;
    this.#isOver = true;
    clearTimeout(this.#timer);
    if (this.#timer)
      await this.#attempt(async (context) => (await import("./steps.js")).helpRebuild(context));
  }

  /** Nobody asked for this work, so it fails no call. `doctor` does the same, and tells what stops it. */
  async #attempt(work: (context: Context) => Promise<void>): Promise<void> {
    await this.#perform(work).catch(() => {});
  }
}
