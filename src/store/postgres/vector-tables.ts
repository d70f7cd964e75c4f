import { hasCode } from "../../core/errors.js";
import { PAGE_ROWS } from "../document-table.js";
import type { VectorSpace } from "../port.js";
import { quantised } from "../vector-codes.js";
import { storage } from "./failures.js";
import type { PgConnection } from "./link.js";
import { limitOf } from "./link.js";
import { EMBEDDED, type PageTable } from "./page-table.js";
import { BY_INDEX, LOCK_SCHEMA, VECTOR_SCHEMA } from "./schema.js";
import type { TableContext } from "./scope.js";
import { keyOf } from "./text.js";

/** How many vectors are compared in full, for each document that is asked for: the most that SQLite compares. */
const RESCORED = 4;
const MOST_DIMENSIONS = 16_000;
const RELINKED = 4096;

const PUT = `WITH added AS (
    INSERT INTO vectors SELECT $1, $2, part, $4, embedding::halfvec
    FROM unnest($5::text[]) WITH ORDINALITY AS given (embedding, part) RETURNING *)
  INSERT INTO vector_signs SELECT $1, $3, part, record, binary_quantize(embedding) FROM added`;

/** A vector of zeros has no cosine. */
const NEAREST = `SELECT document, max(cosine) AS cosine FROM (
    SELECT document, record, part FROM vector_signs WHERE workspace = $1 AND get_bit($2::bytea, document) = 1
    ORDER BY signs <~> binary_quantize($3::vector), document DESC LIMIT $4::int8 * ${RESCORED}
  ) AS near, LATERAL (
    SELECT 1 - coalesce(nullif(embedding::vector <=> $3::vector, 'NaN'), 1) AS cosine FROM vectors
    WHERE workspace = $1 AND record = near.record AND part = near.part LIMIT 1
  ) AS exact GROUP BY document ORDER BY 2 DESC, document LIMIT $4::int8`;

/** The SQL of vectors. They are rounded as in SQLite, so that both stores give the same cosines. */
export class VectorTables {
  readonly #scope: TableContext;
  readonly #pages: PageTable;

  constructor(scope: TableContext, pages: PageTable) {
    this.#scope = scope;
    this.#pages = pages;
  }

