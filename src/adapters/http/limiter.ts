import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { TokenHolder } from "../../features/team/access.js";
import { RateLimiterMemory, RateLimiterRes } from "./libraries.js";

const { windowSeconds, waits } = LIMITS.request;

/** What one credential may ask of one process. */
export class Limiter {
  readonly #rate: number;
  readonly #requests: RateLimiterMemory;
  readonly #waits = new Map<string, number>();

  /** `rate` is in requests a second. */
  constructor(rate: number) {
    this.#rate = rate;
    this.#requests = new RateLimiterMemory({ points: rate * windowSeconds, duration: windowSeconds });
  }

  async admit(caller: TokenHolder): Promise<void> {
    await this.#requests.consume(keyOf(caller)).catch((refusal: unknown) => {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      const problem = `This token has made over ${this.#rate * windowSeconds} requests in ${windowSeconds} seconds.`;
      throw limited(problem, Math.max(1, Math.ceil(refusal.msBeforeNext / 1000)));
    });
  }

  /** For a stream, or a call that waits. Gives the function that ends it. */
  hold(caller: TokenHolder): () => void {
    const key = keyOf(caller);
    const add = (count: number): void => {
      const held = (this.#waits.get(key) ?? 0) + count;
      if (held > waits)
        throw limited(`This token has ${waits} streams and waiting calls open.`, windowSeconds);
      if (held === 0) this.#waits.delete(key);
      else this.#waits.set(key, held);
    };
    add(1);
    return () => add(-1);
  }
}

function keyOf({ workspace, credential }: TokenHolder): string {
  return `${workspace} ${credential}`;
}

function limited(problem: string, retryAfter: number): RookeryError {
  return new RookeryError("rate_limited", problem, `Try again in ${retryAfter} s.`, {
    details: { retryAfter },
  });
}
