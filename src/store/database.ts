import type { Store } from "./port.js";

/** All that a server keeps: a store for each workspace, and the tables of `accounts.ts`. */
export interface Database extends Sql {
  /** Makes or migrates the tables. Any number of processes may do that at once. */
  prepare(): Promise<void>;
  /** Makes sure that it can hold vectors, where that takes more. */
  prepareVectors?(): Promise<void>;
  /** It costs nothing until it is used. Closing it drops only what this process holds of the workspace. */
  storeOf(workspace: string): Store;
  close(): Promise<void>;
}

export interface Sql {
  /** One durable statement, in the SQL that SQLite and PostgreSQL share. Values are `$1`, `$2` and so on, and hold no NUL. */
  query<Row>(sql: string, ...values: (string | number | null)[]): Promise<Row[]>;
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
];
