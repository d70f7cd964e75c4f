import type { Corpus, Postings, SearchEntry, SearchFilter } from "../../recall/search-index.js";
import { CorpusViews } from "../corpus-views.js";
import { type Columns, PAGE_ROWS, pageOf, readPage, replacesWords, setRow } from "../document-table.js";
import {
  blockOf,
  decodePostings,
  MOST_PENDING,
  PendingPostings,
  POSTING_BYTES,
  type PostingBlock,
  PostingsCache,
  postingMark,
  withoutDocuments,
} from "../postings.js";
import { type Connection, IN_LIST } from "./connection.js";
import { indexState } from "./schema.js";
import type { VectorTables } from "./vector-tables.js";

/** For more documents than this, reading a whole block is quicker than searching it for each. */
const MOST_SOUGHT = 8;

/** The SQL of the search index, with this process's copy of the document pages. */
export class SearchTables {
  readonly #db: Connection;
  readonly #vectors: VectorTables;
  readonly #views = new CorpusViews();
  #stamp = 0;

  readonly #changedPages = new Map<number, Columns>();
  readonly #pending = new PendingPostings();
  readonly #pendingDocuments = new Set<number>();
  /** By block. Finding a document's postings reads its whole block, so that is done once for all of them. */
  readonly #leaving = new Map<number, number[]>();

  constructor(db: Connection, vectors: VectorTables) {
    this.#db = db;
    this.#vectors = vectors;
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
    if (replacesWords(entry) && this.#pendingDocuments.has(document)) this.#writePostings();
    const page = this.#pageToChange(pageOf(document));
    if (replacesWords(entry) && page.facets[row]) {
      const leaving = this.#leaving.get(blockOf(document)) ?? [];
      this.#leaving.set(blockOf(document), leaving);
      leaving.push(document);
      if (!entry?.isSameText) this.#vectors.remove(document, record);
    }

    setRow(page, row, facet, at, entry);
    const terms = entry?.words?.terms ?? entry?.gained;
    if (!terms) return;
    this.#pending.add(document, terms);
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

  #writePostings(): void {
    // First, since a document's new words may be among those that wait.
    for (const [block, documents] of this.#leaving) this.#removePostings(block, documents);
    this.#leaving.clear();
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
  #removePostings(block: number, documents: readonly number[]): void {
    const without = withoutDocuments(documents);
    const marks = documents.length <= MOST_SOUGHT ? documents : [];
    const suspects = this.#db.all<{ term: string; data: Uint8Array }>(
      `SELECT term, data FROM postings WHERE block = ? AND (${marks.map(() => "instr(data, ?) > 0").join(" OR ") || "true"})`,
      block,
      ...marks.map((document) => Uint8Array.from(postingMark(document))),
    );
    for (const { term, data } of suspects) {
      const kept = without(data);
      if (kept.length === 0) this.#db.run("DELETE FROM postings WHERE block = ? AND term = ?", block, term);
      else if (kept !== data) this.#db.run("REPLACE INTO postings VALUES (?, ?, ?)", block, term, kept);
    }
  }
}
