import { invalidField } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { Database, Sql, SqlStatement } from "../database.js";
import type { Store, Transaction } from "../port.js";
import { type ConnectionLimits, Connections } from "./connections.js";
import { migrate } from "./migrate.js";
import { LINKS } from "./session.js";
import { PostgresStore } from "./store.js";
import { keyOf } from "./text.js";
import { createVectorTables } from "./vector-tables.js";

/** A server's database in PostgreSQL. It connects when it is first used. */
export class PostgresDatabase implements Database {
  readonly #connections: Connections;
  readonly #stores = new Map<string, Store>();

  constructor(
    url: string,
    { connections = 10, busyWaitMs = LIMITS.busyWaitMs, silenceMs = 30_000 }: Partial<ConnectionLimits> = {},
  ) {
    this.#connections = new Connections(url, { connections, busyWaitMs, silenceMs });
  }

  prepare(): Promise<void> {
    return this.#connections.use(migrate);
  }

  prepareVectors(): Promise<void> {
    return this.#connections.use(async (link) => {
      link.send("BEGIN");
      await createVectorTables(link);
      await link.once("COMMIT");
    });
  }

  /** The same one until it is closed, so that callers share its caches and its queue of writes. */
  storeOf(workspace: string): Store {
    // Two names must never be stored alike.
    if (keyOf(workspace) !== workspace)
      throw invalidField("workspace", "is not a name", "Use a short one, of plain characters.");
    const known = this.#stores.get(workspace);
    if (known) return known;
    const store: Store = new PostgresStore(this.#connections, workspace, () => {
      if (this.#stores.get(workspace) === store) this.#stores.delete(workspace);
    });
    this.#stores.set(workspace, store);
    return store;
  }

  query<Row>(sql: string, ...values: (string | number | null)[]): Promise<Row[]> {
    const connections = this.#connections;
    return connections.use(
      (link) => link.rows<Row>(sql, values, connections.answerMs),
      /^\s*SELECT\b/i.test(sql),
    );
  }

  together(statements: readonly SqlStatement[]): Promise<void> {
    return this.#connections.use(async (link) => {
      link.send("BEGIN");
      for (const [sql, ...values] of statements) link.send(sql, values);
      link.send("COMMIT");
      await link.settled();
    }, false);
  }

  during(transaction: Transaction): Sql {
    const link = LINKS.get(transaction)!;
    return {
      query: (sql, ...values) => link.rows(sql, values),
      async together(statements) {
        for (const [sql, ...values] of statements) await link.rows(sql, values);
      },
    };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#stores.values()].map((store) => store.close()));
    await this.#connections.close();
  }
}
