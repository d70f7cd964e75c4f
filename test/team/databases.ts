import { afterAll } from "vitest";
import { hasPostgres, lastingDatabase } from "../support/postgres.js";

/** Each kind of database that can be had here, with the `settings` of a server on it. For the tests of one file. */
export function databases() {
  let database;
  afterAll(() => database?.drop());
  return [
    { name: "SQLite", settings: async () => ({ databaseUrl: undefined }) },
    {
      name: "PostgreSQL",
      settings: async () => ({ databaseUrl: (database ??= await lastingDatabase()).url }),
    },
  ].slice(0, hasPostgres ? 2 : 1);
}
