import { isBareDate } from "../core/time.js";
import type { CorpusShape, SearchFilter } from "../search/search-index.js";
import { type Columns, PAGE_ROWS } from "./document-table.js";

/**
 * The documents that pass one filter. It follows the usual write page by page, so that a write does not
 * cost the next read a walk through all of them. Threads link only those that passed, so a hidden one
 * leaves no gap to notice.
 */
export class FilteredTable {
  readonly #columns: Columns;
  readonly #filter: SearchFilter;
  readonly #admitted: Uint8Array;
  readonly #without: ReadonlySet<number>;
  readonly #only?: Uint8Array;

  readonly #lengths: Uint32Array;
  readonly #threads: Int32Array;
  readonly #previous: Int32Array;
  readonly #next: Int32Array;
  /** By thread, but for the first, which is by name. */
  readonly #numbers = new Map<number, number>();
  readonly #names = [0];
  readonly #threadLengths = [0];
  readonly #last = [0];
  #count = 0;
  #length = 0;
  #threadedLength = 0;

  /** With `only`, a document must also be marked there. */
  constructor(columns: Columns, facets: readonly number[], filter: SearchFilter, only?: Uint8Array) {
    const rows = columns.lengths.length;
    this.#columns = columns;
    this.#filter = filter;
    this.#admitted = new Uint8Array(facets.reduce((highest, facet) => Math.max(highest, facet), 0) + 1);
    for (const facet of facets) this.#admitted[facet] = 1;
    this.#without = new Set(filter.without);
    this.#only = only;
    this.#lengths = new Uint32Array(rows);
    [this.#threads, this.#previous, this.#next] = [
      new Int32Array(rows),
      new Int32Array(rows),
      new Int32Array(rows),
    ];
  }

  get shape(): CorpusShape {
    return {
      count: this.#count,
      meanLength: this.#length / (this.#count || 1),
      lengths: this.#lengths,
      times: this.#columns.times,
      traits: this.#columns.traits,
      threads: this.#threads,
      previous: this.#previous,
      next: this.#next,
      threadLengths: this.#threadLengths,
      meanThreadLength: this.#threadedLength / (this.#last.length - 1 || 1),
    };
  }

  /** Reads these pages again. False if a thread changed other than at its end: then it must be made anew. */
  follow(firstPage: number, pages: number): boolean {
    const { times, ends, threads: names, facets, lengths: stored } = this.#columns;
    const { asOf, ended, since = -Infinity, until = Infinity } = this.#filter;
    const trueAt = ended ? -Infinity : (asOf ?? Number.MAX_VALUE);
    const latest = Math.min(until, asOf ?? Number.MAX_VALUE);
    const { inUtc = this.#filter } = this.#filter;
    const dates = {
      since: inUtc.since ?? -Infinity,
      latest: Math.min(inUtc.until ?? Infinity, inUtc.asOf ?? Number.MAX_VALUE),
      trueAt: ended ? -Infinity : (inUtc.asOf ?? Number.MAX_VALUE),
    };
    const moments = { since, latest, trueAt };
    const boundsFor = (time: number): typeof dates => (isBareDate(time) ? dates : moments);
    const [admitted, lengths, threads] = [this.#admitted, this.#lengths, this.#threads];
    const isNarrowed =
      since > -Infinity || latest < Number.MAX_VALUE || this.#without.size > 0 || this.#only !== undefined;
    const inThreads = this.#last.length > 1;
    let [count, total] = [0, 0];
    for (
      let document = firstPage * PAGE_ROWS, end = document + pages * PAGE_ROWS;
      document < end;
      document++
    ) {
      const facet = facets[document]!;
      const isTrue = ends[document]! > (isNarrowed ? boundsFor(ends[document]!).trueAt : trueAt);
      let length = facet < admitted.length && admitted[facet] && isTrue ? stored[document]! : 0;
      if (
        isNarrowed &&
        (times[document]! < boundsFor(times[document]!).since ||
          times[document]! > boundsFor(times[document]!).latest ||
          this.#without.has(document) ||
          this.#only?.[document] === 0)
      )
        length = 0;
      const before = lengths[document]!;
      if (inThreads && threads[document]) {
        if (length !== before || names[document] !== this.#names[threads[document]!]) return false;
      } else if (length && names[document] !== 0 && !this.#append(document, names[document]!, length)) {
        return false;
      }
      count += (length ? 1 : 0) - (before ? 1 : 0);
      total += length - before;
      lengths[document] = length;
    }
    this.#count += count;
    this.#length += total;
    return true;
  }

  #append(document: number, name: number, length: number): boolean {
    const before = this.#threads[document - 1]!;
    let thread = this.#names[before] === name ? before : this.#numbers.get(name);
    if (thread) {
      const last = this.#last[thread]!;
      if (last > document) return false;
      this.#previous[document] = last;
      this.#next[last] = document;
    } else {
      thread = this.#threadLengths.push(0) - 1;
      this.#numbers.set(name, thread);
      this.#names.push(name);
    }
    this.#threads[document] = thread;
    this.#last[thread] = document;
    this.#threadLengths[thread]! += length;
    this.#threadedLength += length;
    return true;
  }
}
