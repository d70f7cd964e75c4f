import { blockOf, MOST_PENDING, PendingPostings, parting, postingMark } from "../postings.js";
import type { Connection } from "./connection.js";

/** For more documents than this, reading a whole block is quicker than searching it for each. */
const MOST_SOUGHT = 8;
const APPEND =
  "INSERT INTO postings VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = CAST(data || excluded.data AS BLOB)";

/** Postings to remove and to add, held back so that a batch reads each block and writes each term once. */
export class PostingChanges {
  readonly #db: Connection;
  readonly #pending = new PendingPostings();
  readonly #added = new Set<number>();
  /** By block. */
  readonly #leaving = new Map<number, number[]>();

  constructor(db: Connection) {
    this.#db = db;
  }

  add(document: number, terms: ReadonlyMap<string, number>): void {
    this.#pending.add(document, terms);
    if (this.#added.add(document).size >= MOST_PENDING) this.write();
  }

  remove(document: number): void {
    if (this.#added.has(document)) this.write();
    const leaving = this.#leaving.get(blockOf(document)) ?? [];
    this.#leaving.set(blockOf(document), leaving);
    leaving.push(document);
  }

  write(): void {
    const old = new Map(
      [...this.#leaving].map(([block, documents]) => [block, this.#holders(block, documents)]),
    );
    for (const { block, term: given, data } of this.#pending.drain()) {
      // As the driver stores it, and so as it gave the old ones back.
      const term = given.split("\0", 1)[0]!.toWellFormed();
      const parts = old.get(block)?.get(term);
      old.get(block)?.delete(term);
      // In a rebuild, nearly all are as they were.
      if (parts?.theirs.equals(data)) continue;
      if (parts) this.#replace(block, term, Buffer.concat([parts.rest(), data]));
      else this.#db.run(APPEND, block, term, data);
    }
    for (const [block, terms] of old)
      for (const [term, { rest }] of terms) this.#replace(block, term, rest());
    this.#leaving.clear();
    this.#added.clear();
  }

  /** Searches the block and not the old text's terms, so that nothing can be left behind a purge. */
  #holders(block: number, documents: readonly number[]): Map<string, { theirs: Buffer; rest: () => Buffer }> {
    const marks =
      documents.length <= MOST_SOUGHT ? documents.map((one) => Uint8Array.from(postingMark(one))) : [];
    // As one row: a row for each term would cost several times as much.
    const { terms, sizes, joined } = this.#db.get<{ terms: string; sizes: string; joined: Uint8Array }>(
      `SELECT json_group_array(term) AS terms, json_group_array(length(data)) AS sizes,
         CAST(group_concat(data, '') AS BLOB) AS joined
       FROM postings WHERE block = ? AND (${marks.map(() => "instr(data, ?) > 0").join(" OR ") || "true"})`,
      block,
      ...marks,
    )!;
    const [part, bytes, holders] = [parting(documents), JSON.parse(sizes) as number[], new Map()];
    let start = 0;
    for (const [index, term] of (JSON.parse(terms) as string[]).entries()) {
      const parts = part(joined.subarray(start, (start += bytes[index]!)));
      if (parts) holders.set(term, parts);
    }
    return holders;
  }

  #replace(block: number, term: string, data: Uint8Array): void {
    if (data.length === 0) this.#db.run("DELETE FROM postings WHERE block = ? AND term = ?", block, term);
    else this.#db.run("REPLACE INTO postings VALUES (?, ?, ?)", block, term, data);
  }
}
