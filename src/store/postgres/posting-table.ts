import {
  MOST_PENDING,
  PendingPostings,
  POSTING_BLOCK,
  POSTING_BYTES,
  type PostingBlock,
  postingMark,
  withoutDocument,
} from "../postings.js";
import { byColumn } from "./link.js";
import { BY_INDEX } from "./schema.js";
import type { Scope } from "./scope.js";
import { keyOf, matchable, startOf, storable } from "./text.js";

/** An update copies the whole row, so a row holds a piece of a block: at most 3 KB, which stays in its page. */
const CHUNK = 1024;
const HIGHEST = "\u{10ffff}";

/** The chunks of a block, put together again. */
const asBlocks = (rows: string): string =>
  `SELECT chunk / ${POSTING_BLOCK / CHUNK} AS block, string_agg(data, ''::bytea) AS data FROM ${rows} GROUP BY 1 ORDER BY 1`;
const OF_TERMS = asBlocks(`unnest($2::text[]) AS wanted,
  LATERAL (SELECT chunk, data FROM postings WHERE workspace = $1 AND term = wanted ORDER BY chunk OFFSET 0) AS found`);
const STARTING = `postings WHERE workspace = $1 AND term >= $2 AND term < $3
  AND coalesce(long_term, term) > $4 AND coalesce(long_term, term) < $5`;
const APPEND = `INSERT INTO postings SELECT $1, * FROM unnest($2::text[], $3::int[], $4::text[], $5::bytea[])
  ON CONFLICT (workspace, term, chunk) DO UPDATE SET data = postings.data || excluded.data`;

/** The SQL of postings. They are the same bytes as in SQLite. */
export class PostingTable {
  readonly #scope: Scope;
  readonly #documents = new Set<number>();
  #pending?: PendingPostings;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  of(term: string): Promise<PostingBlock[]> {
    return this.#scope.rows(OF_TERMS, [keyOf(term)]);
  }

  ofAny(terms: readonly string[]): Promise<PostingBlock[]> {
    return this.#scope.rows(OF_TERMS, [...new Set(matchable(terms))].map(keyOf));
  }

  startingWith(prefix: string): Promise<PostingBlock[]> {
    return this.#scope.rows(asBlocks(STARTING), ...rangeOf(prefix));
  }

  async hasTermsFrom(prefix: string): Promise<boolean> {
    return (await this.#scope.rows(`SELECT FROM ${STARTING} LIMIT 1`, ...rangeOf(prefix))).length > 0;
  }

  async count(term: string): Promise<number> {
    const sql = "SELECT sum(length(data)) FROM postings WHERE workspace = $1 AND term = $2";
    return ((await this.#scope.value<number>(sql, keyOf(term))) ?? 0) / POSTING_BYTES;
  }

  async total(): Promise<number> {
    const sql = "SELECT sum(length(data)) FROM postings WHERE workspace = $1";
    return ((await this.#scope.value<number>(sql)) ?? 0) / POSTING_BYTES;
  }

  async add(document: number, terms: ReadonlyMap<string, number>): Promise<void> {
    (this.#pending ??= new PendingPostings(CHUNK)).add(document, terms);
    if (this.#documents.add(document).size >= MOST_PENDING / 4) await this.#scope.spill(() => this.flush());
  }

  /** Searches the chunk and not the old text's terms, so that nothing can be left behind a purge. */
  async remove(document: number): Promise<void> {
    if (this.#documents.has(document)) this.flush();
    const chunk = Math.floor(document / CHUNK);
    const suspects = await this.#scope.rows<{ term: string; data: Uint8Array }>(
      `SELECT term, data FROM postings WHERE ${BY_INDEX} AND chunk = $2 AND position($3::bytea IN data) > 0`,
      chunk,
      Uint8Array.from(postingMark(document)),
    );
    const where = "WHERE workspace = $1 AND term = $2 AND chunk = $3";
    for (const { term, data } of suspects) {
      const kept = withoutDocument(data, document);
      if (kept.length === 0) this.#scope.send(`DELETE FROM postings ${where}`, term, chunk);
      else if (kept !== data) this.#scope.send(`UPDATE postings SET data = $4 ${where}`, term, chunk, kept);
    }
  }

  flush(): void {
    // By key, since two terms may be stored alike, and one statement cannot change a row twice.
    const rows = new Map<string, [term: string, chunk: number, longTerm: string | null, data: string]>();
    for (const { block: chunk, term, data } of this.#pending?.drain() ?? []) {
      const [key, whole] = [keyOf(term), storable(term)];
      const row = rows.get(`${chunk} ${key}`) ?? [key, chunk, key === whole ? null : whole, "\\x"];
      row[3] += Buffer.from(data.buffer, data.byteOffset, data.length).toString("hex");
      rows.set(`${chunk} ${key}`, row);
    }
    if (rows.size > 0) this.#scope.send(APPEND, ...byColumn([...rows.values()]));
    this.#documents.clear();
  }
}

/** The bounds of the keys, then those of the terms themselves. */
function rangeOf(prefix: string): string[] {
  const start = startOf(storable(prefix));
  return [start, start + HIGHEST, prefix, prefix + HIGHEST];
}
