/** Every number in ranking. One setting serves all data; `docs/recall.md` says what each does. */
export const WEIGHTS = {
  /** BM25: how soon repeats stop counting, and how much length counts against a memory. */
  saturation: 1.2,
  lengthPenalty: 0.7,
  /** Beside a plain word. */
  whole: 1,
  fragment: 0.3,
  completion: 0.4,
  /** The share of a neighbour's score, and of its thread's, that goes to a memory with few words. */
  previous: 0.3,
  next: 0.15,
  thread: 0.8,
  /** A memory of this many words takes half as much from its context. */
  selfSufficient: 20,
  /** The gain for a person or a period that the query names. */
  person: 0.5,
  period: 1,
  /** The gain for holding the whole query word for word. */
  verbatim: 0.2,
  /** What a rare word of the best match is worth, beside a word of the query. */
  echo: 0.3,
  /** The most that each of kind, confidence, pin and age can change a score. */
  tieBreak: 0.01,
  /** How much of the query's weight a confident hit must match. */
  confidentShare: 0.35,
};
