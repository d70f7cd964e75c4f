import type { Corpus, Postings, SearchEntry, SearchFilter } from "../../search/search-index.js";
import { CorpusViews } from "../corpus-views.js";
import { type Columns, PAGE_ROWS, pageOf, readPage, replacesWords, setRow } from "../document-table.js";
import { blockOf, decodePostings, POSTING_BYTES, type PostingBlock, PostingsCache } from "../postings.js";
import { type Connection, IN_LIST } from "./connection.js";
import { PostingChanges } from "./posting-changes.js";
import { indexState } from "./schema.js";
import type { VectorTables } from "./vector-tables.js";

/** The SQL of the search index, with this process's copy of the document pages. */
export class SearchTables {
  readonly #db: Connection;
  readonly #vectors: VectorTables;
  readonly #views = new CorpusViews();
  #stamp = 0;

  readonly #changedPages = new Map<number, Columns>();
  readonly #postings: PostingChanges;

  constructor(db: Connection, vectors: VectorTables) {
    this.#db = db;
    this.#vectors = vectors;
    this.#postings = new PostingChanges(db);
  }

  corpus(filter: SearchFilter, facets: readonly number[]): Corpus {
    this.#refresh();
    const newest = blockOf(this.#views.table.pages * PAGE_ROWS - 1);
    const blocks = JSON.stringify(Array.from({ length: newest + 1 }, (_, block) => block));
    const stored = (term: string): PostingBlock[] => this.#blocks("term = ?", blocks, term);
    const view = this.#views.of(filter, facets, this.#stamp, stored);
    const { shape } = view.table;
    const decoded = (view.decoded ??= new PostingsCache(shape.count));
    const decode = (found: PostingBlock[]): Postings => decodePostings(found, shape.lengths);
    return {
      ...shape,
      postings: async (term) => decoded.get(term, () => decode(stored(term))),
      completions: async (prefix) =>
        decoded.get(`${prefix} `, () =>
          decode(this.#blocks("term > ? AND term < ?", blocks, prefix, `${prefix}\u{10ffff}`)),
        ),
      anyOf: async (terms) => decode(this.#blocks(`term ${IN_LIST}`, blocks, JSON.stringify(terms))),
      hasTermsFrom: async (prefix) => {
        const sql = `SELECT 1 FROM postings WHERE block ${IN_LIST} AND term > ? AND term < ? LIMIT 1`;
        return (decoded.starts[prefix] ??=
          this.#db.get(sql, blocks, prefix, `${prefix}\u{10ffff}`) !== undefined);
      },
      estimate: async (term) => {
        const sample = [...new Set([0, 1, 2, 3].map((third) => Math.floor((third * newest) / 3)))];
        const sql = `SELECT total(length(data)) FROM postings WHERE block ${IN_LIST} AND term = ?`;
        return (
          ((this.#db.value<number>(sql, JSON.stringify(sample), term)! / POSTING_BYTES) * (newest + 1)) /
          sample.length
        );
      },
      nearest: async (query, count) => this.#vectors.nearest(query, shape.lengths, count),
      unembedded: async (limit) => {
        const missing = view.embedded ?? this.#vectors.missing(shape.lengths, limit);
        if (missing.count === 0) view.embedded = missing;
        return missing;
      },
    };
  }

  isSearchable(document: number): boolean {
    this.#refresh();
    return Boolean(this.#views.table.columns.facets[document]);
  }

  put(document: number, record: string, facet: number, at: number, entry: SearchEntry | undefined): void {
    const row = document % PAGE_ROWS;
    const page = this.#pageToChange(pageOf(document));
    if (replacesWords(entry) && page.facets[row]) {
      this.#postings.remove(document);
      if (!entry?.isSameText) this.#vectors.remove(document, record);
    }

    setRow(page, row, facet, at, entry);
    const terms = entry?.words?.terms ?? entry?.gained;
    if (terms) this.#postings.add(document, terms);
  }

  /** Writes what `put` held back. It must run before a commit. */
  flush(): void {
    if (this.#changedPages.size === 0) return;
    this.#postings.write();
    this.#db.run("UPDATE index_state SET stamp = stamp + 1");
    for (const [number, page] of this.#changedPages) {
      this.#db.run("REPLACE INTO document_pages SELECT ?, stamp, ? FROM index_state", number, page.bytes);
    }
    this.#changedPages.clear();
  }

  census(): { documents: number; postings: number } {
    this.#refresh();
    const bytes = this.#db.value<number>("SELECT sum(length(data)) FROM postings") ?? 0;
    const documents = this.#views.table.columns.facets.filter(Boolean).length;
    return { documents, postings: bytes / POSTING_BYTES };
  }

  /** As one row with one blob: a row for each block would cost more than decoding it. */
  #blocks(condition: string, blocks: string, ...values: string[]): PostingBlock[] {
    const sql = `SELECT group_concat(block || ' ' || length(data), ' ') AS sizes, CAST(group_concat(data, '') AS BLOB) AS joined
      FROM postings WHERE block ${IN_LIST} AND ${condition}`;
    const { sizes, joined } = this.#db.get<{ sizes: string | null; joined: Uint8Array }>(
      sql,
      blocks,
      ...values,
    )!;
    const numbers = sizes?.split(" ").map(Number) ?? [];
    const found: PostingBlock[] = [];
    for (let at = 0, start = 0; at < numbers.length; at += 2)
      found.push({ block: numbers[at]!, data: joined.subarray(start, (start += numbers[at + 1]!)) });
    return found;
  }

  #refresh(): void {
    this.flush();
    this.#vectors.flush();
    const { stamp } = indexState(this.#db);
    if (stamp === this.#stamp) return;
    const sql = "SELECT page, data FROM document_pages INDEXED BY document_pages_by_stamp WHERE stamp > ?";
    const changed = this.#db.all<{ page: number; data: Uint8Array }>(sql, this.#stamp);
    this.#views.take(changed);
    this.#stamp = stamp;
  }

  #pageToChange(number: number): Columns {
    let page = this.#changedPages.get(number);
    if (!page) {
      page = readPage(this.#db.value<Uint8Array>("SELECT data FROM document_pages WHERE page = ?", number));
      this.#changedPages.set(number, page);
    }
    return page;
  }
}
