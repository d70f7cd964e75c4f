import { PendingTallies, type TallyCell } from "../tallies.js";
import { type Connection, IN_LIST } from "./connection.js";

/** How many records each facet has in each status, and at which sequence one of them last changed. */
export class TallyTable {
  readonly #db: Connection;
  readonly #pending = new PendingTallies();

  constructor(db: Connection) {
    this.#db = db;
  }

  add(cell: TallyCell, count: number): void {
    this.#pending.add(cell, count);
  }

  /** Writes what `add` held back. It must run before a commit. */
  flush(): void {
    const sql = `INSERT INTO tallies VALUES (?, ?, ?, (SELECT max(sequence) FROM events))
      ON CONFLICT DO UPDATE SET count = count + excluded.count, changed = excluded.changed`;
    for (const { facet, status, count } of this.#pending.drain()) this.#db.run(sql, facet, status, count);
  }

  count(facets: readonly number[], statuses: readonly string[] | undefined): number {
    this.flush();
    const sql = `SELECT status, count FROM tallies WHERE facet ${IN_LIST}`;
    return this.#db
      .all<{ status: string; count: number }>(sql, JSON.stringify(facets))
      .reduce((sum, { status, count }) => ((statuses?.includes(status) ?? true) ? sum + count : sum), 0);
  }

  changedAfter(sequence: number): Set<number> {
    this.flush();
    const rows = this.#db.all<TallyCell>("SELECT facet FROM tallies WHERE changed > ?", sequence);
    return new Set(rows.map(({ facet }) => facet));
  }
}
