import { digest } from "../core/digest.js";
import type { SearchEntry } from "../search/search-index.js";

// What filtering and ranking need of every document, packed so that a new process reads it all in
// a few milliseconds. A page holds one column after another.

export const PAGE_ROWS = 256;
const ROW_BYTES = 3 * Float64Array.BYTES_PER_ELEMENT + 2 * Uint32Array.BYTES_PER_ELEMENT + 1;

export interface Columns {
  readonly bytes: Uint8Array;
  readonly times: Float64Array;
  /** When each stopped being true, or infinity. */
  readonly ends: Float64Array;
  /** A digest of the thread's name, or zero. */
  readonly threads: Float64Array;
  /** Zero for a record that recall does not find. */
  readonly facets: Uint32Array;
  readonly lengths: Uint32Array;
  readonly traits: Uint8Array;
}

/** Where each column starts and ends, in bytes for each row. */
const BOUNDS = [0, 8, 16, 24, 28, 32, ROW_BYTES];

export function pageOf(document: number): number {
  return Math.floor(document / PAGE_ROWS);
}

export function readPage(stored?: Uint8Array): Columns {
  const page = columnsFor(PAGE_ROWS);
  if (stored) page.bytes.set(stored);
  return page;
}

export function replacesWords(entry: SearchEntry | undefined): boolean {
  return !entry || entry.words !== undefined;
}

export function setRow(
  page: Columns,
  row: number,
  facet: number,
  at: number,
  entry: SearchEntry | undefined,
): void {
  page.facets[row] = entry ? facet : 0;
  page.times[row] = entry ? at : 0;
  page.ends[row] = entry?.until ?? Infinity;
  page.threads[row] =
    entry?.thread === undefined ? 0 : Number.parseInt(digest(entry.thread).slice(0, 13), 16) + 1;
  if (replacesWords(entry)) {
    page.lengths[row] = entry?.words?.length ?? 0;
    page.traits[row] = entry?.words?.traits ?? 0;
  }
}

/** All pages as whole columns, with room to grow. */
export class DocumentTable {
  columns = columnsFor(0);
  /** How many pages are in use. */
  pages = 0;

  reserve(pages: number): void {
    const { bytes, lengths } = this.columns;
    this.pages = Math.max(this.pages, pages);
    if (pages * PAGE_ROWS <= lengths.length) return;
    this.columns = columnsFor((pages + Math.ceil(pages / 8)) * PAGE_ROWS);
    this.take(0, bytes);
  }

  /** `bytes` holds that page, or it and the following ones as whole columns. */
  take(page: number, bytes: Uint8Array): void {
    const [rows, { bytes: all, lengths }] = [bytes.length / ROW_BYTES, this.columns];
    for (let column = 1; column < BOUNDS.length; column++) {
      const [start, end] = [BOUNDS[column - 1]!, BOUNDS[column]!];
      all.set(
        bytes.subarray(start * rows, end * rows),
        start * lengths.length + (end - start) * page * PAGE_ROWS,
      );
    }
  }
}

function columnsFor(rows: number): Columns {
  const bytes = new Uint8Array(rows * ROW_BYTES);
  const { buffer } = bytes;
  return {
    bytes,
    times: new Float64Array(buffer, 0, rows),
    ends: new Float64Array(buffer, rows * 8, rows),
    threads: new Float64Array(buffer, rows * 16, rows),
    facets: new Uint32Array(buffer, rows * 24, rows),
    lengths: new Uint32Array(buffer, rows * 28, rows),
    traits: new Uint8Array(buffer, rows * 32, rows),
  };
}
