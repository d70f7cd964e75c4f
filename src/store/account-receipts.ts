import type { Sql } from "./database.js";

/** Of a call on tokens or members that came with an idempotency key. It holds neither that key nor a secret. */
export interface ReceiptRow {
  readonly id: string;
  /** A digest of the operation and its input. */
  readonly request: string;
  /** The id of the token that the call makes, if it makes one. */
  readonly token: string;
  readonly seed: string;
  /** The operation's name, if it uses up the token that it is called with. */
  readonly spends: string | null;
  /** JSON. Null until the call has finished. */
  readonly result: string | null;
  readonly created: string;
}

/** The SQL of one workspace's receipts for such calls. It holds no rule. */
export class AccountReceipts {
  readonly #sql: Sql;
  readonly #workspace: string;

  constructor(sql: Sql, workspace: string) {
    this.#sql = sql;
    this.#workspace = workspace;
  }

  async find(id: string): Promise<ReceiptRow | undefined> {
    const sql =
      "SELECT id, request, token, seed, spends, result, created FROM account_receipts WHERE workspace = $1 AND id = $2";
    return (await this.#sql.query<ReceiptRow>(sql, this.#workspace, id))[0];
  }

  /** Gives the first that was opened with this id. */
  async open({ id, request, token, seed, spends, created }: Omit<ReceiptRow, "result">): Promise<ReceiptRow> {
    const sql =
      "INSERT INTO account_receipts VALUES ($1, $2, $3, $4, $5, $6, NULL, $7) ON CONFLICT DO NOTHING";
    await this.#sql.query(sql, this.#workspace, id, request, token, seed, spends, created);
    return (await this.find(id))!;
  }

  async finish(id: string, result: string): Promise<void> {
    const sql = "UPDATE account_receipts SET result = $3 WHERE workspace = $1 AND id = $2";
    await this.#sql.query(sql, this.#workspace, id, result);
  }
}

/** Of all workspaces: older receipts, and the notes of revoked tokens that had expired by then. */
export async function dropReceiptsBefore(sql: Sql, time: string): Promise<void> {
  await sql.query("DELETE FROM account_receipts WHERE created < $1", time);
  await sql.query("DELETE FROM revoked_tokens WHERE expires < $1", time);
}
