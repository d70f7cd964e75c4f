import type { Postings } from "../search/search-index.js";

// A term's postings are cut into blocks by document number. A write touches only the newest block,
// so it costs the same in a large store as in a small one.

export const POSTING_BLOCK = 32_768;

/** Two bytes for the document's place in its block, one for the count. */
export const POSTING_BYTES = 3;
const HIGHEST_COUNT = 255;

/** How many added documents may wait in memory before their postings are written. */
export const MOST_PENDING = 4096;

export interface PostingBlock {
  readonly block: number;
  readonly data: Uint8Array;
}

export function blockOf(document: number): number {
  return Math.floor(document / POSTING_BLOCK);
}

/** The bytes that start every posting of a document. */
export function postingMark(document: number): [number, number] {
  const place = document % POSTING_BLOCK;
  return [place >> 8, place & 0xff];
}

/**
 * Postings that wait for the end of a transaction, so that a batch writes each term once. They are
 * linked lists in one typed array: an array per term would leave the collector a great deal to do.
 */
export class PendingPostings {
  /** By block and term: where the newest entry starts. */
  readonly #newest = new Map<number, Map<string, { start: number }>>();
  /** Each entry is a posting, then where the one before it starts (or -1). */
  #entries = new Int32Array(1024);
  #used = 0;
  readonly #span: number;

  /** With a `span` that divides a block, `drain` gives pieces of that many documents, and `block` counts those. */
  constructor(span = POSTING_BLOCK) {
    this.#span = span;
  }

  add(document: number, terms: ReadonlyMap<string, number>): void {
    const block = Math.floor(document / this.#span);
    const newest = this.#newest.get(block) ?? new Map<string, { start: number }>();
    this.#newest.set(block, newest);
    if (this.#used + 2 * terms.size > this.#entries.length) {
      const larger = new Int32Array(2 * (this.#used + 2 * terms.size));
      larger.set(this.#entries);
      this.#entries = larger;
    }
    const place = (document % POSTING_BLOCK) << 8;
    terms.forEach((count, term) => {
      this.#entries[this.#used] = place | Math.min(count, HIGHEST_COUNT);
      let head = newest.get(term);
      if (!head) newest.set(term, (head = { start: -1 }));
      this.#entries[this.#used + 1] = head.start;
      head.start = this.#used;
      this.#used += 2;
    });
  }

  /** Each `data` is good only until the next is asked for. */
  *drain(): Generator<PostingBlock & { term: string }> {
    const scratch = Buffer.allocUnsafe(this.#span * POSTING_BYTES);
    for (const [block, newest] of this.#newest) {
      for (const term of [...newest.keys()].toSorted()) {
        let start = scratch.length;
        for (let entry = newest.get(term)!.start; entry >= 0; entry = this.#entries[entry + 1]!) {
          start -= POSTING_BYTES;
          scratch.writeUIntBE(this.#entries[entry]!, start, POSTING_BYTES);
        }
        yield { block, term, data: scratch.subarray(start) };
      }
    }
    this.#newest.clear();
    this.#used = 0;
  }
}

const CACHE_BYTES = { least: 5 * 1024 * 1024, perDocument: 48 };
const CACHE_ENTRY_BYTES = 500;

/** Decoded postings for one unchanging corpus. Common words recur from query to query, and cost the most. */
export class PostingsCache {
  readonly #known = new Map<string, Postings>();
  /** Whether any term starts so. */
  readonly starts: Record<string, boolean> = {};
  readonly #room: number;
  #bytes = 0;

  constructor(documents: number) {
    this.#room = Math.max(CACHE_BYTES.least, documents * CACHE_BYTES.perDocument);
  }

  known(key: string): Postings | undefined {
    return this.#known.get(key);
  }

  get(key: string, decode: () => Postings): Postings {
    let postings = this.#known.get(key);
    if (postings) return postings;
    if (this.#bytes > this.#room) {
      this.#known.clear();
      this.#bytes = 0;
    }
    postings = decode();
    this.#known.set(key, postings);
    this.#bytes +=
      CACHE_ENTRY_BYTES + postings.documents.buffer.byteLength + postings.counts.buffer.byteLength;
    return postings;
  }
}

/** For documents of one block: parts a term's postings into theirs and the rest, or gives nothing if it has none of theirs. */
export function parting(
  documents: readonly number[],
): (data: Uint8Array) => { theirs: Buffer; rest: () => Buffer } | undefined {
  const isTheirs = new Uint8Array(POSTING_BLOCK);
  for (const document of documents) isTheirs[document % POSTING_BLOCK] = 1;
  const scratch = Buffer.allocUnsafe(POSTING_BLOCK * POSTING_BYTES);
  const picked = (data: Uint8Array, wanted: number): Buffer | undefined => {
    let size = 0;
    for (let at = 0; at < data.length; at += POSTING_BYTES) {
      if (isTheirs[(data[at]! << 8) | data[at + 1]!] !== wanted) continue;
      for (let byte = 0; byte < POSTING_BYTES; byte++) scratch[size++] = data[at + byte]!;
    }
    return size > 0 ? Buffer.from(scratch.subarray(0, size)) : undefined;
  };
  return (data) => {
    const theirs = picked(data, 1);
    return theirs && { theirs, rest: () => picked(data, 0) ?? Buffer.alloc(0) };
  };
}

/** The postings of documents that have a length, with the counts of a repeated document added up. */
export function decodePostings(blocks: readonly PostingBlock[], lengths: Uint32Array): Postings {
  const most = blocks.reduce((sum, { data }) => sum + data.length / POSTING_BYTES, 0);
  const documents = new Int32Array(most);
  const counts = new Uint8Array(most);
  let size = 0;
  let ascending = true;
  for (const { block, data } of blocks) {
    const first = block * POSTING_BLOCK;
    for (let at = 0; at < data.length; at += POSTING_BYTES) {
      const document = first + ((data[at]! << 8) | data[at + 1]!);
      if (!lengths[document]) continue;
      if (size > 0 && document <= documents[size - 1]!) ascending = false;
      documents[size] = document;
      counts[size++] = data[at + 2]!;
    }
  }
  const postings = { documents: documents.subarray(0, size), counts: counts.subarray(0, size) };
  return ascending ? postings : merged(postings);
}

function merged({ documents, counts }: Postings): Postings {
  const packed = new Float64Array(documents.length);
  for (let i = 0; i < packed.length; i++) packed[i] = documents[i]! * 256 + counts[i]!;
  packed.sort();
  let size = 0;
  for (const entry of packed) {
    const document = Math.floor(entry / 256);
    const repeated = size > 0 && documents[size - 1] === document;
    if (!repeated) counts[size++] = 0;
    documents[size - 1] = document;
    counts[size - 1] = Math.min(counts[size - 1]! + (entry % 256), HIGHEST_COUNT);
  }
  return { documents: documents.subarray(0, size), counts: counts.subarray(0, size) };
}
