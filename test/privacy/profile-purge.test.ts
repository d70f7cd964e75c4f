import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { holders, machine, newRemote, syncAll } from "../support/machines.js";
import { hasPostgres, newDatabase, sql } from "../support/postgres.js";
import { exported, newHome } from "../support/scratch.js";
import { newMachine, newServer } from "../support/server.js";

const entries = async (rookery) =>
  Object.fromEntries((await rookery.profile.show()).items.map(({ key, value }) => [key, value]));

const tablesHolding = (url, text) =>
  sql(
    url,
    `SELECT tablename FROM pg_tables WHERE schemaname = 'public'
      AND query_to_xml(format('SELECT t::text FROM %I.%I t', schemaname, tablename), true, false, '')::text LIKE $1`,
    `%${text}%`,
  );

async function furnish(rookery) {
  await rookery.profile.set("role", "tester");
  await rookery.profile.set("Home address", "Zebulon Street 1", { idempotencyKey: "first" });
  await rookery.profile.set("home-address", "Zebulon Street 2");
  await rookery.profile.set("role", "engineer");
}

test("a purge takes one key's values out of every file, and the key can be set anew", async () => {
  const place = newHome();
  const rookery = await place.human();
  await furnish(rookery);
  await rookery.backup(join(place.home, "backups", "before.db"));
  expect(place.json(["profile", "purge", "home address"])).toMatchObject({ exit: 2 });
  expect(place.json(["profile", "purge", "home-adress", "--yes"])).toMatchObject({ exit: 3 });
  await rookery.agents.create("codex");
  expect(place.json(["--as", "codex", "profile", "purge", "home address", "--yes"])).toMatchObject({
    exit: 5,
  });

  expect(place.json(["profile", "purge", "home address", "--yes"])).toMatchObject({
    exit: 0,
    key: "home-address",
  });
  expect(holders(place.home, "Zebulon")).toEqual([]);
  expect(await entries(rookery)).toEqual({ role: "engineer" });
  await rookery.profile.set("home address", "Elm Street 3");
  await rookery.rebuild();
  expect(await entries(rookery)).toEqual({ role: "engineer", "home-address": "Elm Street 3" });
  expect((await rookery.doctor()).ok).toBe(true);

  const restored = await newHome().human();
  await restored.restore(join(place.home, "backups", "before.db"));
  expect(await entries(restored)).toEqual({ role: "engineer" });
});

test("an earlier export brings no purged value back, and a copy of the text is named", async () => {
  const place = newHome();
  const rookery = await place.human();
  await furnish(rookery);
  await rookery.profile.unset("home address");
  const { id } = await rookery.remember({ text: "Ship to Zebulon Street 1" });
  writeFileSync(join(place.folder, "before.jsonl"), place.cli(["export"]).stdout);
  expect((await rookery.profile.purge("home address")).unreachable[0]).toContain(id.slice(-10));
  await rookery.purge(id);

  const other = newHome();
  writeFileSync(join(place.folder, "after.jsonl"), place.cli(["export"]).stdout);
  for (const file of ["after.jsonl", "before.jsonl"])
    expect(other.json(["import", join(place.folder, file)]).exit).toBe(0);
  expect(holders(other.home, "Zebulon")).toEqual([]);
});

test.each(hasPostgres ? ["SQLite", "PostgreSQL"] : ["SQLite"])(
  "a server on %s purges its caller's own entry",
  async (store) => {
    const databaseUrl = store === "SQLite" ? undefined : await newDatabase();
    const server = await newServer({ databaseUrl });
    const holding = async (text) =>
      databaseUrl ? tablesHolding(databaseUrl, text) : holders(dirname(server.serverHome), text);
    const [ann, bob] = [await server.human("ann"), await server.human("bob")];
    await furnish(bob);
    await ann.profile.set("home address", "Elm Street 3");
    expect(await holding("Zebulon")).not.toEqual([]);
    await bob.profile.purge("home address");
    expect(await entries(bob)).toEqual({ role: "engineer" });
    expect(await entries(ann)).toEqual({ "home-address": "Elm Street 3" });
    const log = JSON.stringify(await exported(bob));
    expect([log.includes("tester"), log.includes("Zebulon")]).toEqual([true, false]);
    expect(await holding("Zebulon")).toEqual([]);
  },
);

test("a purge travels through a keep, past another machine's older value and its other keys", async () => {
  const remote = newRemote();
  const [one, other] = [await machine(remote), await machine(remote)];
  await furnish(one.rookery);
  await syncAll(one, other);
  await other.rookery.profile.set("home address", "Zebulon Street 3");
  await other.rookery.profile.set("focus", "billing");
  one.time.skew = 60_000;
  await one.rookery.profile.purge("home address");
  expect(holders(one.home, "Zebulon")).toEqual([]);
  await one.rookery.profile.set("home address", "Elm Street 3");
  await syncAll(one, other, one);
  const late = await machine(remote);
  await late.sync();
  for (const { rookery, home } of [one, other, late]) {
    expect(await entries(rookery)).toEqual({
      role: "engineer",
      focus: "billing",
      "home-address": "Elm Street 3",
    });
    expect(holders(home, "Zebulon")).toEqual([]);
  }
});

test("a profile with a purged entry moves to a server", async () => {
  const server = await newServer();
  const { json } = newMachine({ ROOKERY_TOKEN: await server.tokenOf("ann") });
  for (const key of ["role", "address"]) await json(["profile", "set", key, "engineer"]);
  await json(["profile", "purge", "address", "--yes"]);
  const where = ["--url", server.url, "--workspace", server.workspace];
  expect(await json(["backend", "move-in", ...where, "--global", "--yes"])).toMatchObject({ exit: 0 });
  expect(await entries(await server.human("ann"))).toEqual({ role: "engineer" });
});
