import { pathToFileURL } from "node:url";
import { DatabaseSync } from "@photostructure/sqlite";

export type Value = string | number | Uint8Array | null;

/** Takes its list as one JSON value, so that one statement serves lists of any length. */
export const IN_LIST = "IN (SELECT value FROM json_each(?))";

/** The driver's statement, as far as it is used. `node:sqlite` fits it too. */
interface Statement {
  run(...values: Value[]): { lastInsertRowid: number | bigint };
  get(...values: Value[]): unknown;
  all(...values: Value[]): unknown[];
  iterate(): Iterable<unknown>;
}

export interface ConnectionOptions {
  readonly readOnly?: boolean;
  /** More of SQLite's URI parameters. */
  readonly parameters?: string;
  /** Keeps the index of the WAL in memory, so that no `-shm` file is needed. */
  readonly exclusive?: boolean;
  /** Opens the file as the main database, which `close` frees only if nothing but `exec` was used. */
  readonly asMain?: boolean;
}

/** Where a statement that names no database would mean the main one. */
const MEANS_MAIN =
  /(?<=(?:^|;)\s*(?:PRAGMA|CREATE (?:UNIQUE )?(?:TABLE|INDEX)(?: IF NOT EXISTS)?) )(?!IF )|\b(?=sqlite_schema\b)/g;

/**
 * The only file that knows the driver, and its two faults.
 *
 * It cuts a bound string at its first NUL, so users' text is bound only as JSON, as a digest or as an
 * analysed term. And it leaves a main database open until its statements are collected as garbage, so the
 * file is attached to one in memory: detaching closes it at once.
 */
export class Connection {
  readonly #database: InstanceType<typeof DatabaseSync>;
  readonly #statements = new Map<string, Statement>();
  readonly #schema: string;

  constructor(file: string, { readOnly, parameters, exclusive, asMain }: ConnectionOptions = {}) {
    this.#schema = asMain ? "main" : "store";
    // No busy timeout: it would block the event loop, and with it a holder of the lock in this process.
    this.#database = new DatabaseSync(asMain ? file : ":memory:");
    if (asMain) return;
    const query = [readOnly && "mode=ro", parameters].filter(Boolean).join("&");
    try {
      if (exclusive) this.#database.exec("PRAGMA locking_mode = EXCLUSIVE");
      this.run("ATTACH ? AS store", query ? `${pathToFileURL(file).href}?${query}` : file);
    } catch (error) {
      this.#database.close();
      throw error;
    }
  }

  get inTransaction(): boolean {
    return this.#database.isTransaction;
  }

  exec(sql: string): void {
    this.#database.exec(this.#qualified(sql));
  }

  /** Rewrites the file, or writes a copy of it. */
  vacuum(into?: string): void {
    if (into === undefined) this.exec(`VACUUM ${this.#schema}`);
    else this.run(`VACUUM ${this.#schema} INTO ?`, into);
  }

  /** Gives the rowid of the last row inserted. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.#prepared(sql).run(...values).lastInsertRowid);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** One row at a time. The statement is its own, so two of these may run at once. */
  each<Row>(sql: string): Iterable<Row> {
    const statement: Statement = this.#database.prepare(this.#qualified(sql));
    // Held here, so that it outlives its iterator.
    this.#statements.set(`${this.#statements.size}: ${sql}`, statement);
    return statement.iterate() as Iterable<Row>;
  }

  /** The first column of the first row. */
  value<Result extends Value>(sql: string, ...values: Value[]): Result | undefined {
    return Object.values(this.get<Record<string, Result | null>>(sql, ...values) ?? {})[0] ?? undefined;
  }

  /** A failed statement may have rolled the transaction back already. */
  rollBack(): void {
    if (this.inTransaction) this.exec("ROLLBACK");
  }

  close(): void {
    try {
      this.rollBack();
      if (this.#schema !== "main") this.exec(`DETACH ${this.#schema}`);
    } finally {
      this.#statements.clear();
      this.#database.close();
    }
  }

  #qualified(sql: string): string {
    return this.#schema === "main" ? sql : sql.replace(MEANS_MAIN, `${this.#schema}.`);
  }

  #prepared(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#database.prepare(this.#qualified(sql));
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
