import {
  MOST_PENDING,
  PendingPostings,
  POSTING_BLOCK,
  POSTING_BYTES,
  type PostingBlock,
  postingMark,
} from "../postings.js";
import { byColumn } from "./link.js";
import { BY_INDEX } from "./schema.js";
import type { TableContext } from "./scope.js";
import { keyOf, matchable, startOfText, storable } from "./text.js";

/** An update copies the whole row, so a row holds a piece of a block: at most 3 KB, which stays in its page. */
const CHUNK = 1024;
const HIGHEST = "\u{10ffff}";

/** The chunks of a block are put together again. */
const BLOCK = `chunk / ${POSTING_BLOCK / CHUNK} AS block`;
const JOINED = "string_agg(data, ''::bytea)";
/** A block of more than `$3` bytes comes without its data. */
const OF_TERMS = `SELECT place, found.* FROM unnest($2::text[]) WITH ORDINALITY AS wanted (key, place), LATERAL (
    SELECT ${BLOCK}, sum(length(data)) AS bytes, CASE WHEN sum(length(data)) <= $3 THEN ${JOINED} END AS data
    FROM postings WHERE workspace = $1 AND term = key GROUP BY 1
  ) AS found ORDER BY place, block`;
/** Advice counts a text's terms in order to read the rare ones, so those come with their count. */
const RARE_BYTES = 1000 * POSTING_BYTES;
const ALL_BYTES = 2 ** 30;
const STARTING = `postings WHERE workspace = $1 AND term >= $2 AND term < $3
  AND coalesce(long_term, term) > $4 AND coalesce(long_term, term) < $5`;
const APPEND = `INSERT INTO postings SELECT $1, * FROM unnest($2::text[], $3::int[], $4::text[], $5::bytea[])
  ON CONFLICT (workspace, term, chunk) DO UPDATE SET data = postings.data || excluded.data`;
const REMOVE = `UPDATE postings SET data = coalesce((
    SELECT string_agg(substring(data FROM at FOR ${POSTING_BYTES}), ''::bytea ORDER BY at)
    FROM generate_series(1, length(data), ${POSTING_BYTES}) AS at WHERE substring(data FROM at FOR 2) <> ALL ($3::bytea[])
  ), '') WHERE ${BY_INDEX} AND chunk = $2 AND EXISTS (SELECT FROM unnest($3::bytea[]) AS mark WHERE position(mark IN data) > 0)`;

interface Found {
  readonly place: number;
  readonly block: number;
  readonly bytes: number;
  readonly data: Uint8Array | null;
}

/** The SQL of postings. They are the same bytes as in SQLite. */
export class PostingTable {
  readonly #scope: TableContext;
  readonly #documents = new Set<number>();
  /** By chunk: how the postings of the documents that are to go start. */
  readonly #leaving = new Map<number, string[]>();
  #pending?: PendingPostings;
  readonly #whole = batched((terms: string[]) => this.#find(terms, ALL_BYTES));
  readonly #sized = batched((terms: string[]) => this.#find(terms, RARE_BYTES));

  constructor(scope: TableContext) {
    this.#scope = scope;
  }

  async of(term: string): Promise<PostingBlock[]> {
    return (await this.#whole(term)) as PostingBlock[];
  }

  async ofAny(terms: readonly string[]): Promise<PostingBlock[]> {
    return (await this.#find([...new Set(matchable(terms))], ALL_BYTES)).flat() as PostingBlock[];
  }

  startingWith(prefix: string): Promise<PostingBlock[]> {
    return this.#scope.rows(
      `SELECT ${BLOCK}, ${JOINED} AS data FROM ${STARTING} GROUP BY 1`,
      ...rangeOf(prefix),
    );
  }

  async hasTermsFrom(prefix: string): Promise<boolean> {
    return (await this.#scope.rows(`SELECT FROM ${STARTING} LIMIT 1`, ...rangeOf(prefix))).length > 0;
  }

  /** With the postings themselves, if they are few. */
  async count(term: string): Promise<{ count: number; blocks?: PostingBlock[] }> {
    const found = await this.#sized(term);
    const count = found.reduce((sum, { bytes }) => sum + bytes, 0) / POSTING_BYTES;
    return { count, blocks: found.every(({ data }) => data) ? (found as PostingBlock[]) : undefined };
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
  remove(document: number): void {
    if (this.#documents.has(document)) this.flush();
    const chunk = Math.floor(document / CHUNK);
    const marks = this.#leaving.get(chunk) ?? [];
    marks.push(`\\x${Buffer.from(postingMark(document)).toString("hex")}`);
    this.#leaving.set(chunk, marks);
  }

  flush(): void {
    // First, since a document's new words may be among those that wait.
    for (const [chunk, marks] of this.#leaving) {
      this.#scope.send(REMOVE, chunk, marks);
      this.#scope.send(`DELETE FROM postings WHERE ${BY_INDEX} AND chunk = $2 AND data = ''`, chunk);
    }
    this.#leaving.clear();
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

  async #find(terms: readonly string[], mostBytes: number): Promise<Found[][]> {
    const found = terms.map((): Found[] => []);
    for (const row of await this.#scope.rows<Found>(OF_TERMS, terms.map(keyOf), mostBytes))
      found[row.place - 1]!.push(row);
    return found;
  }
}

/** The bounds of the keys, then those of the terms themselves. */
function rangeOf(prefix: string): string[] {
  const start = startOfText(storable(prefix));
  return [start, start + HIGHEST, prefix, prefix + HIGHEST];
}

/** Turns the calls of one tick into one call of `load`, which gives its results in the order of the keys. */
function batched<Key, Result>(load: (keys: Key[]) => Promise<Result[]>): (key: Key) => Promise<Result> {
  let open: { keys: Key[]; results: Promise<Result[]> } | undefined;
  return async (key) => {
    if (!open) {
      const keys: Key[] = [];
      const results = Promise.resolve().then(() => {
        open = undefined;
        return load(keys);
      });
      open = { keys, results };
    }
    const place = open.keys.push(key) - 1;
    return (await open.results)[place]!;
  };
}
