import type { Unembedded } from "../../search/search-index.js";
import { CorpusViews } from "../corpus-views.js";
import { PAGE_ROWS } from "../document-table.js";
import { busy } from "./failures.js";
import { EMBEDDED, splitPage } from "./page-table.js";
import type { TableContext } from "./scope.js";

/** Ranking runs on one thread, so more would cost memory and gain little. */
const MOST_LANES = 4;
const IDLE_MS = 600_000;

/**
 * A copy of a workspace's document pages, with the views and postings made from it. It changes in place, so it
 * serves one transaction at a time. It can follow any snapshot, also an older one than the last.
 */
export class Lane {
  views = new CorpusViews();
  #stamp = 0;
  /** By page. */
  #stamps: number[] = [];
  #embedded: Uint8Array[] = [];

  async follow(scope: TableContext): Promise<void> {
    const { pages, pagesStamp } = scope.head;
    if (pagesStamp === this.#stamp) return;
    if (pages < this.#stamps.length)
      [this.views, this.#stamps, this.#embedded, this.#stamp] = [new CorpusViews(), [], [], 0];
    const rows = await scope.rows<{ page: number; stamp: number; data: Uint8Array }>(
      "SELECT page, stamp, data FROM document_pages WHERE workspace = $1 AND stamp IS DISTINCT FROM ($2::int8[])[page + 1]",
      `{${Array.from(this.#stamps, (stamp) => stamp ?? 0).join()}}`,
    );
    const changed = rows.map(({ page, stamp, data }) => ({ page, stamp, ...splitPage(data) }));
    for (const { page, stamp, embedded } of changed)
      [this.#stamps[page], this.#embedded[page]] = [stamp, embedded];
    this.views.take(changed);
    this.#stamp = pagesStamp;
  }

  /** Those that have a length and were never embedded, the latest first. */
  unembedded(lengths: Uint32Array, limit: number): Unembedded {
    const documents: number[] = [];
    let [count, wordsOnly] = [0, 0];
    for (let page = this.#embedded.length - 1; page >= 0; page--) {
      const embedded = this.#embedded[page] ?? [];
      for (let row = PAGE_ROWS - 1; row >= 0; row--) {
        if (!lengths[page * PAGE_ROWS + row]) continue;
        if (embedded[row] === EMBEDDED.wordsOnly) wordsOnly += 1;
        else if (embedded[row] === EMBEDDED.notYet && count++ < limit) documents.push(page * PAGE_ROWS + row);
      }
    }
    return { count, documents, wordsOnly };
  }
}

/** A workspace's lanes. The last one given back is taken first, since it is the nearest to the present. */
export class Lanes {
  readonly #waitMs: number;
  readonly #free: Lane[] = [];
  readonly #waiting = new Set<(lane: Lane) => void>();
  #taken = 0;
  #idle?: NodeJS.Timeout;

  constructor(waitMs: number) {
    this.#waitMs = waitMs;
  }

  async take(): Promise<Lane> {
    if (this.#taken < MOST_LANES) {
      this.#taken += 1;
      return this.#free.pop() ?? new Lane();
    }
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#waiting.delete(receive);
        reject(busy("the workspace's other searches"));
      }, this.#waitMs);
      const receive = (lane: Lane): void => {
        clearTimeout(timer);
        resolve(lane);
      };
      this.#waiting.add(receive);
    });
  }

  giveBack(lane: Lane): void {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      next(lane);
      return;
    }
    this.#taken -= 1;
    this.#free.push(lane);
    this.#idle = this.#idle?.refresh() ?? setTimeout(() => this.clear(), IDLE_MS).unref();
  }

  clear(): void {
    clearTimeout(this.#idle);
    this.#idle = undefined;
    this.#free.length = 0;
  }
}
