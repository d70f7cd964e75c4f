/** Every number in ranking. One setting serves all data; `docs/recall.md` says what each does. */
export const WEIGHTS = {
  /** BM25: how soon repeats stop counting, and how much length counts against a memory. */
  saturation: 1.5,
  lengthPenalty: 0.7,
  /** Beside a plain word. */
  whole: 1,
  fragment: 0.3,
  completion: 0.55,
  typo: 0.7,
  /** What holding a rare code of the query is worth, beside all its words. */
  code: 0.7,
  /** What a memory gets for a word that it lacks, and that the one before it in its thread has. */
  neighbours: 0.45,
  /** The share of a question's score that goes to the memory after it. */
  reply: 0.35,
  /** The share of its thread's score. */
  thread: 0.8,
  /** A memory of this many words takes half as much from its neighbours. */
  selfSufficient: 30,
  /** In a thread, the power of its length by which a remark counts less than a whole statement. */
  substance: 0.3,
  /** The loss for being all questions. */
  question: 0.15,
  /** The gain for a person or a period that the query names, and for a date in answer to "when". */
  person: 0.5,
  period: 2.5,
  spokenDate: 2.5,
  when: 0.3,
  /** The gain for a part of a thread from just after that period. */
  soonAfter: 1.5,
  /** What lying in the period is worth by itself, beside all the words of the query, if no match does. */
  timeAlone: 0.2,
  /** The gain for holding the whole query word for word, and for having all its words side by side. */
  verbatim: 0.2,
  phrases: 0.1,
  /** What a rare word of the best match is worth, beside a word of the query. */
  echo: 0.45,
  /** The loss for saying the same as a better hit. */
  copy: 0.3,
  /** The most that each of kind, confidence, pin and age can change a score. */
  tieBreak: 0.01,
  /** What being clearly close in meaning is worth, beside having all the words of the query. */
  meaning: 1.1,
  /** How much of that a short remark in a thread loses, since a model cannot tell what it is about. */
  meaningOfRemarks: 0.4,
  /** How much of its neighbours' closeness is mixed into its own. */
  meaningAround: 0.4,
  /** What the reranking model's best is worth, beside the best hit before it. */
  deep: 1,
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
