import type { Sql, SqlStatement } from "./database.js";

export interface MemberRow {
  readonly name: string;
  readonly role: string;
  readonly login: string | null;
  /** A removed member's row stays, so that nobody else comes by the name and its records. */
  readonly status: "active" | "removed";
}

export interface TokenRow {
  readonly id: string;
  readonly member: string;
  readonly agent: string | null;
  readonly scope: string;
  /** The credential that it was exchanged for, and ends with: a token's id, or `login NAME`. */
  readonly parent: string | null;
  readonly created: string;
  readonly expires: string;
  /** The id of the token that made it, which it outlasts. */
  readonly maker: string | null;
}

const MEMBERS = "SELECT name, role, login, status FROM members WHERE workspace = $1";
const TOKEN = "id, member, agent, scope, parent, created, expires, maker";
const DROP_TOKEN = "DELETE FROM tokens WHERE workspace = $1 AND member = $2 AND $3 IN (id, parent)";

/** The SQL of one workspace's members and tokens. It holds no rule. */
export class Accounts {
  readonly #sql: Sql;
  readonly #workspace: string;

  constructor(sql: Sql, workspace: string) {
    this.#sql = sql;
    this.#workspace = workspace;
  }

  members(): Promise<MemberRow[]> {
    return this.#query(`${MEMBERS} ORDER BY name`);
  }

  async member(name: string): Promise<MemberRow | undefined> {
    return (await this.#query<MemberRow>(`${MEMBERS} AND name = $2`, name))[0];
  }

  async memberWithLogin(login: string): Promise<MemberRow | undefined> {
    return (await this.#query<MemberRow>(`${MEMBERS} AND login = $2`, login))[0];
  }

  /** False if the name or the login is taken. */
  async addMember({ name, role, login, status }: MemberRow): Promise<boolean> {
    const sql = "INSERT INTO members VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING RETURNING name";
    return (await this.#query(sql, name, role, login, status)).length > 0;
  }

  /** In one step: a member with no invitation counts as one who has been in. False as for `addMember`. */
  async addInvited({ name, role, status }: MemberRow, hash: string, invitation: TokenRow): Promise<boolean> {
    try {
      await this.#sql.together([
        ["INSERT INTO members VALUES ($1, $2, $3, NULL, $4)", this.#workspace, name, role, status],
        this.#insertion(hash, invitation),
      ]);
      return true;
    } catch (error) {
      if (await this.member(name)) return false;
      throw error;
    }
  }

  /** What is left out stays. */
  async updateMember(name: string, { role, login, status }: Partial<MemberRow>): Promise<void> {
    const sql = `UPDATE members SET role = coalesce($3, role), login = coalesce($4, login), status = coalesce($5, status)
      WHERE workspace = $1 AND name = $2`;
    await this.#query(sql, name, role ?? null, login ?? null, status ?? null);
  }

  /** With its member's role, unless that member is removed or its parent is gone. */
  async tokenWith(hash: string): Promise<(TokenRow & { role: string }) | undefined> {
    const sql = `SELECT ${TOKEN}, role FROM tokens JOIN members ON members.workspace = $1 AND name = member
      WHERE tokens.workspace = $1 AND hash = $2 AND status = 'active'
      AND (parent IS NULL OR parent LIKE 'login %' OR EXISTS (SELECT 1 FROM tokens AS up WHERE up.workspace = $1 AND up.id = tokens.parent))`;
    return (await this.#query<TokenRow & { role: string }>(sql, hash))[0];
  }

  /** Those that were not got by exchange, of one member or of all. */
  tokens(member?: string): Promise<TokenRow[]> {
    const sql = `SELECT ${TOKEN} FROM tokens WHERE workspace = $1 AND parent IS NULL`;
    return member === undefined
      ? this.#query(`${sql} ORDER BY id`)
      : this.#query(`${sql} AND member = $2 ORDER BY id`, member);
  }

  /** It does nothing if another try of the same call has added it. */
  async addToken(hash: string, row: TokenRow): Promise<void> {
    await this.#sql.query(...this.#insertion(hash, row));
  }

  /** Puts another in the place of a token of that scope, in one step. False if there is none any more. */
  async replaceToken(old: Pick<TokenRow, "id" | "scope">, hash: string, next: TokenRow): Promise<boolean> {
    const sql = `UPDATE tokens SET id = $4, hash = $5, scope = $6, created = $7, expires = $8
      WHERE workspace = $1 AND id = $2 AND scope = $3 RETURNING id`;
    const { id, scope, created, expires } = next;
    return (await this.#query(sql, old.id, old.scope, id, hash, scope, created, expires)).length > 0;
  }

  /** With those that it was exchanged for. */
  async dropToken({ member, id }: TokenRow): Promise<void> {
    await this.#query(DROP_TOKEN, member, id);
  }

  /** As `dropToken`, and it notes that the token was there, without its hash. */
  async revokeToken(row: TokenRow): Promise<void> {
    const note = `INSERT INTO revoked_tokens SELECT workspace, ${TOKEN} FROM tokens
      WHERE workspace = $1 AND id = $2 ON CONFLICT DO NOTHING`;
    await this.#sql.together([
      [note, this.#workspace, row.id],
      [DROP_TOKEN, this.#workspace, row.member, row.id],
    ]);
  }

  async revokedToken(id: string): Promise<TokenRow | undefined> {
    return (
      await this.#query<TokenRow>(`SELECT ${TOKEN} FROM revoked_tokens WHERE workspace = $1 AND id = $2`, id)
    )[0];
  }

  /** Gives the token as it is now, if it is still there. */
  async rehashToken(id: string, hash: string): Promise<TokenRow | undefined> {
    const sql = `UPDATE tokens SET hash = $3 WHERE workspace = $1 AND id = $2 RETURNING ${TOKEN}`;
    return (await this.#query<TokenRow>(sql, id, hash))[0];
  }

  async dropTokensOf(member: string): Promise<void> {
    await this.#query("DELETE FROM tokens WHERE workspace = $1 AND member = $2", member);
  }

  async dropExpired(member: string, now: string, exceptScope: string): Promise<void> {
    const sql = "DELETE FROM tokens WHERE workspace = $1 AND member = $2 AND expires < $3 AND scope <> $4";
    await this.#query(sql, member, now, exceptScope);
  }

  #insertion(
    hash: string,
    { id, member, agent, scope, parent, created, expires, maker }: TokenRow,
  ): SqlStatement {
    const sql = "INSERT INTO tokens VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING";
    return [sql, this.#workspace, id, hash, member, agent, scope, parent, created, expires, maker];
  }

  #query<Row>(sql: string, ...values: (string | null)[]): Promise<Row[]> {
    return this.#sql.query(sql, this.#workspace, ...values);
  }
}

export async function hasMembers(sql: Sql): Promise<boolean> {
  return (await sql.query("SELECT name FROM members LIMIT 1")).length > 0;
}
