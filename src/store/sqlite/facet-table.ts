import type { Facet, Selection } from "../../core/selection.js";
import { Facets } from "../facets.js";
import type { Connection } from "./connection.js";

/** Numbers the facets. They are only ever added, so a process reads each one once. */
export class FacetTable {
  readonly #db: Connection;
  readonly #known = new Facets();

  constructor(db: Connection) {
    this.#db = db;
  }

  admitted(selection: Selection): number[] {
    return this.#current().admitted(selection);
  }

  numbered(numbers: ReadonlySet<number>): Facet[] {
    return this.#current().numbered(numbers);
  }

  numberOf(facet: Facet): number {
    const text = JSON.stringify(facet);
    const known = this.#known.numberOf(text);
    if (known !== undefined) return known;
    this.#db.run("INSERT OR IGNORE INTO facets (facet) VALUES (?)", text);
    return this.#current().numberOf(text)!;
  }

  #current(): Facets {
    const sql = "SELECT number, facet FROM facets WHERE number > ? ORDER BY number";
    for (const { number, facet } of this.#db.all<{ number: number; facet: string }>(sql, this.#known.highest))
      this.#known.add(number, facet);
    return this.#known;
  }
}
