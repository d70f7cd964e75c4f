import { admits, type Facet, type Selection } from "../../core/selection.js";
import type { Connection } from "./connection.js";

/** Numbers the facets. They are only ever added, so a process reads each one once. */
export class FacetTable {
  readonly #db: Connection;
  readonly #known = new Map<string, { number: number; facet: Facet }>();
  #highest = 0;

  constructor(db: Connection) {
    this.#db = db;
  }

  admitted(selection: Selection): number[] {
    this.#readNew();
    return [...this.#known.values()]
      .filter(({ facet }) => admits(selection, facet))
      .map(({ number }) => number);
  }

  numbered(numbers: ReadonlySet<number>): Facet[] {
    this.#readNew();
    return [...this.#known.values()].filter(({ number }) => numbers.has(number)).map(({ facet }) => facet);
  }

  numberOf(facet: Facet): number {
    const text = JSON.stringify(facet);
    if (!this.#known.has(text)) {
      this.#db.run("INSERT OR IGNORE INTO facets (facet) VALUES (?)", text);
      this.#readNew();
    }
    return this.#known.get(text)!.number;
  }

  #readNew(): void {
    const sql = "SELECT number, facet FROM facets WHERE number > ? ORDER BY number";
    for (const { number, facet } of this.#db.all<{ number: number; facet: string }>(sql, this.#highest)) {
      this.#known.set(facet, { number, facet: JSON.parse(facet) as Facet });
      this.#highest = number;
    }
  }
}
