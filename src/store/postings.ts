import type { Postings } from "../recall/search-index.js";

// A term's postings are cut into blocks by document number. A write touches only the newest block,
// so it costs the same in a large store as in a small one.

export const POSTING_BLOCK = 4096;

/** Two bytes for the document's place in its block, one for the count. */
export const POSTING_BYTES = 3;
const HIGHEST_COUNT = 255;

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

/** Postings that wait for the end of a transaction, so that a batch writes each term once. */
export class PendingPostings {
  readonly #blocks = new Map<number, Map<string, number[]>>();

  add(document: number, terms: ReadonlyMap<string, number>): void {
    const block = this.#blocks.get(blockOf(document)) ?? new Map<string, number[]>();
    this.#blocks.set(blockOf(document), block);
    const [high, low] = postingMark(document);
    for (const [term, count] of terms) {
      const bytes = block.get(term);
      if (bytes) bytes.push(high, low, Math.min(count, HIGHEST_COUNT));
      else block.set(term, [high, low, Math.min(count, HIGHEST_COUNT)]);
    }
  }

  *drain(): Generator<PostingBlock & { term: string }> {
    for (const [block, terms] of this.#blocks) {
      for (const term of [...terms.keys()].toSorted()) {
        yield { block, term, data: Buffer.from(terms.get(term)!) };
      }
    }
    this.#blocks.clear();
  }
}

export function withoutDocument(data: Uint8Array, document: number): Uint8Array {
  const [high, low] = postingMark(document);
  for (let at = 0; at < data.length; at += POSTING_BYTES) {
    if (data[at] === high && data[at + 1] === low) {
      return Buffer.concat([data.subarray(0, at), data.subarray(at + POSTING_BYTES)]);
    }
  }
  return data;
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
