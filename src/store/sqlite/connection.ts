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

/**
 * The only file that knows the driver. The driver cuts a bound string at its first NUL, so users'
 * text is bound only as JSON, as a digest or as an analysed term.
 */
export class Connection {
  readonly #database: InstanceType<typeof DatabaseSync>;
  readonly #statements = new Map<string, Statement>();

  constructor(file: string, options: { readOnly?: boolean } = {}) {
    // No busy timeout: it would block the event loop, and with it a holder of the lock in this process.
    this.#database = new DatabaseSync(file, { readOnly: options.readOnly ?? false });
  }

  get inTransaction(): boolean {
    return this.#database.isTransaction;
  }

  exec(sql: string): void {
    this.#database.exec(sql);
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
    const statement: Statement = this.#database.prepare(sql);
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
    this.#statements.clear();
    this.#database.close();
  }

  #prepared(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#database.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
