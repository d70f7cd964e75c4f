import { asRookeryError, RookeryError } from "../core/errors.js";

/** The calls that a service has under way. */
export class Calls {
  readonly #running = new Set<Promise<unknown>>();
  #closed = false;

  get closed(): boolean {
    return this.#closed;
  }

  /** Whatever `start` fails with becomes a `RookeryError`. */
  async run<Result>(start: () => Promise<unknown>): Promise<Result> {
    if (this.#closed) throw new RookeryError("wrong_state", "This Rookery is closed.", "Open it again.");
    const call = start();
    this.#running.add(call);
    try {
      return (await call) as Result;
    } catch (error) {
      throw asRookeryError(error);
    } finally {
      this.#running.delete(call);
    }
  }

  /** Refuses new ones, and waits for the rest. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#running);
  }
}
