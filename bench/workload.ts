import { readSet } from "./sets.js";

export interface Workload {
  readonly source: string;
  readonly texts: string[];
  readonly queries: string[];
}

const QUERIES = 350;

/** Sentences and questions from the recall sets. Without the sets, made-up words at natural frequencies. */
export function workloadOf(folder: string, names: readonly string[], count: number): Workload {
  const random = seeded(1);
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)]!;
  if (names.length === 0) {
    const word = (): string => `w${Math.floor(50 * 1000 ** random()).toString(36)}x`;
    const words = (length: number): string => Array.from({ length }, word).join(" the ");
    const texts = Array.from({ length: count }, () => words(6 + Math.floor(random() * 20)));
    return { source: "made-up words", texts, queries: Array.from({ length: QUERIES }, () => words(5)) };
  }

  const corpora = names.flatMap((name) => readSet(folder, name));
  const english = (text: string): boolean => !/\p{sc=Han}/u.test(text);
  const sentences = corpora
    .flatMap(({ memories }) => memories.flatMap(({ text }) => text.split(/(?<=[.!?])\s+/)))
    .filter((sentence) => sentence.length >= 30 && sentence.length <= 300 && english(sentence));
  const questions = corpora.flatMap(({ queries }) => queries.map(({ query }) => query)).filter(english);
  return {
    source: "pairs of sentences from the recall sets",
    texts: Array.from({ length: count }, () => `${pick(sentences)} ${pick(sentences)}`),
    // All different, so that no cache can answer one whole.
    queries: [...new Set(Array.from({ length: 2 * QUERIES }, () => pick(questions)))].slice(0, QUERIES),
  };
}

/** The Lehmer generator. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
