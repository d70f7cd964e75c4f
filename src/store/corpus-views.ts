import type { SearchFilter, Unembedded } from "../search/search-index.js";
import { DocumentTable } from "./document-table.js";
import { FilteredTable } from "./filtered-table.js";
import { decodePostings, type PostingBlock, type PostingsCache } from "./postings.js";

/** A process goes back and forth between a few filters, such as those of recall and of advice. */
const MOST_VIEWS = 3;

export interface View {
  readonly table: FilteredTable;
  decoded?: PostingsCache;
  /** Kept once none is missing, which saves every recall a walk through all. */
  embedded?: Unembedded;
}

/** A process's copy of the document pages, with the last few filtered views of it. */
export class CorpusViews {
  readonly table = new DocumentTable();
  readonly #views = new Map<string, View>();

  /** `stamp` names the state of the index, and `stored` is asked only for the terms that the filter requires. */
  of(
    filter: SearchFilter,
    facets: readonly number[],
    stamp: number,
    stored: (term: string) => PostingBlock[],
  ): View {
    const { asOf, ended, since, until, inUtc, required = [], without } = filter;
    // Who holds a required term is not in the pages, so such a view cannot follow them.
    const key = JSON.stringify([
      facets,
      asOf,
      ended,
      since,
      until,
      inUtc,
      without,
      required.length > 0 && [required, stamp],
    ]);
    let view = this.#views.get(key);
    if (!view) {
      const { columns, pages } = this.table;
      let only: Uint8Array | undefined;
      for (const term of required) {
        const kept = new Uint8Array(columns.lengths.length);
        for (const document of decodePostings(stored(term), columns.lengths).documents)
          kept[document] = only?.[document] ?? 1;
        only = kept;
      }
      view = { table: new FilteredTable(columns, facets, filter, only) };
      view.table.follow(0, pages);
    }
    // The latest used goes last.
    this.#views.delete(key);
    if (this.#views.size >= MOST_VIEWS) this.#views.delete(this.#views.keys().next().value!);
    this.#views.set(key, view);
    return view;
  }

  /** Follows a change to the index, given the pages that it touched. */
  take(pages: readonly { page: number; data: Uint8Array }[]): void {
    const { columns } = this.table;
    const changed = pages.toSorted((a, b) => a.page - b.page);
    this.table.reserve((changed.at(-1)?.page ?? -1) + 1);
    for (const { page, data } of changed) this.table.take(page, data);
    for (const [key, view] of this.#views) {
      view.embedded = undefined;
      if (changed.length > 0) view.decoded = undefined;
      if (columns !== this.table.columns || !changed.every(({ page }) => view.table.follow(page, 1)))
        this.#views.delete(key);
    }
  }

  forgetPostings(): void {
    for (const view of this.#views.values()) view.decoded = undefined;
  }
}
