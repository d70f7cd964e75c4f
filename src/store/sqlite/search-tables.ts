import { digest } from "../../core/digest.js";
import type { Corpus, CorpusShape, SearchEntry, SearchFilter } from "../../recall/search-index.js";
import {
  type DocumentPage,
  filterDocuments,
  PAGE_ROWS,
  pageOf,
  readPage,
  shapeOf,
} from "../document-table.js";
import {
  blockOf,
  decodePostings,
  PendingPostings,
  POSTING_BYTES,
  type PostingBlock,
  PostingsCache,
  postingMark,
  withoutDocument,
} from "../postings.js";
import type { Connection } from "./connection.js";
import { indexState } from "./schema.js";

const IN_BLOCKS = "SELECT block, data FROM postings WHERE block IN (SELECT value FROM json_each(?))";

/** How many added documents may wait in memory before their postings are written. */
const MOST_PENDING = 4096;

/** The SQL of the search index, with this process's copy of the document pages. */
export class SearchTables {
  readonly #db: Connection;
  readonly #pages: (DocumentPage | undefined)[] = [];
  #stamp = 0;
  #lastShape?: { key: string; shape: CorpusShape; decoded: PostingsCache };

  readonly #changedPages = new Map<number, DocumentPage>();
  readonly #pending = new PendingPostings();
  readonly #pendingDocuments = new Set<number>();

  constructor(db: Connection) {
    this.#db = db;
  }

  corpus(filter: SearchFilter, facets: readonly number[]): Corpus {
    this.#refresh();
    const blocks = JSON.stringify(
      Array.from({ length: blockOf(this.#pages.length * PAGE_ROWS) + 1 }, (_, block) => block),
    );
    const stored = (term: string): PostingBlock[] => this.#db.all(`${IN_BLOCKS} AND term = ?`, blocks, term);
    const extending = (prefix: string): PostingBlock[] =>
      this.#db.all(`${IN_BLOCKS} AND term > ? AND term < ?`, blocks, prefix, `${prefix}\u{10ffff}`);

    const key = JSON.stringify([
      this.#stamp,
      facets,
      filter.asOf,
      filter.since,
      filter.until,
      filter.required,
      filter.without,
    ]);
    if (this.#lastShape?.key !== key) {
      let lengths = filterDocuments(this.#pages, facets, filter);
      for (const document of filter.without ?? []) lengths[document] = 0;
      for (const term of filter.required ?? []) {
        const kept = new Uint32Array(lengths.length);
        for (const document of decodePostings(stored(term), lengths).documents)
          kept[document] = lengths[document]!;
        lengths = kept;
      }
      this.#lastShape = { key, shape: shapeOf(this.#pages, lengths), decoded: new PostingsCache() };
    }
    const { shape, decoded } = this.#lastShape;
    return {
      ...shape,
      postings: async (term) => decoded.get(term, () => decodePostings(stored(term), shape.lengths)),
      completions: async (prefix) =>
        decoded.get(`${prefix} `, () => decodePostings(extending(prefix), shape.lengths)),
    };
  }

  put(document: number, facet: number, at: number, entry: SearchEntry | undefined): void {
    const row = document % PAGE_ROWS;
    const replacesWords = !entry || entry.words !== undefined;
    if (replacesWords && this.#pendingDocuments.has(document)) this.#writePostings();
    const page = this.#pageToChange(pageOf(document));
    if (replacesWords && page.facets[row]) this.#removePostings(document);

    page.facets[row] = entry ? facet : 0;
    page.times[row] = entry ? at : 0;
    page.ends[row] = entry?.until ?? Infinity;
    page.threads[row] =
      entry?.thread === undefined ? 0 : Number.parseInt(digest(entry.thread).slice(0, 13), 16) + 1;
    if (replacesWords) page.lengths[row] = entry?.words?.length ?? 0;
    if (!entry?.words) return;
    this.#pending.add(document, entry.words.terms);
    if (this.#pendingDocuments.add(document).size >= MOST_PENDING) this.#writePostings();
  }

  /** Writes what `put` held back. It must run before a commit. */
  flush(): void {
    if (this.#changedPages.size === 0) return;
    this.#writePostings();
    this.#db.run("UPDATE index_state SET stamp = stamp + 1");
    for (const [number, page] of this.#changedPages) {
      this.#db.run("REPLACE INTO document_pages SELECT ?, stamp, ? FROM index_state", number, page.bytes);
    }
    this.#changedPages.clear();
  }

  census(): { documents: number; postings: number } {
    this.#refresh();
    const bytes = this.#db.value<number>("SELECT sum(length(data)) FROM postings") ?? 0;
    const documents = this.#pages.reduce((sum, page) => sum + (page?.facets.filter(Boolean).length ?? 0), 0);
    return { documents, postings: bytes / POSTING_BYTES };
  }

  #refresh(): void {
    this.flush();
    const { stamp } = indexState(this.#db);
    if (stamp === this.#stamp) return;
    const sql = "SELECT page, data FROM document_pages WHERE stamp > ?";
    for (const { page, data } of this.#db.all<{ page: number; data: Uint8Array }>(sql, this.#stamp)) {
      this.#pages[page] = readPage(data);
    }
    this.#stamp = stamp;
  }

  #pageToChange(number: number): DocumentPage {
    let page = this.#changedPages.get(number);
    if (!page) {
      page = readPage(this.#db.value<Uint8Array>("SELECT data FROM document_pages WHERE page = ?", number));
      this.#changedPages.set(number, page);
    }
    return page;
  }

  #writePostings(): void {
    for (const { block, term, data } of this.#pending.drain()) {
      this.#db.run(
        "INSERT INTO postings VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = CAST(data || excluded.data AS BLOB)",
        block,
        term,
        data,
      );
    }
    this.#pendingDocuments.clear();
  }

  /** Searches the block and not the old text's terms, so that nothing can be left behind a purge. */
  #removePostings(document: number): void {
    const block = blockOf(document);
    const suspects = this.#db.all<{ term: string; data: Uint8Array }>(
      "SELECT term, data FROM postings WHERE block = ? AND instr(data, ?) > 0",
      block,
      Uint8Array.from(postingMark(document)),
    );
    for (const { term, data } of suspects) {
      const kept = withoutDocument(data, document);
      if (kept.length === 0) this.#db.run("DELETE FROM postings WHERE block = ? AND term = ?", block, term);
      else if (kept !== data) this.#db.run("REPLACE INTO postings VALUES (?, ?, ?)", block, term, kept);
    }
  }
}
