import { RookeryError } from "../../../core/errors.js";
import { plural } from "../../../core/text.js";
import type { RawEvent } from "../../port.js";
import { damaged } from "../failures.js";
import { stampOf } from "../read-only.js";
import { Remains } from "./remains.js";

/** Pages through the events of a damaged file, which it searches once for as long as the file stays the same. */
export class ReadableEvents {
  readonly #file: string;
  #known?: { stamp: string; remains: Remains };

  constructor(file: string) {
    this.#file = file;
  }

  after(sequence: number, limit: number, damage: string): RawEvent[] {
    const stamp = stampOf(this.#file);
    if (this.#known?.stamp !== stamp) this.close();
    const { remains } = (this.#known ??= { stamp, remains: new Remains(this.#file) });
    const page = remains.after(sequence, limit);
    const [readable, missing] = [remains.sequences.length, remains.expected - remains.sequences.length];
    if (page.length > 0 || (missing === 0 && !remains.endIsLost)) return page;
    const { problem, nextStep } = damaged(this.#file, damage);
    const lack =
      missing > 0
        ? `${remains.endIsLost ? "at least " : ""}${missing} could not`
        : "there may have been more";
    throw new RookeryError(
      "damaged",
      `This is not the whole log: ${plural(readable, "event")} could be read, and ${lack}. ${problem}`,
      nextStep,
      { details: { readable, missing } },
    );
  }

  close(): void {
    this.#known?.remains.close();
    this.#known = undefined;
  }
}
