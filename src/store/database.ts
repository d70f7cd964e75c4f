import type { Store, Transaction } from "./port.js";

/** All that a server keeps: a store for each workspace, and the tables of `accounts.ts`. */
export interface Database extends Sql {
  /** Makes or migrates the tables. Any number of processes may do that at once. */
  prepare(): Promise<void>;
  /** Makes sure that it can hold vectors, where that takes more. */
  prepareVectors?(): Promise<void>;
  /** It costs nothing until it is used. Closing it drops only what this process holds of the workspace. */
  storeOf(workspace: string): Store;
  /** For queries while one of its stores' transactions is open. They wait for no other connection, and see the latest commits. */
  during(transaction: Transaction): Sql;
  close(): Promise<void>;
}

export type SqlStatement = readonly [sql: string, ...values: (string | number | null)[]];

export interface Sql {
  /** One durable statement, in the SQL that SQLite and PostgreSQL share. Values are `$1`, `$2` and so on, and hold no NUL. */
  query<Row>(sql: string, ...values: (string | number | null)[]): Promise<Row[]>;
  /** All of them, or none. */
  together(statements: readonly SqlStatement[]): Promise<void>;
}

/** One entry for each version. Add to the end, and never edit one that was released. */
export const ACCOUNT_MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE members (
    workspace TEXT NOT NULL,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    login TEXT,
    status TEXT NOT NULL,
    PRIMARY KEY (workspace, name),
    UNIQUE (workspace, login)
  );
  CREATE TABLE tokens (
    workspace TEXT NOT NULL,
    id TEXT NOT NULL,
    hash TEXT NOT NULL,
    member TEXT NOT NULL,
    agent TEXT,
    scope TEXT NOT NULL,
    parent TEXT,
    created TEXT NOT NULL,
    expires TEXT NOT NULL,
    PRIMARY KEY (workspace, id),
    UNIQUE (workspace, hash)
  );
  CREATE INDEX tokens_by_member ON tokens (workspace, member, expires);
  CREATE TABLE uploads (
    workspace TEXT NOT NULL,
    member TEXT NOT NULL,
    batch INTEGER NOT NULL,
    checksum TEXT NOT NULL,
    events TEXT NOT NULL,
    PRIMARY KEY (workspace, member, batch)
  );
  `,
  `
  ALTER TABLE tokens ADD COLUMN maker TEXT;
  ALTER TABLE uploads ADD COLUMN staged TEXT NOT NULL DEFAULT '';
  CREATE INDEX uploads_by_time ON uploads (workspace, member, staged);
  CREATE TABLE account_receipts (
    workspace TEXT NOT NULL,
    id TEXT NOT NULL,
    request TEXT NOT NULL,
    token TEXT NOT NULL,
    seed TEXT NOT NULL,
    spends TEXT,
    result TEXT,
    created TEXT NOT NULL,
    PRIMARY KEY (workspace, id)
  );
  CREATE TABLE revoked_tokens (
    workspace TEXT NOT NULL,
    id TEXT NOT NULL,
    member TEXT NOT NULL,
    agent TEXT,
    scope TEXT NOT NULL,
    parent TEXT,
    created TEXT NOT NULL,
    expires TEXT NOT NULL,
    maker TEXT,
    PRIMARY KEY (workspace, id)
  );
  `,
];
