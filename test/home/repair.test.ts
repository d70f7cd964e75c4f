import { once } from "node:events";
import { cpSync, existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { exported, finished, git, jsonLines, newHome, texts } from "../support/scratch.js";
import { exportedAnyway, filesWith, filledHome, overwrite, PAGE, pagesOf } from "./damage.js";

const zero =
  (table, type, at = 0) =>
  (file) =>
    overwrite(file, pagesOf(file, table, type).at(at));
const toRepair = { code: "damaged", message: expect.stringContaining("`rookery repair`") };
const byId = (events) => events.toSorted((a, b) => a.id.localeCompare(b.id));

const DAMAGE = [
  ["a leaf of the log", zero("events", "leaf", 5), [1, 12]],
  ["the log's interior page", zero("events", "internal"), [0, 0]],
  ["the first overflow page", zero("events", "overflow"), [1, 1]],
  ["the last overflow page", zero("events", "overflow", -1), [1, 1]],
  ["a page of an index", zero("records", "leaf", 3), [0, 0]],
  ["the header", (file) => overwrite(file, 1, Buffer.alloc(100)), [0, 0]],
  ["the schema's page", (file) => overwrite(file, 1), [0, 0]],
  ["the last page", (file) => truncateSync(file, statSync(file).size - PAGE), [0, 12]],
  ["the last bytes", (file) => truncateSync(file, statSync(file).size - 100), [0, 12]],
  ["half of the file", (file) => truncateSync(file, statSync(file).size / 2), [1, 290]],
] as const;

test.each(DAMAGE)(
  "losing %s costs only what was on it, and stops writes until a repair",
  async (_, damage, [least, most]) => {
    const { file, events, human } = await filledHome();
    damage(file);
    const broken = readFileSync(file);
    const rookery = await human();
    const { events: readable, error } = await exportedAnyway(rookery);
    const lost = events.length - readable.length;
    expect(lost).toBeGreaterThanOrEqual(least);
    expect(lost).toBeLessThanOrEqual(most);
    expect(events).toEqual(expect.arrayContaining(readable));
    expect(error?.details.missing ?? 0).toBe(lost);
    const { ok, checks } = await rookery.doctor();
    expect([ok, JSON.stringify(checks)]).toEqual([false, toRepair.message]);
    await expect((await human()).remember({ text: "refused" })).rejects.toMatchObject(toRepair);
    expect(await rookery.repair()).toMatchObject({ ok: false, fixed: [] });

    const { salvage, ok: sound } = await rookery.repair({ yes: true });
    expect([sound, salvage.saved, salvage.lost]).toEqual([true, readable.length, lost]);
    expect(readFileSync(salvage.setAside).equals(broken)).toBe(true);
    expect(await exported(rookery)).toEqual(readable);
    await rookery.remember({ text: "written afterwards" });
    expect((await exported(rookery)).at(-1).origin).not.toBe(events[0].origin);
    expect(await texts(rookery, "afterwards")).toHaveLength(1);
    expect(await rookery.repair({ yes: true })).toMatchObject({ ok: true, fixed: [] });
  },
);

test("whatever bytes land on a page, a repair keeps the other pages' events", async () => {
  const { home, file, events } = await filledHome(60);
  const page = fc.integer({ min: 1, max: statSync(file).size / PAGE });
  const noise = fc.tuple(fc.constantFrom(2, 10, 13, 255), fc.uint8Array({ minLength: 900, maxLength: 900 }));
  await fc.assert(
    fc.asyncProperty(page, noise, async (number, [kind, bytes]) => {
      const copy = newHome();
      cpSync(home, copy.home, { recursive: true });
      overwrite(join(copy.home, "rookery.db"), number, Buffer.from([kind, ...bytes]));
      const rookery = await copy.human();
      expect(await rookery.repair({ yes: true })).toMatchObject({ ok: true });
      const left = await exported(rookery);
      expect(events).toEqual(expect.arrayContaining(left));
      expect(left.length).toBeGreaterThanOrEqual(events.length - 12);
    }),
    { numRuns: 12 },
  );
});

test("the command asks first, names what is gone, and exports valid JSON meanwhile", async () => {
  const { file, cli, json, events } = await filledHome();
  zero("events", "leaf", 5)(file);
  const partial = cli(["export", "--format", "json"]);
  const kept = new Set(JSON.parse(partial.stdout).map(({ id }) => id));
  expect([partial.status, partial.stderr]).toEqual([1, expect.stringContaining("not the whole log")]);
  expect(json(["repair"])).toMatchObject({ exit: 2, error: { message: expect.stringContaining("--yes") } });
  expect(json(["repair", "--yes", "--as", "ann"]).exit).toBe(5);
  const { status, stdout } = cli(["repair", "--yes"]);
  const gone = events.filter(({ id }) => !kept.has(id));
  expect([status, stdout]).toEqual([0, expect.stringContaining(`${gone.length} events are lost`)]);
  for (const { payload } of gone) expect(stdout).toContain(`is gone: ${payload.content.text}`);
});

test.each([
  ["emptied", (file) => truncateSync(file)],
  ["deleted", (file) => rmSync(file)],
])("a database that was %s is no new home, and comes back from backups and the keep", async (_, damage) => {
  const { human, home, folder } = newHome();
  git(folder, "init", "--bare", "remote.git");
  const first = await human();
  await first.remember({ text: "heron in the backup" });
  await first.backup();
  await first.keeps.init({ remote: join(folder, "remote.git") });
  await first.remember({ text: "heron in the keep" });
  await first.sync();
  const events = await exported(first);
  await first.close();
  damage(join(home, "rookery.db"));

  const rookery = await human();
  for (const call of [() => rookery.list(), () => rookery.remember({ text: "no" }), () => exported(rookery)])
    await expect(call()).rejects.toMatchObject(toRepair);
  expect((await rookery.doctor()).ok).toBe(false);
  const { ok, salvage } = await rookery.repair({ yes: true });
  expect([ok, salvage.merged.length, salvage.unknownAfter]).toEqual([true, 2, expect.any(String)]);
  expect(byId(await exported(rookery))).toEqual(byId(events));

  await rookery.remember({ text: "heron after the repair" });
  await rookery.sync();
  const other = await newHome().human();
  await other.keeps.init({ remote: join(folder, "remote.git") });
  await other.sync();
  expect(await texts(other, "heron")).toHaveLength(3);
});

test("a backup elsewhere fills the hole, and revives nothing whose purge was in it", async () => {
  const { file, human, folder, home } = await filledHome();
  const first = await human();
  const { id } = await first.remember({ text: "the code is xylophone" });
  await first.backup(join(folder, "elsewhere.db"));
  await first.purge(id);
  const events = await exported(first);
  await first.close();
  for (const table of ["events", "records"])
    for (const page of pagesOf(file, table, "leaf").slice(-2)) overwrite(file, page);

  const rookery = await human();
  expect((await rookery.repair({ yes: true })).salvage).toMatchObject({ lost: 0, records: [] });
  expect(byId(await exported(rookery))).toEqual(byId(events));
  expect(await rookery.get(id)).toMatchObject({ status: "purged" });
  expect(filesWith(home, "xylophone")).toEqual([]);
});

test("a later purge names the file that was set aside, and a later repair counts only new losses", async () => {
  const { file, human, events } = await filledHome();
  zero("events", "leaf", 5)(file);
  const rookery = await human();
  const { setAside } = (await rookery.repair({ yes: true })).salvage;
  expect((await rookery.purge(events[0].record)).unreachable).toContainEqual(
    expect.stringContaining(setAside),
  );
  await rookery.close();
  overwrite(file, 1);
  expect((await (await human()).repair({ yes: true })).salvage.lost).toBe(0);
});

test.each([
  ["has lost its header", (file) => overwrite(file, 1), 301],
  ["is emptied", (file) => truncateSync(file), 1],
])("commits in the WAL are saved when the database %s", async (_, damage, least) => {
  const { file, program, human } = await filledHome();
  await finished(
    program(
      `await (await open()).remember({ text: "only in the wal" }); process.kill(process.pid, "SIGKILL");`,
    ),
  );
  damage(file);
  const rookery = await human();
  await rookery.doctor();
  await rookery.repair({ yes: true });
  expect(await texts(rookery, "wal")).toEqual(["only in the wal"]);
  expect((await exported(rookery)).length).toBeGreaterThanOrEqual(least);
});

test("a process that holds the old file stops writing, and goes on in the new one", async () => {
  const { file, human, json } = await filledHome();
  zero("events", "leaf", 5)(file);
  const holder = await human();
  await holder.remember({ text: "osprey before" });
  expect(json(["doctor"]).exit).toBe(6);
  await expect(holder.remember({ text: "osprey refused" })).rejects.toMatchObject(toRepair);
  expect(json(["repair", "--yes"]).exit).toBe(0);
  await holder.remember({ text: "osprey after" });
  expect(
    json(["recall", "osprey"])
      .hits.map(({ text }) => text)
      .toSorted(),
  ).toEqual(["osprey after", "osprey before"]);
});

test("a repair that is killed at any of its renames ends the same when it is run again", async () => {
  const { file, home } = await filledHome(150);
  zero("events", "leaf", 5)(file);
  writeFileSync(`${file}-wal`, "torn");
  const results = [];
  for (let renames = 0, done = false; !done; renames++) {
    const copy = newHome();
    cpSync(home, copy.home, { recursive: true });
    const child = copy.program(`
      const { default: fs } = await import("node:fs");
      let left = ${renames};
      const rename = fs.renameSync;
      fs.renameSync = (from, to) => {
        if (left-- === 0) process.kill(process.pid, "SIGKILL");
        rename(from, to);
      };
      (await import("node:module")).syncBuiltinESMExports();
      await (await open()).repair({ yes: true });`);
    done = (await once(child, "exit"))[0] === 0;
    const rookery = await copy.human();
    expect((await rookery.doctor()).ok).toBe(done);
    expect((await rookery.repair({ yes: true })).ok).toBe(true);
    expect(existsSync(join(copy.home, "repairing"))).toBe(false);
    results.push(await exported(rookery));
  }
  expect(results.length).toBeGreaterThan(3);
  for (const events of results) expect(events).toEqual(results.at(-1));
});

test("an export that is whole succeeds, and still tells of the damage", async () => {
  const { file, cli, events } = await filledHome(20);
  overwrite(file, 1);
  const { status, stdout, stderr } = cli(["export"]);
  expect([status, stdout, stderr]).toEqual([0, jsonLines(events), toRepair.message]);
});
