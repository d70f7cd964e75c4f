import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, onTestFinished, test } from "vitest";
import { MIGRATIONS } from "../../src/store/sqlite/schema.js";
import { SqliteStore } from "../../src/store/sqlite/store.js";
import { cleanEnv, exported, newHome, scratch, texts } from "../support/scratch.js";
import { storeContract } from "./contract.js";

function connect(home, options = {}) {
  const store = new SqliteStore(home, options);
  onTestFinished(() => store.close());
  return store;
}

storeContract("SQLite", () => {
  const home = scratch();
  return () => connect(home);
});

function inspect(file, sql) {
  const db = new DatabaseSync(file, { readOnly: true });
  const rows = db.prepare(sql).all();
  db.close();
  return rows.map((row) => Object.values(row).join(" "));
}

describe("migrations", () => {
  const LATER = ["CREATE TABLE second (x)", "ALTER TABLE events ADD COLUMN third TEXT"];
  const migrations = [...MIGRATIONS, ...LATER.map((sql) => ({ name: sql, apply: (db) => db.exec(sql) }))];
  const SCHEMA = "SELECT sql FROM sqlite_schema ORDER BY name";

  test("a home several formats old, killed halfway, ends with a new home's schema and all its records", async () => {
    const { home, cli } = newHome();
    cli(["remember", "kept through the upgrade"]);
    const source = (path) => JSON.stringify(new URL(`../../src/store/sqlite/${path}`, import.meta.url).href);
    const code = `
      const { SqliteStore } = await import(${source("store.ts")});
      const { MIGRATIONS } = await import(${source("schema.ts")});
      const later = [{ apply: (db) => db.exec(process.argv[2]) }, { apply: () => process.kill(process.pid, "SIGKILL") }];
      await new SqliteStore(process.argv[1], { migrations: [...MIGRATIONS, ...later] }).rawEvents(0, 1);`;
    const child = spawn(
      process.execPath,
      ["--import", "tsx", "--input-type=module", "-e", code, home, LATER[0]],
      { env: cleanEnv() },
    );
    expect((await once(child, "exit"))[1]).toBe("SIGKILL");

    const events = await connect(home, { migrations }).rawEvents(0, 10);
    expect(JSON.stringify(events)).toContain("kept through the upgrade");
    const fresh = scratch();
    await connect(fresh, { migrations }).write((transaction) => transaction.resetIndexes(1));
    expect(inspect(join(home, "rookery.db"), SCHEMA)).toEqual(inspect(join(fresh, "rookery.db"), SCHEMA));

    const backups = readdirSync(join(home, "backups")).map((name) => join(home, "backups", name));
    expect(backups).toHaveLength(2);
    expect(inspect(backups[0], "SELECT (SELECT * FROM pragma_user_version), count(*) FROM events")).toEqual([
      `${MIGRATIONS.length} 1`,
    ]);
  });

  test("a home at schema 1 opens whole, and takes work", async () => {
    const { home, human, sql } = newHome();
    const old = await human();
    await old.agents.create("ann");
    const request = { text: "kept through the upgrade", idempotencyKey: "k" };
    const first = await old.remember(request);
    const events = await exported(old);
    await old.close();
    // What later schemas added, to the log and to the indexes.
    sql(`DROP INDEX events_by_actor; DROP TABLE tallies; DROP TABLE vectors; PRAGMA user_version = 1;
      ${["rank", "until", "parent"].map((name) => `DROP INDEX records_by_${name}; ALTER TABLE records DROP ${name};`).join("")}`);

    const rookery = await human();
    expect(await texts(rookery, "upgrade")).toEqual([request.text]);
    expect(await rookery.remember(request)).toEqual(first);
    expect(await exported(rookery)).toEqual(events);
    await rookery.todos.add({ title: "Sweep", to: "ann" });
    expect(await rookery.agents.show("ann")).toMatchObject({ holds: { assigned: 1 } });
    expect(await rookery.doctor()).toMatchObject({ ok: true });
    expect(readdirSync(join(home, "backups"))).toEqual([expect.stringContaining("schema-1")]);
  });

  test("connections that open together migrate once", async () => {
    const { home, cli } = newHome();
    cli(["init"]);
    await Promise.all([1, 2, 3].map(() => connect(home, { migrations }).rawEvents(0, 1)));
    expect(readdirSync(join(home, "backups"))).toHaveLength(1);
  });

  test("a running process stops once a newer release has migrated the home", async () => {
    const { home, human } = newHome();
    const rookery = await human();
    await rookery.remember({ text: "before" });
    await connect(home, { migrations }).rawEvents(0, 1);
    await expect(rookery.remember({ text: "after" })).rejects.toMatchObject({ code: "newer_format" });
  });
});

test("a write waits for another only so long, and reads go on meanwhile", async () => {
  const { home, human } = newHome();
  const rookery = await human({ busyWaitMs: 30 });
  await rookery.remember({ text: "readable" });
  await connect(home).write(async () => {
    await expect(rookery.remember({ text: "blocked" })).rejects.toMatchObject({ code: "busy" });
    expect(await texts(rookery, "readable blocked")).toEqual(["readable"]);
  });
});

test("only its owner can read the home or anything in it", async () => {
  const { home, human } = newHome();
  const rookery = await human();
  await rookery.remember({ text: "mine" });
  await rookery.backup();
  const paths = ["", ...readdirSync(home, { recursive: true, encoding: "utf8" })];
  expect(paths).toContain("rookery.db-wal");
  expect(paths.filter((path) => statSync(join(home, path)).mode & 0o077)).toEqual([]);
});

test.each([
  ["is not a database", (file) => writeFileSync(file, "not a database ".repeat(500))],
  ["is cut short", (file) => writeFileSync(file, readFileSync(file).subarray(0, 6000))],
])("a store that %s is an error, never an empty home", (_, damage) => {
  const { home, json } = newHome();
  json(["remember", "something"]);
  const file = join(home, "rookery.db");
  damage(file);
  const before = readFileSync(file);
  for (const args of [["recall", "something"], ["list"], ["remember", "more"]]) {
    expect(json(args)).toMatchObject({ exit: 1, error: { code: "damaged" } });
  }
  expect(json(["doctor"])).toMatchObject({ exit: 6, ok: false });
  expect(readFileSync(file).equals(before)).toBe(true);
});
