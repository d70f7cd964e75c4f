import { msOf } from "../../core/clock.js";
import type { LogEvent } from "../../core/events.js";
import { plural } from "../../core/text.js";
import { DAY_MS } from "../../core/time.js";
import type { Check } from "../../store/port.js";

const MINUTE_MS = 60_000;
/** Clocks that are set over a network agree far better than this. */
const TOLERATED_MS = MINUTE_MS;
/** After this long, a clock is taken to have been put right. */
const REPORTED_FOR_MS = 7 * DAY_MS;

/** Finds clocks that disagree: an event that is dated later than one which arrived after it and had seen it. */
export class Skew {
  readonly #origin: string;
  readonly #now: number;
  #latest?: { readonly time: number; readonly origin: string };
  #worst = { ms: 0, ahead: "" };

  constructor(origin: string, now: Date) {
    this.#origin = origin;
    this.#now = now.getTime();
  }

  /** Takes the log's events in their order of arrival. */
  add({ time: written, origin, clock, source }: LogEvent): void {
    // An import keeps its source's times.
    if (source?.imported !== undefined) return;
    const time = Date.parse(written);
    if (this.#latest && msOf(clock) >= this.#latest.time) this.#compare(time);
    if (time > (this.#latest?.time ?? 0)) this.#latest = { time, origin };
  }

  check(): Omit<Check, "name"> {
    this.#compare(this.#now);
    const { ms, ahead } = this.#worst;
    if (ms <= TOLERATED_MS) return { ok: true, detail: "the machines that wrote here agree on the time" };
    const gap =
      ms < DAY_MS ? plural(Math.round(ms / MINUTE_MS), "minute") : plural(Math.round(ms / DAY_MS), "day");
    const whose = ahead === this.#origin ? "this machine" : `another machine (origin ${ahead})`;
    return {
      ok: true,
      warning: true,
      detail: `clock skew: ${whose} dated events ${gap} ahead of a clock that came after them. Set the time on each machine.`,
    };
  }

  #compare(time: number): void {
    if (!this.#latest || this.#now - this.#latest.time > REPORTED_FOR_MS) return;
    const ms = this.#latest.time - time;
    if (ms > this.#worst.ms) this.#worst = { ms, ahead: this.#latest.origin };
  }
}
