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

  async put(batch: number, checksum: string, events: string, time: string): Promise<void> {
    const sql = `INSERT INTO uploads VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (workspace, member, batch)
      DO UPDATE SET checksum = excluded.checksum, events = excluded.events, staged = excluded.staged`;
    await this.#query(sql, batch, checksum, events, time);
  }

  /** Notes that the move goes on. */
  async touch(time: string): Promise<void> {
    await this.#query("UPDATE uploads SET staged = $3 WHERE workspace = $1 AND member = $2", time);
  }

  async dropOwn(): Promise<void> {
    await this.#query(`DELETE ${OWN}`);
  }

  async drop(batch: number): Promise<void> {
    await this.#query(`DELETE ${OWN} AND batch = $3`, batch);
  }

  #query<Row>(sql: string, ...values: (string | number)[]): Promise<Row[]> {
    return this.#sql.query(sql, this.#workspace, this.#member, ...values);
  }
}

/** Every member's. It looks first, so that a workspace with none is not written to. */
export async function dropUploads(sql: Sql, workspace: string): Promise<void> {
  const some = await sql.query("SELECT batch FROM uploads WHERE workspace = $1 LIMIT 1", workspace);
  if (some.length > 0) await sql.query("DELETE FROM uploads WHERE workspace = $1", workspace);
}

/** In all workspaces, the moves that have had no batch since `time`. */
export async function dropUploadsBefore(sql: Sql, time: string): Promise<void> {
  const idle = "SELECT workspace, member FROM uploads GROUP BY workspace, member HAVING max(staged) < $1";
  await sql.query(`DELETE FROM uploads WHERE (workspace, member) IN (${idle})`, time);
}
