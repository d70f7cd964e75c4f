import type { Selection } from "../core/selection.js";

// All that ranking needs from a store. Documents are small integers in order of arrival, and mean
// nothing outside the transaction that gave them out.

export interface SearchFilter extends Selection {
  /** What was true at this time. Absent: what is true now. */
  readonly asOf?: number;
  /** Also what is no longer true. */
  readonly ended?: boolean;
  readonly since?: number;
  readonly until?: number;
  /** Where those three are days of the user's zone: the same days in UTC, in which a date without a time is stored. */
  readonly inUtc?: Pick<SearchFilter, "asOf" | "since" | "until">;
  /** Terms that a document must have, every one. */
  readonly required?: readonly string[];
  /** Documents to leave out. */
  readonly without?: readonly number[];
}

/** The documents that hold a term, in ascending order, with how often each does. */
export interface Postings {
  readonly documents: Int32Array;
  readonly counts: Uint8Array;
}

/** The shape of the documents that passed a filter. The arrays are indexed by document. */
export interface CorpusShape {
  readonly count: number;
  readonly meanLength: number;
  /** Zero for a document that did not pass. */
  readonly lengths: Uint32Array;
  readonly times: Float64Array;
  /** See `traits.ts`. */
  readonly traits: Uint8Array;
  /** Threads are numbered from one. Zero means no thread, or no such neighbour. */
  readonly threads: Int32Array;
  readonly previous: Int32Array;
  readonly next: Int32Array;
  /** Indexed by thread. */
  readonly threadLengths: readonly number[];
  readonly meanThreadLength: number;
}

/** Knows nothing of documents that did not pass its filter, so they cannot even sway a score. */
export interface Corpus extends CorpusShape {
  postings(term: string): Promise<Postings>;
  /** The postings of all longer terms that start with `prefix`, as if they were one term. */
  completions(prefix: string): Promise<Postings>;
  /** The postings of all of these, as if they were one term. */
  anyOf(terms: readonly string[]): Promise<Postings>;
  /** False only if no document has a longer term with this start, which saves looking for each. */
  hasTermsFrom(prefix: string): Promise<boolean>;
  /** Roughly how many documents hold the term, whether or not they passed. It costs little for any term. */
  estimate(term: string): Promise<number>;
  /** The cosines of the nearest `count`, by each one's nearest vector. `query` has the length one, and the store's dimensions. */
  nearest(query: Float32Array, count: number): Promise<Map<number, number>>;
  /** How many have yet to be given vectors, and the latest `limit` of them. */
  unembedded(limit: number): Promise<Unembedded>;
}

export interface Unembedded {
  readonly count: number;
  readonly documents: number[];
  /** How many others were put with no vector. */
  readonly wordsOnly: number;
}

export interface IndexedWords {
  readonly terms: ReadonlyMap<string, number>;
  /** At least one. */
  readonly length: number;
  readonly traits?: number;
}

export interface SearchEntry {
  readonly until?: number;
  readonly thread?: string;
  /** Absent: the words are as they were. */
  readonly words?: IndexedWords;
  /** Its `words` are a new analysis of the same text, so its vectors stay. */
  readonly isSameText?: boolean;
  /** In the place of `words`: terms that it has gained, and that count for no length. Adding costs less than replacing. */
  readonly gained?: IndexedWords["terms"];
}
