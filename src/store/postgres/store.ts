import { Facets } from "../facets.js";
import type { Check, RawEvent, Snapshot, Store, Transaction } from "../port.js";
import { checkWorkspace } from "./checks.js";
import type { Connections } from "./connections.js";
import { rawEvents } from "./event-table.js";
import { begin } from "./head.js";
import { Lanes } from "./lanes.js";
import { TableContext } from "./scope.js";
import { type Caches, inSession } from "./session.js";
import { WriteQueue } from "./write-queue.js";

/** Only the database's administrator can wipe these, and only for all workspaces at once. */
const BEYOND_REACH = [
  "old row versions in PostgreSQL's files, until VACUUM FULL rewrites the tables",
  "PostgreSQL's write-ahead log, its archives and its replicas",
  "any backup of the database that was taken before now",
];

/** One workspace of a `PostgresDatabase`. */
export class PostgresStore implements Store {
  readonly #connections: Connections;
  readonly #workspace: string;
  readonly #caches: Caches;
  readonly #writes: WriteQueue;
  readonly #running = new Set<Promise<unknown>>();
  readonly #onClose: () => void;

  constructor(connections: Connections, workspace: string, onClose: () => void) {
    this.#connections = connections;
    this.#workspace = workspace;
    this.#onClose = onClose;
    this.#caches = {
      lanes: new Lanes(connections.limits.busyWaitMs),
      facets: { stamp: 0, facets: new Facets() },
      lastPage: { stamp: 0, number: -1 },
    };
    this.#writes = new WriteQueue(connections, workspace, this.#caches);
  }

  read<Result>(work: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
    return this.#track(this.#read(work));
  }

  write<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return this.#track(this.#writes.add(work));
  }

  rawEvents(after: number, limit: number): Promise<RawEvent[]> {
    return this.#track(this.#connections.use((link) => rawEvents(link, this.#workspace, after, limit)));
  }

  async scrub(): Promise<string[]> {
    return [...BEYOND_REACH];
  }

  check(): Promise<Check[]> {
    return this.#track(this.#connections.use((link) => checkWorkspace(link, this.#workspace)));
  }

  /** Work that was already asked for is finished first. Others who hold this store can go on using it. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#running);
    this.#caches.lanes.clear();
    this.#onClose();
  }

  async #read<Result>(work: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
    const [link, head] = await begin(this.#connections, this.#workspace, "read");
    let result: Result;
    try {
      result = await inSession(new TableContext(link, this.#workspace, head), this.#caches, work);
    } catch (error) {
      await link.abandon();
      throw error;
    }
    link.leave();
    return result;
  }

  async #track<Result>(work: Promise<Result>): Promise<Result> {
    this.#running.add(work);
    try {
      return await work;
    } finally {
      this.#running.delete(work);
    }
  }
}
