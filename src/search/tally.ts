/** Scores by number, with a list of those above zero so that no step walks the whole corpus. */
export class Tally {
  scores = new Float32Array();
  touched = new Int32Array();
  size = 0;

  /** Empties it for numbers below `bound`. */
  reset(bound: number): this {
    const { scores, touched, size } = this;
    if (scores.length < bound) [this.scores, this.touched] = [new Float32Array(bound), new Int32Array(bound)];
    else if (size * 16 > bound) scores.fill(0);
    else for (let i = 0; i < size; i++) scores[touched[i]!] = 0;
    this.size = 0;
    return this;
  }

  add(number: number, score: number): void {
    if (this.scores[number] === 0 && score > 0) this.touched[this.size++] = number;
    this.scores[number]! += score;
  }
}

/** Keeps the best few documents of a stream, by score and then the later one. It is a heap with the worst on top. */
export class Leaders {
  /** Nothing below this can still make it. */
  floor = 0;
  readonly #times: Float64Array;
  readonly #documents: Int32Array;
  readonly #scores: Float64Array;
  #size = 0;

  constructor(count: number, times: Float64Array) {
    this.#times = times;
    this.#documents = new Int32Array(count);
    this.#scores = new Float64Array(count);
  }

  offer(document: number, score: number): void {
    const [documents, scores] = [this.#documents, this.#scores];
    if (this.#size < documents.length) {
      let at = this.#size++;
      for (let up = (at - 1) >> 1; at > 0 && !this.#beats(document, score, up); at = up, up = (at - 1) >> 1)
        this.#move(up, at);
      documents[at] = document;
      scores[at] = score;
    } else if (this.#beats(document, score, 0)) {
      this.#sink(document, score);
    }
    if (this.#size === documents.length) this.floor = scores[0]!;
  }

  /** The best first. It leaves none behind. */
  drain(): number[] {
    const ranked = [];
    while (this.#size > 0) {
      ranked.push(this.#documents[0]!);
      this.#size -= 1;
      this.#sink(this.#documents[this.#size]!, this.#scores[this.#size]!);
    }
    return ranked.toReversed();
  }

  #sink(document: number, score: number): void {
    let at = 0;
    for (let down = 1; down < this.#size; at = down, down = 2 * at + 1) {
      if (down + 1 < this.#size && this.#beats(this.#documents[down]!, this.#scores[down]!, down + 1))
        down += 1;
      if (!this.#beats(document, score, down)) break;
      this.#move(down, at);
    }
    this.#documents[at] = document;
    this.#scores[at] = score;
  }

  #beats(document: number, score: number, at: number): boolean {
    const other = this.#documents[at]!;
    return (
      (score - this.#scores[at]! || this.#times[document]! - this.#times[other]! || document - other) > 0
    );
  }

  #move(from: number, to: number): void {
    this.#documents[to] = this.#documents[from]!;
    this.#scores[to] = this.#scores[from]!;
  }
}