  async reset(space: VectorSpace | undefined): Promise<void> {
    const { head } = this.#scope;
    if (space) await this.#provide(space);
    if (head.space) {
      this.#scope.send("DELETE FROM vectors WHERE workspace = $1");
      this.unlink();
      this.#pages.flush();
      for (let page = 0; page < head.pages; page++)
        (await this.#pages.toChange(page * PAGE_ROWS)).embedded.fill(EMBEDDED.notYet);
    }
    head.space = space;
  }

  async put(
    document: number,
    record: string,
    digest: string,
    vectors: readonly Float32Array[],
  ): Promise<void> {
    if (!this.#scope.head.space) throw new Error("vectors were put before their space");
    await this.#scope.spill(() => {
      this.#delete(document, record);
      if (vectors.length > 0)
        this.#scope.send(
          PUT,
          record,
          document,
          keyOf(digest),
          vectors.map((vector) => `[${quantised(vector).join()}]`),
        );
    });
    await this.#mark(document, vectors.length > 0 ? EMBEDDED.withVectors : EMBEDDED.wordsOnly);
  }

  async remove(document: number, record: string): Promise<void> {
    if (!this.#scope.head.space) return;
    this.#delete(document, record);
    await this.#mark(document, EMBEDDED.notYet);
  }

  async withDigest(digest: string): Promise<Float32Array[]> {
    if (!this.#scope.head.space) return [];
    const sql = `SELECT embedding::text FROM vectors WHERE workspace = $1
      AND record = (SELECT record FROM vectors WHERE ${BY_INDEX} AND digest = $2 LIMIT 1) ORDER BY part`;
    const rows = await this.#scope.rows<{ embedding: string }>(sql, keyOf(digest));
    return rows.map(({ embedding }) => Float32Array.from(JSON.parse(embedding) as number[]));
  }

  /** Among the documents that have a length. */
  async nearest(query: Float32Array, lengths: Uint32Array, count: number): Promise<Map<number, number>> {
    if (!this.#scope.head.space || lengths.length === 0) return new Map();
    const passed = new Uint8Array(Math.ceil(Math.max(lengths.length, this.#scope.head.records + 1) / 8));
    for (let document = 0; document < lengths.length; document++)
      if (lengths[document]) passed[document >> 3]! |= 1 << (document & 7);
    const rows = await this.#scope.rows<{ document: number; cosine: number }>(
      NEAREST,
      passed,
      `[${query.join()}]`,
      limitOf(count),
    );
    return new Map(rows.map(({ document, cosine }) => [document, cosine]));
  }

  /** For a reset of the indexes, which numbers the documents anew. */
  unlink(): void {
    if (this.#scope.head.space) this.#scope.send("DELETE FROM vector_signs WHERE workspace = $1");
  }

  /** Gives the vectors their documents again, and drops those of what recall no longer finds. */
  async relink(): Promise<void> {
    if (!this.#scope.head.space) return;
    const select = `SELECT record, (SELECT number FROM records WHERE ${BY_INDEX} AND id = record) AS document
      FROM vectors WHERE workspace = $1 AND record > $2 AND part = 1 ORDER BY record LIMIT ${RELINKED}`;
    const link = `INSERT INTO vector_signs SELECT $1, document, found.* FROM unnest($2::text[], $3::int[]) AS linked (id, document),
      LATERAL (SELECT part, record, binary_quantize(embedding) FROM vectors WHERE workspace = $1 AND record = id OFFSET 0) AS found
      ON CONFLICT DO NOTHING`;
    for (let after = ""; ; ) {
      const rows = await this.#scope.rows<{ record: string; document: number | null }>(select, after);
      if (rows.length === 0) return;
      const kept = new Map<string, number>();
      for (const { record, document } of rows.toSorted((a, b) => (a.document ?? 0) - (b.document ?? 0))) {
        if (
          document !== null &&
          (await this.#pages.toChange(document)).columns.facets[document % PAGE_ROWS]
        ) {
          kept.set(record, document);
          await this.#mark(document, EMBEDDED.withVectors);
        } else this.#delete(document ?? 0, record);
      }
      this.#scope.send(link, [...kept.keys()], [...kept.values()]);
      after = rows.at(-1)!.record;
    }
  }

  async #mark(document: number, state: number): Promise<void> {
    (await this.#pages.toChange(document)).embedded[document % PAGE_ROWS] = state;
  }

  #delete(document: number, record: string): void {
    const sql = `WITH signs AS (DELETE FROM vector_signs WHERE workspace = $1 AND document = $2)
      DELETE FROM vectors WHERE workspace = $1 AND record = $3`;
    this.#scope.send(sql, document, record);
  }

  async #provide({ dimensions }: VectorSpace): Promise<void> {
    if (dimensions > MOST_DIMENSIONS)
      throw storage(
        `pgvector holds at most ${MOST_DIMENSIONS} dimensions, and this model has ${dimensions}.`,
        "Choose another model.",
      );
    if (await createVectorTables(this.#scope.link)) this.#scope.wrote = true;
  }
}

/** Only once they are wanted, so that a server for words alone needs no pgvector. Call it in a transaction. True if it made them. */
export async function createVectorTables(link: PgConnection): Promise<boolean> {
  const exists = async (): Promise<boolean> =>
    (await link.once("SELECT FROM pg_class WHERE relname = 'vector_signs' AND pg_table_is_visible(oid)"))
      .length > 0;
  if (await exists()) return false;
  link.send(LOCK_SCHEMA);
  if (await exists()) return false;
  await link.once(VECTOR_SCHEMA).catch((error: unknown) => {
    if (!hasCode(error, "storage")) throw error;
    throw storage(
      `Semantic recall needs pgvector 0.7 or later, which this database does not have. ${error.problem}`,
      "Install pgvector, run `CREATE EXTENSION vector` in this database as a superuser, then retry.",
    );
  });
  return true;
}
