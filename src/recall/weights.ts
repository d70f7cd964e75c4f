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
};

/** What makes a hit confident, counted in words that only one memory has. */
export const CONFIDENCE = {
  /** How much of the query a hit must match. */
  share: 1 / 3,
  /** A longer query is about several things, and asks no more of a hit than one of this worth. */
  mostWanted: 8,
  person: 2,
  /** In an empty store, in a very large one, and the number of memories at which it is between the two. */
  unknownWord: { least: 0.5, most: 2, halfway: 100 },
};
