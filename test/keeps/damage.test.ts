import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  eventsIn,
  expectSettled,
  holders,
  logOf,
  machine,
  newRemote,
  segmentsOf,
  syncAll,
} from "../support/machines.js";
import { jsonLines, newHome } from "../support/scratch.js";

const TEXTS = ["First", "Second", "Third"];

async function synced() {
  const remote = newRemote();
  const a = await machine(remote);
  const ids = [];
  for (const text of TEXTS) ids.push(await a.remember(text));
  await a.sync();
  const [[path, text]] = Object.entries(segmentsOf(a.keep));
  return { remote, a, ids, path, text };
}

async function originOf(rookery, text) {
  return (await logOf({ rookery })).find(({ payload }) => payload.content?.text === text).origin;
}

test.each([
  ["copied", async (a, copy) => (await a.rookery.close(), cpSync(a.home, copy.home, { recursive: true }))],
  [
    "restored from a backup",
    async (a, copy, remote) => {
      await a.rookery.backup(join(a.folder, "backup.db"));
      const rookery = await copy.human();
      await rookery.restore(join(a.folder, "backup.db"));
      await rookery.keeps.init({ remote: remote.path });
    },
  ],
])("a home that was %s writes as an origin of its own", async (_, make) => {
  const { remote, a } = await synced();
  const copy = newHome();
  await make(a, copy, remote);
  const [first, second] = [await a.human(), await copy.human()];
  await first.remember({ text: "From the original" });
  await second.remember({ text: "From the copy" });
  for (const one of [second, first, second]) await one.sync();
  expect((await second.keeps.list()).items[0].folder).toContain(copy.home);
  expect(await originOf(first, "From the original")).toBe(await originOf(first, "First"));
  expect(await originOf(first, "From the copy")).not.toBe(await originOf(first, "First"));
  expect(await logOf({ rookery: second })).toEqual(await logOf({ rookery: first }));
});

test("a database that was rolled back in place gets back what it lost, and loses nothing new", async () => {
  const { remote, a } = await synced();
  await a.rookery.backup(join(a.folder, "backup.db"));
  await a.remember("After the backup");
  await a.sync();
  await a.rookery.close();
  cpSync(join(a.folder, "backup.db"), join(a.home, "rookery.db"));
  const rookery = await a.human();
  await rookery.remember({ text: "After the rollback" });
  await rookery.sync();
  const b = await machine(remote);
  await b.sync();
  expect(await b.texts()).toEqual(["After the backup", "After the rollback", ...TEXTS]);
  expect(await logOf({ rookery })).toEqual(await logOf(b));
  expect((await rookery.doctor()).ok).toBe(true);
});

test("twins that write as one origin lose nothing, and part", async () => {
  const { remote, a, ids } = await synced();
  const b = await machine(remote);
  await b.sync();
  b.sql(`UPDATE home SET value = '${await originOf(a.rookery, "First")}' WHERE name LIKE 'origin%'`);
  for (const [name, one] of Object.entries({ A: a, B: b })) {
    await one.remember(`Twin ${name}`);
    await one.revise(ids[0], { text: `First by ${name}` });
  }
  await remote.away(() => expect(b.sync()).rejects.toMatchObject({ code: "unreachable" }));
  const [, { races }] = await syncAll(a, b, a);
  expect(await originOf(a.rookery, "Twin A")).toBe(await originOf(a.rookery, "Twin B"));
  expect(races).toMatchObject([{ id: ids[0] }]);
  await a.remember("Later A");
  await b.remember("Later B");
  await syncAll(a, b, a);
  expect(await originOf(a.rookery, "Later A")).not.toBe(await originOf(a.rookery, "Later B"));
  expect(await a.texts()).toEqual([
    "First by B",
    "Later A",
    "Later B",
    "Second",
    "Third",
    "Twin A",
    "Twin B",
  ]);
  expect(await logOf(a)).toEqual(await logOf(b));
  expect((await b.rookery.doctor()).ok).toBe(true);
});

