import type { Facet } from "../../core/selection.js";
import { Facets } from "../facets.js";
import { newStamp } from "./head.js";
import type { TableContext } from "./scope.js";

/** What a workspace's transactions share. The facets in it never change: a writer adds to a copy. */
export interface KnownFacets {
  stamp: number;
  facets: Facets;
}

/** The SQL of facets. */
export class FacetTable {
  readonly #scope: TableContext;
  readonly #shared: KnownFacets;
  #facets?: Promise<Facets>;
  #copy?: Facets;

  constructor(scope: TableContext, shared: KnownFacets) {
    this.#scope = scope;
    this.#shared = shared;
  }

  async current(): Promise<Facets> {
    return this.#copy ?? (this.#facets ??= this.#load());
  }

  async numberOf(facet: Facet): Promise<number> {
    const [text, facets] = [JSON.stringify(facet), await this.current()];
    const known = facets.numberOf(text);
    if (known !== undefined) return known;
    const copy = (this.#copy ??= new Facets(facets));
    copy.add(copy.highest + 1, text);
    this.#scope.send("INSERT INTO facets VALUES ($1, $2, $3)", copy.highest, text);
    this.#scope.head.facetsStamp = newStamp();
    return copy.highest;
  }

  /** Safe before the commit: without it, no head will ever have this stamp. */
  share(): void {
    if (this.#copy) Object.assign(this.#shared, { stamp: this.#scope.head.facetsStamp, facets: this.#copy });
  }

  async #load(): Promise<Facets> {
    const stamp = this.#scope.head.facetsStamp;
    if (stamp === this.#shared.stamp) return this.#shared.facets;
    const facets = new Facets();
    const sql = "SELECT number, facet FROM facets WHERE workspace = $1 ORDER BY number";
    for (const { number, facet } of await this.#scope.rows<{ number: number; facet: string }>(sql))
      facets.add(number, facet);
    Object.assign(this.#shared, { stamp, facets });
    return facets;
  }
}
