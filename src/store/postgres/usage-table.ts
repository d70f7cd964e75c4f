import type { Usage } from "../../core/usage.js";
import { isFull, type TableContext } from "./scope.js";
import { matchable, storable } from "./text.js";

/** The SQL of how memories have been used. */
export class UsageTable {
  readonly #scope: TableContext;
  readonly #pending = new Map<string, string>();

  constructor(scope: TableContext) {
    this.#scope = scope;
  }

  async of(ids: readonly string[]): Promise<Map<string, Usage>> {
    if (ids.length === 0) return new Map();
    this.flush();
    const sql = `SELECT id, usage FROM unnest($2::text[]) AS wanted,
      LATERAL (SELECT id, usage FROM usage WHERE workspace = $1 AND id = wanted LIMIT 1) AS found`;
    const rows = await this.#scope.rows<{ id: string; usage: string }>(sql, matchable(ids));
    return new Map(rows.map(({ id, usage }) => [id, JSON.parse(usage) as Usage]));
  }

  async put(id: string, usage: Usage): Promise<void> {
    this.#pending.set(storable(id), JSON.stringify(usage));
    if (isFull(this.#pending.size, 0)) await this.#scope.spill(() => this.flush());
  }

  flush(): void {
    if (this.#pending.size === 0) return;
    const sql = `INSERT INTO usage SELECT $1, * FROM unnest($2::text[], $3::text[])
      ON CONFLICT (workspace, id) DO UPDATE SET usage = excluded.usage`;
    this.#scope.send(sql, [...this.#pending.keys()], [...this.#pending.values()]);
    this.#pending.clear();
  }
}
