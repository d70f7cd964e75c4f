import type { Duplex } from "node:stream";
import type { Client, PoolClient, QueryConfig } from "pg";
import type { RookeryError } from "../../core/errors.js";
import { explain } from "./failures.js";
import { storable } from "./text.js";

export type Scalar = string | number | Uint8Array | null;
export type PgValue = Scalar | readonly Scalar[];

/** No statement takes this long, so the other end has frozen or gone. */
const LONGEST_STATEMENT_MS = 300_000;

/** SQL never holds a value, so there are only so many. */
const names = new Map<string, string>();

/**
 * A connection, from when it leaves the pool until it returns. Statements do not wait for each other's
 * answers, and those of one tick leave in one packet.
 */
export class PgConnection {
  readonly #client: PoolClient;
  readonly #socket: Duplex;
  #last: Promise<unknown> = Promise.resolve();
  /** The first: what fails after it only says that the transaction is aborted. */
  #failure?: RookeryError;

  constructor(client: PoolClient) {
    this.#client = client;
    this.#socket = (client as unknown as Client).connection.stream;
  }

  /** Prepared once for each connection. */
  rows<Row>(sql: string, values: readonly PgValue[] = [], timeoutMs?: number): Promise<Row[]> {
    let name = names.get(sql);
    if (!name) names.set(sql, (name = `rookery_${names.size}`));
    return this.#query({ name, text: sql, values: values.map(bound) }, timeoutMs);
  }

  /** Not prepared. Without values it may be several statements, and then gives no rows. */
  once<Row>(sql: string, values: readonly PgValue[] = [], timeoutMs?: number): Promise<Row[]> {
    return this.#query({ text: sql, values: values.map(bound) }, timeoutMs);
  }

  /** Its failure is that of the next statement to be awaited, or of `settled`. */
  send(sql: string, values: readonly PgValue[] = []): void {
    void (values.length > 0 ? this.rows(sql, values) : this.once(sql));
  }

  /** Sends what was held for the end of the tick. */
  readonly push = (): void => {
    while (this.#socket.writableCorked) this.#socket.uncork();
  };

  async settled(): Promise<void> {
    await this.#last;
    this.requireSound();
  }

  /** Like `settled`, for the statements that have been answered so far. */
  requireSound(): void {
    if (this.#failure) throw this.#failure;
  }

  /** Runs a rollback, after which earlier failures no longer count. */
  async recover(rollback: string): Promise<void> {
    await this.#last;
    this.#failure = undefined;
    await this.once(rollback);
  }

  /** Ends a transaction that wrote nothing. Nobody waits for that, so it can leave with the next one's start. */
  leave(): void {
    if (!this.#socket.writableCorked) this.#socket.cork();
    this.#client.query("ROLLBACK").catch(() => this.#socket.destroy());
    setImmediate(this.push);
    this.release();
  }

  release(): void {
    this.#client.release();
  }

  /** After a failure. A connection that cannot even roll back is closed. */
  async abandon(): Promise<void> {
    const isBroken =
      this.#failure?.code === "unreachable" ||
      (await this.recover("ROLLBACK").then(
        () => false,
        () => true,
      ));
    if (isBroken) this.#socket.destroy();
    this.#client.release(isBroken);
  }

  #query<Row>(config: QueryConfig, timeoutMs = LONGEST_STATEMENT_MS): Promise<Row[]> {
    if (!this.#socket.writableCorked) this.#socket.cork();
    process.nextTick(this.push);
    const rows = this.#client.query(Object.assign(config, { query_timeout: timeoutMs })).then(
      (result) => result.rows as Row[],
      (error: unknown) => {
        throw (this.#failure ??= explain(error));
      },
    );
    this.#last = rows.catch(() => undefined);
    return rows;
  }
}

function bound(value: PgValue): unknown {
  if (typeof value === "string") return storable(value);
  return Array.isArray(value) ? (value as Scalar[]).map(bound) : value;
}

/** Rows as one array for each column, which is how `unnest` takes them. */
export function byColumn(rows: readonly (readonly Scalar[])[]): Scalar[][] {
  return rows[0]!.map((_, column) => rows.map((row) => row[column]!));
}

/** For `LIMIT`, to which null means none. */
export function limitOf(limit: number | undefined): number | null {
  return limit !== undefined && limit >= 0 && limit <= Number.MAX_SAFE_INTEGER ? Math.floor(limit) : null;
}
