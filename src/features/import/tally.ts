import { hasCode, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { NOTICES } from "../../core/secrets/notices.js";
import { withoutPrivate, withoutPrivateIn } from "../../core/secrets/private.js";
import { clip } from "../../core/text.js";
import { type Warned, warned } from "../../engine/warnings.js";

export interface Skips {
  readonly reason: string;
  readonly count: number;
  /** The first few. */
  readonly places: string[];
  /** The format never imports such entries, as with a transcript's tool output. */
  readonly onPurpose?: true;
}

export interface Counted extends Warned {
  /** Entries that were added or brought up to date. Links are only in `counts`. */
  readonly imported: number;
  /** By what they became, such as `memory`, `todo` or `link`. */
  readonly counts: Record<string, number>;
  /** All entries that were left out, of which `present` came with an earlier import. */
  readonly skipped: number;
  readonly present: number;
  /** By reason, the most frequent first. */
  readonly skips: Skips[];
  /** The first few entries that were skipped for a fault, each with its place. */
  readonly reasons: string[];
  /** Captured texts that were over the limit, and were cut to it. */
  readonly cut: number;
}

export const PRESENT = "It is here already, or was forgotten since.";
const CUT = "The text was over the limit, and its end was cut off.";
const OTHER = "Other faults. --report names each.";
const [MOST_REASONS, MOST_GROUPS, MOST_PLACES] = [20, 50, 3];

/** What became of each entry. It stays small however many there are: `report` is told of every one. */
export class ImportTally {
  imported = 0;
  readonly #counts: Record<string, number> = {};
  readonly #skips = new Map<string, { count: number; places: string[]; onPurpose?: true }>();
  readonly #reasons: string[] = [];
  readonly #warnings = new Set<string>();
  readonly #report?: (row: object) => void;
  #cut = 0;
  #lastShortened?: string;

  constructor(report?: (row: object) => void) {
    this.#report = report && ((row) => report(withoutPrivateIn(row)));
  }

  add(type: string, count = 1): void {
    this.imported += count;
    this.addBeside(type, count);
  }

  /** For what only ties entries together, or is made for their sake. */
  addBeside(type: string, count = 1): void {
    if (count > 0) this.#counts[type] = (this.#counts[type] ?? 0) + count;
  }

  skip(place: string, reason: string, { onPurpose = false } = {}): void {
    this.#report?.({ place, reason });
    const isListed = reason === PRESENT || this.#skips.has(reason) || this.#skips.size < MOST_GROUPS;
    const name = isListed ? reason : OTHER;
    const group = this.#skips.get(name) ?? {
      count: 0,
      places: [],
      ...(onPurpose && isListed && { onPurpose }),
    };
    this.#skips.set(name, group);
    if (++group.count <= MOST_PLACES) group.places.push(clip(place, LIMITS.summaryLength));
  }

  fault(place: string, problem: string): void {
    const reason = clip(problem, LIMITS.passageLength);
    this.skip(place, reason);
    if (this.#reasons.length < MOST_REASONS)
      this.#reasons.push(reason.startsWith(place) ? reason : `${place}: ${reason}`);
  }

  /** An entry that is refused stops no other. */
  async attempt<Result>(place: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!hasCode(error, "invalid_input", "already_exists", "ambiguous", "wrong_state", "forbidden"))
        throw error;
      this.fault(place, error.message);
      return undefined;
    }
  }

  cut(place: string): void {
    this.#report?.({ place, reason: CUT, cut: true });
    if (++this.#cut <= MOST_PLACES) this.warn(`${place}: ${CUT}`);
  }

  /** By a private tag that has no partner. */
  shortened(place: string): void {
    if (place === this.#lastShortened) return;
    this.#lastShortened = place;
    this.#report?.({ place, reason: NOTICES.unpaired, cut: true });
    this.warn(`${withoutPrivate(place)}: ${NOTICES.unpaired}`);
  }

  warn(...warnings: string[]): void {
    for (const warning of warnings) if (this.#warnings.size < MOST_REASONS) this.#warnings.add(warning);
  }

  /** For a source in which every entry is at fault. */
  nothingRead(path: string): RookeryError {
    return new RookeryError("invalid_input", `Nothing in ${path} could be read.`, this.#reasons[0]!);
  }

  result(): Counted {
    const skips = [...this.#skips].map(([reason, group]) => ({ reason, ...group }));
    return {
      imported: this.imported,
      counts: this.#counts,
      skipped: skips.reduce((sum, { count }) => sum + count, 0),
      present: this.#skips.get(PRESENT)?.count ?? 0,
      skips: skips.toSorted((a, b) => b.count - a.count),
      reasons: this.#reasons,
      cut: this.#cut,
      ...warned([...this.#warnings]),
    };
  }
}
