export type Signal =
  | "words"
  | "code"
  | "meaning"
  | "neighbours"
  | "thread"
  | "substance"
  | "question"
  | "person"
  | "period"
  | "soonAfter"
  | "spokenDate"
  | "when"
  | "echo"
  | "verbatim"
  | "phrases"
  | "standing"
  | "copy"
  | "deep";

/** What each signal added to a score, or took from it. */
export type Signals = Partial<Record<Signal, number>>;

export interface Scored {
  readonly document: number;
  /** The sum of its signals. */
  score: number;
  readonly signals: Signals;
}

export function add(entry: Scored, signal: Signal, amount: number): void {
  if (amount === 0) return;
  entry.signals[signal] = amount;
  entry.score += amount;
}

export function gain(entry: Scored, signal: Signal, share: number): void {
  add(entry, signal, entry.score * share);
}

/** Equal ones keep their order. */
export function byScore<Entry extends Scored>(entries: readonly Entry[]): Entry[] {
  return entries.toSorted((a, b) => b.score - a.score);
}
