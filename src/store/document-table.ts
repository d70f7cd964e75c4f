import type { CorpusShape, SearchFilter } from "../recall/search-index.js";

// What filtering and ranking need of every document, packed so that a new process reads it all in
// a few milliseconds. A page holds one column after another.

export const PAGE_ROWS = 256;
const PAGE_BYTES = PAGE_ROWS * (3 * Float64Array.BYTES_PER_ELEMENT + 2 * Uint32Array.BYTES_PER_ELEMENT);

export interface DocumentPage {
  readonly bytes: Uint8Array;
  readonly times: Float64Array;
  /** When each stopped being true, or infinity. */
  readonly ends: Float64Array;
  /** A digest of the thread's name, or zero. */
  readonly threads: Float64Array;
  /** Zero for a record that recall does not find. */
  readonly facets: Uint32Array;
  readonly lengths: Uint32Array;
}

export function pageOf(document: number): number {
  return Math.floor(document / PAGE_ROWS);
}

export function readPage(stored?: Uint8Array): DocumentPage {
  const bytes = new Uint8Array(PAGE_BYTES);
  if (stored) bytes.set(stored);
  const { buffer } = bytes;
  return {
    bytes,
    times: new Float64Array(buffer, 0, PAGE_ROWS),
    ends: new Float64Array(buffer, PAGE_ROWS * 8, PAGE_ROWS),
    threads: new Float64Array(buffer, PAGE_ROWS * 16, PAGE_ROWS),
    facets: new Uint32Array(buffer, PAGE_ROWS * 24, PAGE_ROWS),
    lengths: new Uint32Array(buffer, PAGE_ROWS * 28, PAGE_ROWS),
  };
}

/** For each document, its length if it passes the filter's facets and times, else zero. */
export function filterDocuments(
  pages: readonly (DocumentPage | undefined)[],
  facets: readonly number[],
  { asOf, since = -Infinity, until = Infinity }: SearchFilter,
): Uint32Array {
  const admitted = new Uint8Array(facets.reduce((highest, facet) => Math.max(highest, facet), 0) + 1);
  for (const facet of facets) admitted[facet] = 1;
  const trueAt = asOf ?? Number.MAX_VALUE;
  const latest = Math.min(until, trueAt);
  const timed = since > -Infinity || latest < Number.MAX_VALUE;
  const lengths = new Uint32Array(pages.length * PAGE_ROWS);
  for (const [number, page] of pages.entries()) {
    if (!page) continue;
    const { times, ends, facets: facetOf } = page;
    const first = number * PAGE_ROWS;
    lengths.set(page.lengths, first);
    for (let row = 0; row < PAGE_ROWS; row++) {
      const inPeriod = !timed || (times[row]! >= since && times[row]! <= latest);
      if (!admitted[facetOf[row]!] || !inPeriod || ends[row]! <= trueAt) lengths[first + row] = 0;
    }
  }
  return lengths;
}

/** Threads link only the documents that passed, so a hidden one leaves no gap to notice. */
export function shapeOf(pages: readonly (DocumentPage | undefined)[], lengths: Uint32Array): CorpusShape {
  const times = new Float64Array(lengths.length);
  const threads = new Int32Array(lengths.length);
  const previous = new Int32Array(lengths.length);
  const next = new Int32Array(lengths.length);
  const numbers = new Map<number, number>();
  const threadLengths = [0];
  const lastOfThread = [0];
  let count = 0;
  let totalLength = 0;

  for (const [number, page] of pages.entries()) {
    if (!page) continue;
    times.set(page.times, number * PAGE_ROWS);
    for (let row = 0, document = number * PAGE_ROWS; row < PAGE_ROWS; row++, document++) {
      const length = lengths[document]!;
      if (length === 0) continue;
      count += 1;
      totalLength += length;
      const name = page.threads[row]!;
      if (name === 0) continue;
      let thread = row > 0 && page.threads[row - 1] === name ? threads[document - 1] : 0;
      thread ||= numbers.get(name);
      if (thread) {
        previous[document] = lastOfThread[thread]!;
        next[lastOfThread[thread]!] = document;
      } else {
        thread = threadLengths.push(0) - 1;
        numbers.set(name, thread);
      }
      threads[document] = thread;
      lastOfThread[thread] = document;
      threadLengths[thread]! += length;
    }
  }
  return {
    count,
    meanLength: totalLength / (count || 1),
    lengths,
    times,
    threads,
    previous,
    next,
    threadLengths,
  };
}
