import { PAGE_ROWS, pageOf } from "../document-table.js";
import type { VectorSpace } from "../port.js";
import { codeOf, cosine, entrySize, nearestByCode, quantised } from "../vector-codes.js";
import type { Connection } from "./connection.js";
import { indexState } from "./schema.js";

const SPACE = "vector space";
/** How many vectors are compared in full, for each document that is asked for. */
const RESCORED = 2;

/**
 * The SQL of vectors, with this process's copy of their codes. The vectors belong to records by id, and
 * outlast a rebuild. The codes belong to documents, and are made from them again.
 */
export class VectorTables {
  readonly #db: Connection;
  readonly #pages: (Int32Array | undefined)[] = [];
  readonly #changed = new Map<number, Int32Array>();
  #stamp = 0;

  constructor(db: Connection) {
    this.#db = db;
  }

  space(): VectorSpace | undefined {
    const stored = this.#db.value<string>("SELECT value FROM home WHERE name = ?", SPACE);
    return stored === undefined ? undefined : (JSON.parse(stored) as VectorSpace);
  }

  reset(space: VectorSpace | undefined): void {
    this.#db.exec("DELETE FROM vectors");
    this.#dropCodes();
    if (space) this.#db.run("REPLACE INTO home VALUES (?, ?)", SPACE, JSON.stringify(space));
    else this.#db.run("DELETE FROM home WHERE name = ?", SPACE);
  }

  put(document: number, record: string, digest: string, vectors: readonly Float32Array[]): void {
    this.remove(document, record);
    for (const vector of vectors.map(quantised)) {
      const sql = "INSERT INTO vectors (record, digest, data) VALUES (?, ?, ?)";
      this.#addCode(document, this.#db.run(sql, record, digest, new Uint8Array(vector.buffer)), vector);
    }
    if (vectors.length === 0) this.#addCode(document, 0, new Int8Array(this.space()!.dimensions));
  }

