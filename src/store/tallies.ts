export interface TallyCell {
  readonly facet: number;
  readonly status: string;
}

/** Changes to the number of records in each cell, added up so that a batch writes each cell once. */
export class PendingTallies {
  readonly #cells = new Map<string, TallyCell & { count: number }>();

  add({ facet, status }: TallyCell, count: number): void {
    const key = `${facet} ${status}`;
    this.#cells.set(key, { facet, status, count: count + (this.#cells.get(key)?.count ?? 0) });
  }

  drain(): (TallyCell & { count: number })[] {
    const cells = [...this.#cells.values()];
    this.#cells.clear();
    return cells;
  }
}
