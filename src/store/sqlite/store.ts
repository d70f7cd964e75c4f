import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { Archive, Check, RawEvent, Snapshot, Store, Transaction } from "../port.js";
import type { Connection } from "./connection.js";
import { EventTable } from "./event-table.js";
import { explain, patiently } from "./failures.js";
import { databaseFile, makePrivate } from "./files.js";
import { IN_MEMORY, openDatabase } from "./open.js";
import { MIGRATIONS, type Migration, schemaVersion } from "./schema.js";
import { createSession, type Session } from "./transaction.js";

export interface SqliteOptions {
  readonly busyWaitMs?: number;
  readonly migrations?: readonly Migration[];
  /** As its events name it. */
  readonly workspace?: string;
  /** It has no file, and is gone when it is closed. */
  readonly inMemory?: boolean;
}

/** The store of a home. It touches no file until it is first used. */
export class SqliteStore implements Store, Archive {
  readonly home: string;
  readonly #file: string;
  readonly #workspace: string;
  readonly #waitMs: number;
  readonly #migrations: readonly Migration[];
  #db?: Connection;
  #session?: Session;
  #place?: string;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(
    home: string,
    {
      busyWaitMs = LIMITS.busyWaitMs,
      migrations = MIGRATIONS,
      workspace = "local",
      inMemory,
    }: SqliteOptions = {},
  ) {
    this.home = home;
    this.#file = inMemory ? IN_MEMORY : databaseFile(home);
    this.#workspace = workspace;
    this.#waitMs = busyWaitMs;
    this.#migrations = migrations;
  }

  read<Result>(work: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
    return this.#transact("BEGIN", work);
  }

  write<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return this.#transact("BEGIN IMMEDIATE", async (session) => {
      const { placeOf, useOrigin } = await import("./origin.js");
      if (this.#file !== IN_MEMORY) useOrigin(this.#db!, (this.#place ??= placeOf(this.#file)));
      return work(session);
    });
  }

  rawEvents(after: number, limit: number): Promise<RawEvent[]> {
    return this.#inTurn((db) => patiently(this.#waitMs, () => new EventTable(db).after(after, limit)));
  }

  scrub(record: string, keep: string): Promise<string[]> {
    return this.#inTurn(async (db) =>
      (await import("./scrub.js")).scrub(db, this.#file, record, keep, this.#waitMs),
    );
  }

  check(): Promise<Check[]> {
    return this.#inTurn(async (db) => {
      const { checkDatabase } = await import("./checks.js");
      return patiently(this.#waitMs, () => checkDatabase(db, this.#file, this.#migrations.length));
    });
  }

  backup(path?: string): Promise<string> {
    return this.#inTurn(async (db) => {
      const { copyDatabase, newBackupPath } = await import("./backups.js");
      const target = path ?? newBackupPath(this.#file, "manual");
      copyDatabase(db, target);
      // Noted so that a purge can name it. A newer release's store is not ours to write to.
      if (path !== undefined && schemaVersion(db) === this.#migrations.length) {
        const sql = "REPLACE INTO backups SELECT ?, coalesce(max(sequence), 0) FROM events";
        await patiently(this.#waitMs, () => db.run(sql, target));
      }
      return target;
    });
  }

  async locked<Result>(file: string, waitMs: number, work: () => Promise<Result>): Promise<Result> {
    return (await import("./file-lock.js")).withFileLock(file, waitMs, work);
  }

  async makePrivate(): Promise<void> {
    makePrivate(this.#file);
  }

  async *eventsIn(path: string): AsyncGenerator<RawEvent> {
    yield* (await import("./backups.js")).eventsInBackup(path);
  }

  /** Work that was already asked for is finished first. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#queue;
    this.#db?.close();
    this.#db = undefined;
  }

  #transact<Result>(begin: string, work: (session: Session) => Promise<Result>): Promise<Result> {
    return this.#inTurn(async (db) => {
      const session =
        this.#session ??
        createSession(db, this.#workspace, async () =>
          (await import("./origin.js")).renewOrigin(db, this.#place!),
        );
      // Held back until the commit: after a rollback its caches may hold what never happened.
      this.#session = undefined;
      try {
        await patiently(this.#waitMs, () => {
          db.rollBack();
          db.exec(begin);
          this.#requireKnownSchema(db);
        });
        session.begin();
        const result = await work(session);
        session.beforeCommit();
        db.exec("COMMIT");
        this.#session = session;
        return result;
      } finally {
        db.rollBack();
      }
    });
  }

  /** One connection can hold one transaction, so callers in this process take turns. */
  async #inTurn<Result>(work: (db: Connection) => Promise<Result>): Promise<Result> {
    if (this.#closed) throw new RookeryError("wrong_state", "This store is closed.", "Open it again.");
    const turn = this.#queue.then(async () => {
      try {
        this.#db ??= await openDatabase(this.#file, this.#migrations, this.#waitMs);
        return await work(this.#db);
      } catch (error) {
        throw explain(error, this.#file);
      }
    });
    this.#queue = turn.catch(() => undefined);
    return turn;
  }

  /** In every transaction, because a newer release may migrate the home while this process runs. */
  #requireKnownSchema(db: Connection): void {
    const version = schemaVersion(db);
    if (version <= this.#migrations.length) return;
    throw new RookeryError(
      "newer_format",
      `${this.#file} has schema ${version}, from a newer Rookery; this one knows ${this.#migrations.length}.`,
      "Upgrade Rookery. Until then, `rookery export` and `rookery backup` still work.",
    );
  }
}