  remove(document: number, record: string): void {
    const space = this.space();
    if (!space) return;
    this.#db.run("DELETE FROM vectors WHERE record = ?", record);
    const [page, size] = [this.#pageOf(document), entrySize(space.dimensions)];
    const kept = page.filter((_, at) => page[at - (at % size)] !== document % PAGE_ROWS);
    if (kept.length < page.length) this.#changed.set(pageOf(document), kept);
  }

  withDigest(digest: string): Float32Array[] {
    const sql =
      "SELECT data FROM vectors WHERE record = (SELECT record FROM vectors WHERE digest = ?) ORDER BY number";
    return this.#db.all<{ data: Uint8Array }>(sql, digest).map(({ data }) => Float32Array.from(signed(data)));
  }

  /** Makes the codes anew, and drops the vectors of what recall no longer finds. */
  relink(isSearchable: (document: number) => boolean): void {
    this.#dropCodes();
    const sql = `SELECT vectors.number, records.number AS document, data FROM vectors LEFT JOIN records ON id = record
      WHERE vectors.number > ? ORDER BY vectors.number LIMIT 4096`;
    for (let after = 0; ; ) {
      const rows = this.#db.all<{ number: number; document: number | null; data: Uint8Array }>(sql, after);
      if (rows.length === 0) return;
      for (const { number, document, data } of rows) {
        if (document !== null && isSearchable(document)) this.#addCode(document, number, signed(data));
        else this.#db.run("DELETE FROM vectors WHERE number = ?", number);
      }
      after = rows.at(-1)!.number;
    }
  }

  /** Those that have a length and were never embedded, the latest first. */
  missing(lengths: Uint32Array, limit: number): { count: number; documents: number[]; wordsOnly: number } {
    this.#refresh();
    const size = entrySize(this.space()?.dimensions ?? 0);
    const [documents, done] = [[] as number[], new Uint8Array(PAGE_ROWS)];
    let [count, wordsOnly] = [0, 0];
    for (let number = lengths.length / PAGE_ROWS - 1; number >= 0; number--) {
      const page = this.#pages[number] ?? [];
      done.fill(0);
      for (let entry = 0; entry < page.length; entry += size) {
        done[page[entry]!] = 1;
        if (page[entry + 1] === 0 && lengths[number * PAGE_ROWS + page[entry]!]) wordsOnly += 1;
      }
      for (let row = PAGE_ROWS - 1; row >= 0; row--)
        if (lengths[number * PAGE_ROWS + row] && !done[row] && count++ < limit)
          documents.push(number * PAGE_ROWS + row);
    }
    return { count, documents, wordsOnly };
  }

  nearest(query: Float32Array, lengths: Uint32Array, count: number): Map<number, number> {
    this.#refresh();
    const candidates = nearestByCode(this.#pages, query, lengths, count * RESCORED);
    const numbers = [...candidates.keys()].toSorted((a, b) => a - b);
    // As one blob: a row for each would cost more than comparing it.
    const sql =
      "SELECT CAST(group_concat(data, '') AS BLOB) FROM json_each(?) AS wanted CROSS JOIN vectors ON number = wanted.value";
    const stored = signed(this.#db.value<Uint8Array>(sql, JSON.stringify(numbers)) ?? new Uint8Array());
    const nearest = new Map<number, number>();
    // A vector has gone missing, and a rebuild mends that.
    if (stored.length !== numbers.length * query.length) return nearest;
    for (const [index, number] of numbers.entries()) {
      const document = candidates.get(number)!;
      nearest.set(
        document,
        Math.max(nearest.get(document) ?? -1, cosine(query, stored, index * query.length)),
      );
    }
    return new Map([...nearest].toSorted((a, b) => b[1] - a[1]).slice(0, count));
  }

  flush(): void {
    if (this.#changed.size === 0) return;
    this.#db.run("UPDATE index_state SET stamp = stamp + 1");
    for (const [number, page] of this.#changed) {
      const sql = "REPLACE INTO code_pages SELECT ?, stamp, coalesce(?, x'') FROM index_state";
      this.#db.run(sql, number, page.length > 0 ? new Uint8Array(page.buffer) : null);
    }
    this.#changed.clear();
  }

  #dropCodes(): void {
    this.flush();
    this.#db.exec("UPDATE index_state SET stamp = stamp + 1");
    this.#db.run("UPDATE code_pages SET data = x'', stamp = (SELECT stamp FROM index_state)");
  }

  #addCode(document: number, number: number, vector: Int8Array): void {
    const [page, code] = [this.#pageOf(document), codeOf(vector)];
    code.set([document % PAGE_ROWS, number]);
    const longer = new Int32Array(page.length + code.length);
    longer.set(page);
    longer.set(code, page.length);
    this.#changed.set(pageOf(document), longer);
  }

  #pageOf(document: number): Int32Array {
    const number = pageOf(document);
    return (
      this.#changed.get(number) ??
      words(this.#db.value<Uint8Array>("SELECT data FROM code_pages WHERE page = ?", number))
    );
  }

  #refresh(): void {
    this.flush();
    const { stamp } = indexState(this.#db);
    if (stamp === this.#stamp) return;
    const sql = "SELECT page, data FROM code_pages WHERE stamp > ?";
    for (const { page, data } of this.#db.all<{ page: number; data: Uint8Array | null }>(sql, this.#stamp))
      this.#pages[page] = words(data);
    this.#stamp = stamp;
  }
}

function signed({ buffer, byteOffset, length }: Uint8Array): Int8Array {
  return new Int8Array(buffer, byteOffset, length);
}

/** A copy, since a blob need not start at a multiple of four. */
function words(bytes: Uint8Array | null | undefined): Int32Array {
  return bytes ? new Int32Array(new Uint8Array(bytes).buffer) : new Int32Array();
}
