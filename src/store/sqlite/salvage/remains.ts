import { isAbsolute } from "node:path";
import type { RecordState } from "../../../core/records.js";
import { type EventRow, toRawEvent } from "../../event-rows.js";
import type { RawEvent } from "../../port.js";
import { GAPS } from "../schema.js";
import { allCells, type Cell, type CellValue, cellAt } from "./cells.js";
import { Pages } from "./pages.js";

export const EVENT_COLUMNS =
  `sequence id type format workspace record version actor_kind actor_id time origin counter clock
   idempotency_key request result source payload`.split(/\s+/);

/** The schema may be lost too, so a row's table is told by the types of its columns. */
const SHAPES = {
  event: /^nttittittttit[nt]{4}t$/,
  record: /^nttitiii[ni]{3}[nt]{5}t$/,
  home: /^tt$/,
  backup: /^ti$/,
  indexState: /^iiti$/,
  /** An entry of `events_by_origin`, among others. */
  key: /^tii$/,
};
const ORIGIN = /^[0-9A-Z]{26}$/;
const HOME_NAME = /^(?:origin|clock|gaps)$|^setting /;

/** What can still be read of a store's file and its WAL. It holds only where each event lies. */
export class Remains {
  /** Of the readable events, rising. */
  readonly sequences: number[];
  /** By sequence, for readable and lost events alike: "ORIGIN COUNTER". */
  readonly keys = new Map<number, string>();
  readonly home = new Map<string, string>();
  readonly backups = new Map<string, number>();
  readonly #pages: Pages;
  readonly #places = new Map<number, readonly [page: number, offset: number]>();
  #indexed?: number;

  constructor(file: string) {
    this.#pages = new Pages(file);
    for (const cell of allCells(this.#pages)) this.#take(cell);
    this.sequences = [...this.#places.keys()].toSorted((a, b) => a - b);
  }

  get schemaVersion(): number {
    return this.#pages.schemaVersion;
  }

  /** Then more events may have followed the last that is known of. */
  get endIsLost(): boolean {
    return this.#indexed === undefined;
  }

  /** How many events it is known to have had. */
  get expected(): number {
    let last = Math.max(this.#indexed ?? 0, this.sequences.at(-1) ?? 0);
    for (const sequence of this.keys.keys()) last = Math.max(last, sequence);
    return Math.max(this.sequences.length, last - Number(this.home.get(GAPS) ?? 0));
  }

  row(sequence: number): EventRow {
    const columns = cellAt(this.#pages, ...this.#places.get(sequence)!)!.columns()!;
    return { ...Object.fromEntries(EVENT_COLUMNS.map((name, at) => [name, columns[at]!])), sequence };
  }

  after(sequence: number, limit: number): RawEvent[] {
    const start = this.sequences.findIndex((one) => one > sequence);
    return start < 0
      ? []
      : this.sequences.slice(start, start + limit).map((one) => toRawEvent(this.row(one)));
  }

  *filed(): Generator<{ state: RecordState; status: string }> {
    for (const cell of allCells(this.#pages)) {
      const columns = SHAPES.record.test(cell.shape) ? cell.columns() : undefined;
      const state = columns && stateIn(columns);
      if (state) yield { state, status: String(columns[4]) };
    }
  }

  close(): void {
    this.#pages.close();
  }

  #take(cell: Cell): void {
    const { rowid, shape } = cell;
    const of = (table: keyof typeof SHAPES): CellValue[] | undefined =>
      SHAPES[table].test(shape) ? cell.columns() : undefined;
    if (rowid === undefined) {
      const [origin, counter, sequence] = of("key") ?? [];
      if (ORIGIN.test(String(origin))) this.keys.set(Number(sequence), `${origin} ${counter}`);
      return;
    }
    const [event, home, backup, index] = [of("event"), of("home"), of("backup"), of("indexState")];
    // A free page may hold an older copy of a row. The one that a purge has blanked counts.
    if (event && rowid > 0 && (!this.#places.has(rowid) || event.at(-1) === "null"))
      this.#places.set(rowid, [cell.page, cell.offset]);
    if (home && HOME_NAME.test(String(home[0]))) this.home.set(String(home[0]), String(home[1]));
    if (backup && isAbsolute(String(backup[0]))) this.backups.set(String(backup[0]), Number(backup[1]));
    if (index) this.#indexed = Math.max(this.#indexed ?? 0, Number(index[1]));
  }
}

function stateIn(columns: readonly CellValue[]): RecordState | undefined {
  try {
    const state = JSON.parse(String(columns.at(-1))) as RecordState;
    return state.id === columns[1] ? state : undefined;
  } catch {
    return undefined;
  }
}