test("a damaged line costs only itself, is named at every sync, and is written again by a home that has it", async () => {
  const { remote, a, path, text } = await synced();
  remote.change({ [path]: text.replace(/"Second".*/, '"Sec') });
  const b = await machine(remote);
  for (const { warnings } of await syncAll(b, b)) expect(warnings.join()).toContain(`line 2 of ${path}`);
  expect(await b.texts()).toEqual(["First", "Third"]);
  await syncAll(a, b);
  for (const one of [a, b]) expect(await one.texts()).toEqual(TEXTS);
  await expectSettled(remote, a, b);
});

test("a purge takes the text out of a damaged line too", async () => {
  const { remote, a, ids, path, text } = await synced();
  remote.change({ [path]: text.replace(/"Second".*/, '"Second') });
  await a.sync();
  await a.rookery.purge(ids[1]);
  expect(holders(a.keep, "Second")).toEqual([]);
});

test("a segment of a newer format is named and not read, while the rest goes on", async () => {
  const { remote, text } = await synced();
  const [one, two] = eventsIn(text).map((event) => ({
    ...event,
    id: `7${event.id.slice(1)}`,
    record: `7${event.record.slice(1)}`,
  }));
  const path = ".rookery/events/7ZZZZZZZZZZZZZZZZZZZZZZZZZ/000001.jsonl";
  remote.change({ [path]: jsonLines([one, { ...two, format: 99 }]) });
  const b = await machine(remote);
  expect((await b.sync()).warnings).toEqual([expect.stringContaining(`${path} is from a newer`)]);
  await b.remember("Written afterwards");
  expect(await b.sync()).toMatchObject({ pushed: true, warnings: [expect.stringContaining(path)] });
  expect(await b.texts()).toEqual([...TEXTS, "Written afterwards"]);
});

test("an event that arrives before its record takes effect when that comes", async () => {
  const { remote, a, ids, path, text } = await synced();
  await a.rookery.forget(ids[0]);
  await a.sync();
  remote.change({ [path]: segmentsOf(a.keep)[path].slice(text.length) });
  const b = await machine(remote);
  await b.sync();
  expect(await b.texts()).toEqual([]);
  await syncAll(a, b);
  expect(await b.texts()).toEqual(["Second", "Third"]);
});

test.each([
  ["deleted", (file) => rmSync(file)],
  ["cut within a line", (file) => writeFileSync(file, readFileSync(file).subarray(0, 700))],
])("a segment that was %s is no deletion, and is published again", async (_, harm) => {
  const { remote, a, path } = await synced();
  remote.change((clone) => harm(join(clone, path)));
  const b = await machine(remote);
  await syncAll(a, b);
  for (const one of [a, b]) expect(await one.texts()).toEqual(TEXTS);
});

test.each([
  ["lost", (file) => rmSync(file)],
  ["damaged", (file) => appendFileSync(file, "}")],
])("a ledger that is %s duplicates nothing and reports no old race", async (_, harm) => {
  const { remote, a } = await synced();
  const b = await machine(remote);
  await a.remember("Port 1", { key: "port" });
  await syncAll(a, b);
  await b.remember("Port 2", { key: "port" });
  await b.sync();
  await a.remember("Fourth");
  harm(join(a.keep, ".git/rookery-ledger.json"));
  expect(await a.sync()).toMatchObject({ sent: 1, received: 1, races: [] });
  const ids = eventsIn(Object.values(segmentsOf(a.keep)).join("")).map(({ id }) => id);
  expect(ids.toSorted()).toEqual((await logOf(a)).map(({ id }) => id));
});

test("a segment that an editor saved with a byte order mark and CRLF is read, added to and purged", async () => {
  const { remote, a, ids, path, text } = await synced();
  remote.change({ [path]: `\ufeff${text.replaceAll("\n", "\r\n")}` });
  const b = await machine(remote);
  expect(await b.sync()).toMatchObject({ received: 3, warnings: [] });
  await a.sync();
  await a.rookery.purge(ids[0]);
  expect((await syncAll(a, b)).flatMap(({ warnings }) => warnings)).toEqual([]);
  expect(holders(b.home, "First")).toEqual([]);
});
