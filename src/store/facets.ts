import { admits, type Facet, type Selection } from "../core/selection.js";

/** A process's copy of the numbered facets, by their JSON. */
export class Facets {
  readonly #known: Map<string, { number: number; facet: Facet }>;
  highest: number;

  constructor(copyOf?: Facets) {
    this.#known = new Map(copyOf ? copyOf.#known : []);
    this.highest = copyOf?.highest ?? 0;
  }

  /** In rising order of numbers. */
  add(number: number, text: string): void {
    this.#known.set(text, { number, facet: JSON.parse(text) as Facet });
    this.highest = number;
  }

  numberOf(text: string): number | undefined {
    return this.#known.get(text)?.number;
  }

  admitted(selection: Selection): number[] {
    return [...this.#known.values()]
      .filter(({ facet }) => admits(selection, facet))
      .map(({ number }) => number);
  }

  numbered(numbers: ReadonlySet<number>): Facet[] {
    return [...this.#known.values()].filter(({ number }) => numbers.has(number)).map(({ facet }) => facet);
  }
}
