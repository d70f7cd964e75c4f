/** A set of whole numbers that is small when they come in runs. */
export class Ranges {
  /** Each run's first number and the one after its last, ascending. */
  readonly #edges: number[];

  constructor(edges: readonly number[] = []) {
    this.#edges = [...edges];
  }

  has(number: number): boolean {
    return this.#edgesUpTo(number) % 2 === 1;
  }

  add(number: number): void {
    const at = this.#edgesUpTo(number);
    if (at % 2 === 1) return;
    const [joinsBefore, joinsAfter] = [this.#edges[at - 1] === number, this.#edges[at] === number + 1];
    const edges = [...(joinsBefore ? [] : [number]), ...(joinsAfter ? [] : [number + 1])];
    this.#edges.splice(joinsBefore ? at - 1 : at, Number(joinsBefore) + Number(joinsAfter), ...edges);
  }

  /** The first number after this one that the set lacks. */
  firstGapAfter(number: number): number {
    const at = this.#edgesUpTo(number + 1);
    return at % 2 === 1 ? this.#edges[at]! : number + 1;
  }

  toJSON(): number[] {
    return this.#edges;
  }

  #edgesUpTo(number: number): number {
    let [low, high] = [0, this.#edges.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#edges[middle]! <= number) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
