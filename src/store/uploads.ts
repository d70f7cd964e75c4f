import type { Sql } from "./database.js";

const OWN = "FROM uploads WHERE workspace = $1 AND member = $2";

/** The SQL of the batches that one member has staged for a move. It holds no rule. */
export class Uploads {
  readonly #sql: Sql;
  readonly #workspace: string;
  readonly #member: string;

  constructor(sql: Sql, workspace: string, member: string) {
    this.#sql = sql;
    this.#workspace = workspace;
    this.#member = member;
  }

  /** By the batch's number. */
  async checksums(): Promise<Map<number, string>> {
    const rows = await this.#query<{ batch: number; checksum: string }>(`SELECT batch, checksum ${OWN}`);
    return new Map(rows.map(({ batch, checksum }) => [batch, checksum]));
  }

  async events(batch: number): Promise<string | undefined> {
    return (await this.#query<{ events: string }>(`SELECT events ${OWN} AND batch = $3`, batch))[0]?.events;
  }

  async put(batch: number, checksum: string, events: string): Promise<void> {
    const sql = `INSERT INTO uploads VALUES ($1, $2, $3, $4, $5) ON CONFLICT (workspace, member, batch)
      DO UPDATE SET checksum = excluded.checksum, events = excluded.events`;
    await this.#query(sql, batch, checksum, events);
  }

  async drop(batch: number): Promise<void> {
    await this.#query(`DELETE ${OWN} AND batch = $3`, batch);
  }

  /** Every member's. */
  async dropAll(): Promise<void> {
    await this.#sql.query("DELETE FROM uploads WHERE workspace = $1", this.#workspace);
  }

  #query<Row>(sql: string, ...values: (string | number)[]): Promise<Row[]> {
    return this.#sql.query(sql, this.#workspace, this.#member, ...values);
  }
}
