import { type Columns, PAGE_ROWS, pageOf, readPage } from "../document-table.js";
import { newStamp } from "./head.js";
import type { TableContext } from "./scope.js";

/** What a document has of vectors. */
export const EMBEDDED = { notYet: 0, wordsOnly: 1, withVectors: 2 } as const;

/** Stored as the columns, then a byte of `EMBEDDED` for each row. */
export interface IndexPage {
  readonly columns: Columns;
  readonly embedded: Uint8Array;
}

/** The page that this process wrote last, which the next write most likely needs. */
export interface LastPage {
  stamp: number;
  number: number;
  data?: Uint8Array;
}

export function splitPage(data: Uint8Array): { data: Uint8Array; embedded: Uint8Array } {
  return { data: data.subarray(0, -PAGE_ROWS), embedded: Uint8Array.from(data.subarray(-PAGE_ROWS)) };
}

const MOST_CHANGED = 64;

/** The SQL that changes pages of documents. */
export class PageTable {
  readonly #scope: TableContext;
  readonly #last: LastPage;
  readonly #changed = new Map<number, IndexPage>();

  constructor(scope: TableContext, last: LastPage) {
    this.#scope = scope;
    this.#last = last;
  }

  /** The page of a document. It is good until the next call. */
  async toChange(document: number): Promise<IndexPage> {
    const number = pageOf(document);
    let page = this.#changed.get(number);
    if (page) return page;
    if (this.#changed.size >= MOST_CHANGED) await this.#scope.spill(() => this.flush());
    const stored = await this.#stored(number);
    const { data, embedded } = stored
      ? splitPage(stored)
      : { data: undefined, embedded: new Uint8Array(PAGE_ROWS) };
    this.#changed.set(number, (page = { columns: readPage(data), embedded }));
    return page;
  }

  flush(): void {
    if (this.#changed.size === 0) return;
    const { head } = this.#scope;
    const stamp = (head.pagesStamp = newStamp());
    const sql = `INSERT INTO document_pages VALUES ($1, $2, $3, $4)
      ON CONFLICT (workspace, page) DO UPDATE SET stamp = excluded.stamp, data = excluded.data`;
    for (const [number, { columns, embedded }] of this.#changed) {
      const data = Buffer.concat([columns.bytes, embedded]);
      this.#scope.send(sql, number, stamp, data);
      head.pages = Math.max(head.pages, number + 1);
      Object.assign(this.#last, { stamp, number, data });
    }
    this.#changed.clear();
  }

  async #stored(number: number): Promise<Uint8Array | undefined> {
    const { pages, pagesStamp } = this.#scope.head;
    if (number >= pages) return undefined;
    if (this.#last.stamp === pagesStamp && this.#last.number === number) return this.#last.data;
    return this.#scope.value<Uint8Array>(
      "SELECT data FROM document_pages WHERE workspace = $1 AND page = $2",
      number,
    );
  }
}
