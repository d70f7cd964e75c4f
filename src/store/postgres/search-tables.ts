import type { Corpus, Postings, SearchEntry, SearchFilter } from "../../search/search-index.js";
import { PAGE_ROWS, replacesWords, setRow } from "../document-table.js";
import { decodePostings, type PostingBlock, PostingsCache } from "../postings.js";
import type { Lane } from "./lanes.js";
import { type LastPage, PageTable } from "./page-table.js";
import { PostingTable } from "./posting-table.js";
import type { TableContext } from "./scope.js";
import { VectorTables } from "./vector-tables.js";

/** The search index: its pages, postings and vectors. */
export class SearchTables {
  readonly vectors: VectorTables;
  readonly #scope: TableContext;
  readonly #pages: PageTable;
  readonly #postings: PostingTable;
  readonly #lane: () => Promise<Lane>;

  /** `lane` gives the transaction's own, taking one the first time. */
  constructor(scope: TableContext, lastPage: LastPage, lane: () => Promise<Lane>) {
    this.#scope = scope;
    this.#pages = new PageTable(scope, lastPage);
    this.#postings = new PostingTable(scope);
    this.vectors = new VectorTables(scope, this.#pages);
    this.#lane = lane;
  }

  async corpus(filter: SearchFilter, facets: readonly number[]): Promise<Corpus> {
    const [lane, table] = [await this.#current(), this.#postings];
    const required = new Map(
      await Promise.all((filter.required ?? []).map(async (term) => [term, await table.of(term)] as const)),
    );
    const view = lane.views.of(filter, facets, this.#scope.head.pagesStamp, (term) => required.get(term)!);
    const { shape } = view.table;
    const decoded = (view.decoded ??= new PostingsCache(shape.count));
    async function cached(key: string, read: () => Promise<PostingBlock[]>): Promise<Postings> {
      const known = decoded.known(key);
      if (known) return known;
      const blocks = await read();
      return decoded.get(key, () => decodePostings(blocks, shape.lengths));
    }
    return {
      ...shape,
      postings: (term) => cached(term, () => table.of(term)),
      completions: (prefix) => cached(`${prefix} `, () => table.startingWith(prefix)),
      anyOf: async (terms) => decodePostings(await table.ofAny(terms), shape.lengths),
      hasTermsFrom: async (prefix) => (decoded.starts[prefix] ??= await table.hasTermsFrom(prefix)),
      async estimate(term) {
        const { count, blocks } = await table.count(term);
        if (blocks) decoded.get(term, () => decodePostings(blocks, shape.lengths));
        return count;
      },
      nearest: (query, count) => this.vectors.nearest(query, shape.lengths, count),
      unembedded: async (limit) => lane.unembedded(shape.lengths, limit),
    };
  }

  async put(
    document: number,
    record: string,
    facet: number,
    at: number,
    entry: SearchEntry | undefined,
  ): Promise<void> {
    const row = document % PAGE_ROWS;
    const { columns } = await this.#pages.toChange(document);
    const hadWords = columns.facets[row] !== 0;
    setRow(columns, row, facet, at, entry);
    if (hadWords && replacesWords(entry)) {
      this.#postings.remove(document);
      if (!entry?.isSameText) await this.vectors.remove(document, record);
    }
    const terms = entry?.words?.terms ?? entry?.gained;
    if (terms) await this.#postings.add(document, terms);
  }

  async census(): Promise<{ documents: number; postings: number }> {
    const { facets } = (await this.#current()).views.table.columns;
    return { documents: facets.filter(Boolean).length, postings: await this.#postings.total() };
  }

  /** Sends what `put` held back. It must run before a commit. */
  flush(): void {
    this.#postings.flush();
    this.#pages.flush();
  }

  async #current(): Promise<Lane> {
    const lane = await this.#lane();
    this.flush();
    await lane.follow(this.#scope);
    return lane;
  }
}
