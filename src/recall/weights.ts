/** Every number in ranking. One setting serves all data; `docs/recall.md` says what each does. */
export const WEIGHTS = {
  /** BM25: how soon repeats stop counting, and how much length counts against a memory. */
  saturation: 0.9,
  lengthPenalty: 0.5,
  /** Beside a plain word. */
  whole: 1,
  character: 0.5,
  completion: 0.4,
  /** The share of a neighbour's score, and of its thread's, that goes to a memory with few words. */
  previous: 0.4,
  next: 0.2,
  thread: 0.5,
  /** A memory of this many words takes half as much from its context. */
  selfSufficient: 20,
  /** The gain for a person or a period that the query names. */
  person: 0.5,
  period: 1,
  /** The gain for words that stand together as they do in the query. */
  phrase: 0.2,
  verbatim: 0.2,
  /** The most that each of kind, confidence, pin and age can change a score. */
  tieBreak: 0.01,
  /** How much of the query's weight a confident hit must match. */
  confidentShare: 0.45,
};
