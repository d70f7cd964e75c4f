import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { PostgresDatabase } from "../../src/store/postgres/database.js";
import { lastingDatabase } from "../support/postgres.js";

/** As another server process would open it. */
export function connect(url, options = {}) {
  const database = new PostgresDatabase(url, options);
  onTestFinished(() => database.close());
  return database;
}

/** One prepared database for a suite, in which each test takes workspaces of its own. */
export function sharedDatabase() {
  const shared = { url: "", newWorkspace: () => randomUUID() };
  let drop;
  beforeAll(async () => {
    ({ url: shared.url, drop } = await lastingDatabase());
    const database = new PostgresDatabase(shared.url);
    await database.prepare();
    await database.close();
  }, 60_000);
  afterAll(() => drop(), 60_000);
  return shared;
}
