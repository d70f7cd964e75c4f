/** The time that a hook has for its answer. */
export class HookDeadline {
  readonly #limitMs: number;
  readonly #elapsedMs: () => number;
  #isMissed = false;

  constructor(limitMs: number, elapsedMs: () => number) {
    this.#limitMs = limitMs;
    this.#elapsedMs = elapsedMs;
  }

  /** Whether `race` has given up. The work that it waited for may still be running, but nobody gets its result. */
  get isMissed(): boolean {
    return this.#isMissed;
  }

  msLeft(): number {
    return this.#limitMs - this.#elapsedMs();
  }

  /** One that leaves this much time for what comes after it. */
  earlierBy(ms: number): HookDeadline {
    return new HookDeadline(this.#limitMs - ms, this.#elapsedMs);
  }

  /** The result of `work`, or an error that starts with `problem` once the time is up. */
  race<Result>(problem: string, work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        this.#isMissed = true;
        reject(new Error(`${problem}, so the hook gave up after ${Math.round(this.#limitMs)} ms.`));
      };
      const timer = setTimeout(giveUp, Math.max(1, this.msLeft()));
      work.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }
}
