import { randomUUID } from "node:crypto";
import { Client } from "pg";
import { onTestFinished } from "vitest";
import { startCluster } from "../../scripts/postgres.js";

const { TEST_DATABASE_URL: SHARED, TEST_POSTGRES_BIN: BIN } = process.env;

/** `scripts/postgres.js` provides it. */
export const hasPostgres = Boolean(SHARED && BIN);

/** Reaches past the product, on a connection of its own. */
export async function sql(url, text, ...values) {
  const client = new Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of an empty database in the shared cluster. `options` are those of `CREATE DATABASE`. */
export async function newDatabase(options = "") {
  const { url, drop } = await lastingDatabase(options);
  onTestFinished(drop);
  return url;
}

/** For the tests of one file to share, since making and dropping a database takes a while. */
export async function lastingDatabase(options = "") {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await sql(SHARED, `CREATE DATABASE ${name} ${options}`);
  return {
    url: new URL(`/${name}`, SHARED).href,
    drop: () => sql(SHARED, `DROP DATABASE ${name} WITH (FORCE)`),
  };
}

/** A running cluster of the test's own, with `url`, `stop(mode)` and `start()`. */
export async function newCluster() {
  const cluster = await startCluster(BIN);
  onTestFinished(() => cluster.remove());
  return cluster;
}
