import type { Head } from "./head.js";
import type { PgConnection, PgValue } from "./link.js";

/** One caller's use of a transaction. In its statements, `$1` is always the workspace. */
export class TableContext {
  readonly workspace: string;
  readonly head: Head;
  /** Whether it has sent a change. */
  wrote = false;
  #link?: PgConnection;

  constructor(link: PgConnection, workspace: string, head: string) {
    this.#link = link;
    this.workspace = workspace;
    this.head = JSON.parse(head) as Head;
  }

  /** Once the caller is done, the connection and the caches are another's, and what it left running must stop. */
  get link(): PgConnection {
    if (!this.#link) throw new Error("a transaction was used after its end");
    return this.#link;
  }

  get isOpen(): boolean {
    return this.#link !== undefined;
  }

  async rows<Row>(sql: string, ...values: PgValue[]): Promise<Row[]> {
    const rows = await this.link.rows<Row>(sql, [this.workspace, ...values]);
    if (!this.isOpen) throw new Error("a transaction ended before its statement");
    return rows;
  }

  /** The first column of the first row. */
  async value<Result>(sql: string, ...values: PgValue[]): Promise<Result | undefined> {
    const [row] = await this.rows<Record<string, Result | null>>(sql, ...values);
    return Object.values(row ?? {})[0] ?? undefined;
  }

  /** A change. Nothing waits for it, and every later statement sees it. */
  send(sql: string, ...values: PgValue[]): void {
    this.wrote = true;
    this.link.send(sql, [this.workspace, ...values]);
  }

  /** Sends a full buffer once the one before is stored, which bounds memory and keeps both sides at work. */
  async spill(flush: () => void): Promise<void> {
    await this.link.settled();
    flush();
    this.link.push();
  }

  end(): void {
    this.#link = undefined;
  }
}

/** When a buffer of rows is full. */
export function isFull(rows: number, characters: number): boolean {
  return rows >= 500 || characters >= 2_000_000;
}
