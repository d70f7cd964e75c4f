import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, RookeryError, systemCode } from "../../core/errors.js";
import type { Connection } from "./connection.js";
import { noteDamage, notedDamage, requireWhole, wasUsed } from "./damage.js";
import { damaged, describeDamage, explain, isDamage, isUnwritable, readOnly } from "./failures.js";
import { IN_MEMORY, openDatabase } from "./open.js";
import type { Migration } from "./schema.js";

/** `refusal` says why the connection takes no writes, if it takes none. */
type Work<Result> = (db: Connection, refusal?: RookeryError) => Promise<Result>;

/** Gives a connection to whatever now lies at the path: for writing if it can, and else for reading. */
export class StoreFile {
  readonly path: string;
  readonly migrations: readonly Migration[];
  readonly waitMs: number;
  #db?: Connection;
  #inode?: bigint;
  /** For a home in which the note on it cannot be written. */
  #damage?: string;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(path: string, migrations: readonly Migration[], waitMs: number, db?: Connection) {
    this.path = path;
    this.migrations = migrations;
    this.waitMs = waitMs;
    this.#db = db;
  }

  async use<Result>(access: "read" | "write", work: Work<Result>): Promise<Result> {
    if (this.#closed) throw new RookeryError("wrong_state", "This store is closed.", "Open it again.");
    return this.#inTurn(() => this.#use(access, work));
  }

  /** For a writer that has waited for the lock, during which a repair may have begun or even ended. */
  requireUnchanged(): void {
    const damage = this.path === IN_MEMORY ? undefined : this.damage();
    if (damage !== undefined) throw damaged(this.path, damage);
    if (this.#isReplaced()) throw new Replaced();
  }

  damage(): string | undefined {
    return notedDamage(this.path) ?? (this.#isReplaced() ? undefined : this.#damage);
  }

  noteDamage(reason: string): void {
    // What a repair has set aside says nothing about the file that took its place.
    if (this.path === IN_MEMORY || this.#isReplaced()) return;
    this.#damage = reason;
    noteDamage(this.path, reason);
  }

  /** Closes the connection. The next use opens another. */
  release(): Promise<void> {
    return this.#inTurn(async () => this.#disconnect());
  }

  isReadOnly(): boolean {
    return writeAccessTo(this.path) !== undefined;
  }

  /** Work that was already asked for is finished first. */
  close(): Promise<void> {
    this.#closed = true;
    return this.release();
  }

  /** One connection can hold one transaction, so callers in this process take turns. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = this.#queue.then(work);
    this.#queue = turn.catch(() => undefined);
    return turn;
  }

  async #use<Result>(access: "read" | "write", work: Work<Result>): Promise<Result> {
    try {
      const refusal = await this.#open();
      if (!refusal) return await work(this.#db!);
      if (access === "write") throw refusal;
      const { readWithoutWriting } = await import("./read-only.js");
      return await readWithoutWriting(this.path, this.waitMs, (db) => work(db, refusal));
    } catch (error) {
      if (isDamage(error)) this.noteDamage(describeDamage(error));
      throw explain(error, this.path);
    }
  }

  #disconnect(): void {
    const db = this.#db;
    this.#db = undefined;
    db?.close();
  }

  /** Gives the reason if the file takes no writes. */
  async #open(): Promise<RookeryError | undefined> {
    const { path } = this;
    if (path === IN_MEMORY) {
      this.#db ??= await openDatabase(path, this.migrations, this.waitMs);
      return undefined;
    }
    if (this.#isReplaced()) {
      this.#disconnect();
      [this.#inode, this.#damage] = [inodeOf(path), undefined];
    }
    const damage = this.damage();
    if (damage !== undefined) this.#disconnect();
    requireWhole(path);
    if (damage !== undefined) return damaged(path, damage);
    if (this.#db) return undefined;
    const forbidden = writeAccessTo(path);
    if (forbidden) return forbidden;
    try {
      this.#db = await openDatabase(path, this.migrations, this.waitMs, wasUsed(path));
      this.#inode ??= inodeOf(path);
      return undefined;
    } catch (error) {
      if (!isUnwritable(error, path) || !statSync(path, { throwIfNoEntry: false })?.size) throw error;
      return explain(error, path) as RookeryError;
    }
  }

  #isReplaced(): boolean {
    return this.path !== IN_MEMORY && inodeOf(this.path) !== this.#inode;
  }
}

/** The connection is to a file that is no longer the store. The next use opens the one that is. */
export class Replaced extends Error {}

function inodeOf(file: string): bigint | undefined {
  return statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;
}

/** Asked first, or SQLite would leave read-only files beside a read-only database, which would stop writers later. */
function writeAccessTo(file: string): RookeryError | undefined {
  try {
    if (existsSync(file)) for (const path of [file, dirname(file)]) accessSync(path, constants.W_OK);
    return undefined;
  } catch (error) {
    return readOnly(file, systemCode(error) ?? messageOf(error), error);
  }
}
