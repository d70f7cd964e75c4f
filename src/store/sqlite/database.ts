import { join } from "node:path";
import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { ACCOUNT_MIGRATIONS, type Database, type Sql, type SqlStatement } from "../database.js";
import type { Store } from "../port.js";
import type { Connection } from "./connection.js";
import { explain, patiently } from "./failures.js";
import { openDatabase } from "./open.js";
import { type Migration, schemaVersion } from "./schema.js";
import { SqliteStore } from "./store.js";

const MIGRATIONS: readonly Migration[] = ACCOUNT_MIGRATIONS.map((sql, index) => ({
  name: `accounts ${index + 1}`,
  // Every file that is migrated here has a table for its origin.
  apply: (db) =>
    db.exec(`CREATE TABLE IF NOT EXISTS home (name TEXT PRIMARY KEY, value TEXT NOT NULL); ${sql}`),
}));

/** A server's data in one folder: a file for the accounts, and a store for each workspace. */
export class SqliteDatabase implements Database {
  readonly #folder: string;
  readonly #file: string;
  #db?: Promise<Connection>;

  constructor(folder: string) {
    this.#folder = folder;
    this.#file = join(folder, "accounts.db");
  }

  async prepare(): Promise<void> {
    if ((await this.#using(schemaVersion)) <= MIGRATIONS.length) return;
    throw new RookeryError("newer_format", `A newer Rookery has migrated ${this.#file}.`, "Upgrade Rookery.");
  }

  query<Row>(sql: string, ...values: (string | number | null)[]): Promise<Row[]> {
    return this.#using((db) => rowsOf<Row>(db, [sql, ...values]));
  }

  together(statements: readonly SqlStatement[]): Promise<void> {
    return this.#using((db) => {
      try {
        db.exec("BEGIN IMMEDIATE");
        for (const statement of statements) rowsOf(db, statement);
        db.exec("COMMIT");
      } finally {
        db.rollBack();
      }
    });
  }

  during(): Sql {
    return this;
  }

  storeOf(workspace: string): Store {
    return new SqliteStore(join(this.#folder, "workspaces", workspace), { workspace });
  }

  async close(): Promise<void> {
    (await this.#db?.catch(() => undefined))?.close();
  }

  async #open(): Promise<Connection> {
    const db = await openDatabase(this.#file, MIGRATIONS, LIMITS.busyWaitMs);
    // A move stages memories here, and no purge would reach what its deleted rows left in the file.
    db.exec("PRAGMA secure_delete = ON");
    return db;
  }

  async #using<Result>(work: (db: Connection) => Result): Promise<Result> {
    try {
      const db = await (this.#db ??= this.#open());
      return await patiently(LIMITS.busyWaitMs, () => work(db));
    } catch (error) {
      throw explain(error, this.#file);
    }
  }
}

function rowsOf<Row>(db: Connection, [sql, ...values]: SqlStatement): Row[] {
  // The driver binds by position alone.
  const bound: typeof values = [];
  const positional = sql.replace(/\$(\d+)/g, (_, number: string) => {
    bound.push(values[Number(number) - 1]!);
    return "?";
  });
  return db.all<Row>(positional, ...bound);
}
