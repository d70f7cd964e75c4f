import { DatabaseSync } from "@photostructure/sqlite";
import { STOP_WORDS } from "../src/core/english.js";

/** The baseline: SQLite's FTS5 with its Porter stemmer, any word of the query, ranked by `bm25()`. */
export class Fts5 {
  readonly #db: InstanceType<typeof DatabaseSync>;

  constructor(file: string, texts: readonly string[]) {
    this.#db = new DatabaseSync(file);
    this.#db.exec("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = 'porter unicode61'); BEGIN");
    const insert = this.#db.prepare("INSERT INTO texts (rowid, text) VALUES (?, ?)");
    for (const [index, text] of texts.entries()) insert.run(index, text);
    this.#db.exec("COMMIT; INSERT INTO texts (texts) VALUES ('optimize')");
  }

  /** The places of the ten best texts. */
  searcher(options: { stopWords: boolean }): (query: string) => number[] {
    const select = this.#db.prepare(
      "SELECT rowid, text FROM texts WHERE texts MATCH ? ORDER BY bm25(texts) LIMIT 10",
    );
    return (query) => {
      const all = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
      const words = new Set(all.filter((word) => !options.stopWords || !STOP_WORDS.has(word)));
      if (words.size === 0) return [];
      const rows = select.all([...words].map((word) => `"${word}"`).join(" OR ")) as { rowid: number }[];
      return rows.map((row) => row.rowid);
    };
  }

  close(): void {
    this.#db.close();
  }
}
