import { existsSync } from "node:fs";
import { hasCode } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { Archive, Check, RawEvent, Recovery, Snapshot, Store, Transaction } from "../port.js";
import type { Connection } from "./connection.js";
import { EventTable } from "./event-table.js";
import { Damage, patiently } from "./failures.js";
import { beside, databaseFile, makePrivate, sizeOf } from "./files.js";
import { IN_MEMORY } from "./open.js";
import type { ReadableEvents } from "./salvage/readable.js";
import { MIGRATIONS, type Migration, requireKnownSchema } from "./schema.js";
import { Replaced, StoreFile } from "./store-file.js";
import { createSession, type Session } from "./transaction.js";

export interface SqliteOptions {
  readonly busyWaitMs?: number;
  readonly migrations?: readonly Migration[];
  /** As its events name it. */
  readonly workspace?: string;
  /** It has no file, and is gone when it is closed. It starts empty, or as what the connection holds. */
  readonly inMemory?: boolean | Connection;
  /** In the place of the home's own. */
  readonly file?: string;
}

const PURGE_WAIT_MS = 600_000;

/** The store of a home. It touches no file until it is first used. */
export class SqliteStore implements Store, Archive {
  readonly #home: string;
  readonly #file: StoreFile;
  readonly #workspace: string;
  readonly #sessions = new WeakMap<Connection, Session>();
  #readable?: ReadableEvents;
  readonly #places = new WeakMap<Connection, string>();

  constructor(home: string, options: SqliteOptions = {}) {
    const { inMemory, file = inMemory ? IN_MEMORY : databaseFile(home) } = options;
    this.#home = home;
    this.#workspace = options.workspace ?? "local";
    const held = typeof inMemory === "object" ? inMemory : undefined;
    this.#file = new StoreFile(
      file,
      options.migrations ?? MIGRATIONS,
      options.busyWaitMs ?? LIMITS.busyWaitMs,
      held,
    );
  }

  read<Result>(work: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
    return this.#file.use("read", (db) => this.#transact(db, "BEGIN", work));
  }

  async write<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    const { path } = this.#file;
    const attempt = (): Promise<Result> =>
      this.#file.use("write", (db) =>
        this.#transact(db, "BEGIN IMMEDIATE", async (session) => {
          const { placeOf, useOrigin } = await import("./origin.js");
          this.#file.requireUnchanged();
          if (path === IN_MEMORY) return work(session);
          if (!this.#places.has(db)) this.#places.set(db, placeOf(path));
          useOrigin(db, this.#places.get(db)!);
          return work(session);
        }),
      );
    try {
      return await attempt();
    } catch (error) {
      // A purge rewrites the whole file in one piece. Only a caller that has set a shorter wait gives up on it.
      const isPurging =
        hasCode(error, "busy") &&
        this.#file.waitMs >= LIMITS.busyWaitMs &&
        existsSync(beside(path, "purgeLock"));
      if (isPurging) await this.#locked(beside(path, "purgeLock"), PURGE_WAIT_MS, async () => {});
      else if (!(error instanceof Replaced)) throw error;
      return attempt();
    }
  }

  async rawEvents(after: number, limit: number): Promise<RawEvent[]> {
    try {
      return await this.#file.use("read", async (db, refusal) => {
        // SQLite would give a row whose last page was wiped as if it were whole.
        if (refusal?.code === "damaged") throw refusal;
        const page = await patiently(this.#file.waitMs, () => new EventTable(db).after(after, limit));
        const torn = page.find(({ event }) => "damaged" in event);
        if (torn) throw new Damage(`the event at sequence ${torn.sequence} is not whole`);
        return page;
      });
    } catch (error) {
      const damage = hasCode(error, "damaged") ? this.#file.damage() : undefined;
      if (damage === undefined) throw error;
      this.#readable ??= new (await import("./salvage/readable.js")).ReadableEvents(this.#file.path);
      // Closing the file by another handle would take this connection's locks away.
      await this.#file.release();
      return this.#readable.after(after, limit, damage);
    }
  }

  scrub(record: string, keep: string, only?: readonly string[]): Promise<string[]> {
    return this.#file.use("write", async (db) =>
      (await import("./scrub.js")).scrub(db, this.#file, record, keep, only),
    );
  }

  check(): Promise<Check[]> {
    return this.#file.use("read", async (db, refusal) => {
      const { checkDatabase } = await import("./checks.js");
      return patiently(this.#file.waitMs, () => checkDatabase(db, this.#file, refusal));
    });
  }

  async backup(path?: string, files?: Iterable<object>): Promise<string> {
    return (await import("./backups.js")).backUp(this.#file, path, files);
  }

  async #locked<Result>(file: string, waitMs: number, work: () => Promise<Result>): Promise<Result> {
    return (await import("./file-lock.js")).withFileLock(file, waitMs, work);
  }

  async makePrivate(): Promise<void> {
    makePrivate(this.#file.path);
  }

  async *eventsIn(path: string): AsyncGenerator<RawEvent> {
    yield* (await import("./backups.js")).eventsInBackup(path);
  }

  async inMemory(mostBytes: number): Promise<(Store & Archive) | undefined> {
    if (sizeOf(this.#file.path) > mostBytes) return undefined;
    const { copyToMemory } = await import("./backups.js");
    const inMemory = await this.#file.use("read", async (db) => copyToMemory(db));
    return new SqliteStore(this.#home, { inMemory, workspace: this.#workspace });
  }

  isReadOnly(): boolean {
    return this.#file.isReadOnly();
  }

  async recovery(): Promise<Recovery> {
    const file = this.#file;
    return {
      damage: () => file.damage(),
      noteDamage: (reason) => file.noteDamage(reason),
      replace: async (isSound, complete) => {
        const { replaceDamaged } = await import("./salvage/replace.js");
        await file.release();
        this.#readable?.close();
        const open = (staged: string): SqliteStore =>
          new SqliteStore(this.#home, { file: staged, workspace: this.#workspace });
        return replaceDamaged({ file: file.path, waitMs: this.#file.waitMs, open, isSound, complete });
      },
    };
  }

  /** Work that was already asked for is finished first. */
  async close(): Promise<void> {
    await this.#file.close();
    this.#readable?.close();
  }

  async #transact<Result>(
    db: Connection,
    begin: string,
    work: (session: Session) => Promise<Result>,
  ): Promise<Result> {
    const session =
      this.#sessions.get(db) ??
      createSession(db, this.#workspace, async () =>
        (await import("./origin.js")).renewOrigin(db, this.#places.get(db)!),
      );
    // Held back until the commit: after a rollback its caches may hold what never happened.
    this.#sessions.delete(db);
    try {
      await patiently(this.#file.waitMs, () => {
        db.rollBack();
        db.exec(begin);
        // In every transaction, because a newer release may migrate the home while this process runs.
        requireKnownSchema(db, this.#file.path, this.#file.migrations.length);
      });
      session.begin();
      const result = await work(session);
      session.beforeCommit();
      db.exec("COMMIT");
      this.#sessions.set(db, session);
      return result;
    } finally {
      db.rollBack();
    }
  }
}
