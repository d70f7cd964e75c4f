import { expect, test } from "vitest";
import {
  DAY,
  eventsIn,
  expectSettled,
  filesIn,
  holders,
  logOf,
  machine,
  newRemote,
  newShop,
  segmentsOf,
  syncAll,
} from "../support/machines.js";

async function pair(options = {}) {
  const remote = newRemote();
  return {
    remote,
    a: await machine(remote, options),
    b: await machine(remote, { ...options, skew: -7 * DAY }),
  };
}

test("a home that is a week behind undoes nothing, and a second sync makes no commit", async () => {
  const { remote, a, b } = await pair();
  const { id } = await a.rookery.todos.add({ title: "Renew the certificate" });
  await syncAll(a, b);
  await a.rookery.todos.done(id);
  await a.sync();
  await b.remember("Staging listens on 6432");
  await syncAll(b, a);
  for (const one of [a, b]) {
    expect((await one.rookery.get(id)).status).toBe("done");
    expect(await one.texts()).toEqual(["Staging listens on 6432"]);
  }
  await expectSettled(remote, a, b);
  expect(Object.keys(filesIn(a.keep)).filter((path) => /\.db|wal|lock|ledger|place/.test(path))).toEqual([]);
});

test("revising, superseding, forgetting and purging reach a home that had the records, and a new one", async () => {
  const { remote, a, b } = await pair();
  const ids = [];
  for (const text of ["Port 1", "Uses npm", "Lunch at noon", "The walrus code"])
    ids.push(await a.remember(text));
  await syncAll(a, b);
  await a.revise(ids[0], { text: "Port 2" });
  await a.remember("Uses pnpm", { supersedes: ids[1] });
  await a.rookery.forget(ids[2]);
  await a.rookery.purge(ids[3]);
  const c = await machine(remote, { skew: 400 * DAY });
  await syncAll(a, b, c, a);
  for (const one of [a, b, c]) {
    const records = await Promise.all(ids.map((id) => one.rookery.get(id)));
    expect(records.map(({ status }) => status)).toEqual(["current", "superseded", "forgotten", "purged"]);
    expect(await one.texts()).toEqual(["Port 2", "Uses pnpm"]);
    expect(holders(one.home, "walrus")).toEqual([]);
  }
});

test("what travels is never chosen by the time", async () => {
  const remote = newRemote();
  const a = await machine(undefined, { skew: -200 * DAY });
  await a.remember("From before the keep");
  a.time.skew = 0;
  await a.rookery.keeps.init({ remote: remote.path });
  await a.sync();
  await a.remember("Learned long ago", { at: "2019-03-01" });
  a.time.skew = -DAY;
  await a.remember("With the clock set back");
  const b = await machine(remote);
  await syncAll(a, b);
  expect(await b.texts()).toEqual(["From before the keep", "Learned long ago", "With the clock set back"]);
});

test("segments are bounded, only grow, and have one writer each", async () => {
  const { a, b } = await pair();
  await a.rookery.rememberMany(
    Array.from({ length: 150 }, (_, n) => ({ text: `${n} ${"é ".repeat(1200)}` })),
  );
  await b.remember("From the other one");
  await syncAll(a, b);
  const before = segmentsOf(b.keep);
  await a.remember("One more");
  await syncAll(a, b);
  const after = segmentsOf(b.keep);
  expect(Object.keys(after).length).toBeGreaterThan(3);
  for (const [path, text] of Object.entries(after)) {
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(256 * 1024);
    expect(text.startsWith(before[path] ?? "")).toBe(true);
    expect([...new Set(eventsIn(text).map(({ origin }) => origin))]).toEqual([path.split("/")[2]]);
  }
  expect(eventsIn(Object.values(after).join("")).length).toBe((await logOf(b)).length);
});

test("a purge blanks every origin's segments at once, and reaches a home that added to them offline", async () => {
  const { remote, a, b } = await pair({ project: newShop() });
  await a.rookery.project.on();
  const { id } = await (await a.agent("codex")).remember({ text: "Use the walrus vault", kind: "decision" });
  await syncAll(a, b);
  await b.revise(id, { text: "Use the walrus vault, always" });
  await syncAll(b, a);
  expect(holders(a.folder, "walrus").join()).toMatch(/^(?=.*DECISIONS)(?=.*MEMORY)(?=.*jsonl)/);
  await a.revise(id, { text: "Never the walrus vault" });
  await a.remember("Written offline");
  await remote.away(() => expect(a.sync()).rejects.toMatchObject({ code: "unreachable" }));

  expect((await b.rookery.purge(id)).unreachable.join()).toMatch(/git history/);
  expect(holders(b.folder, "walrus")).toEqual([]);
  await syncAll(b, a, b);
  for (const one of [a, b]) {
    expect(holders(one.folder, "walrus")).toEqual([]);
    expect(await one.texts()).toEqual(["Written offline"]);
  }
  expect(await logOf(a)).toEqual(await logOf(b));
  await expectSettled(remote, a, b);
});

test("of two offline edits of a record one wins everywhere, and both homes report the loser", async () => {
  const { a, b } = await pair();
  const id = await a.remember("Port 1");
  await syncAll(a, b);
  await b.revise(id, { text: "Port 3" });
  await a.revise(id, { text: "Port 2" });
  const [, ...reports] = await syncAll(a, b, a);
  expect(reports.map(({ races }) => races)).toMatchObject(
    [true, false].map((lostHere) => [{ id, event: "memory.revised", lostHere }]),
  );
  for (const one of [a, b]) {
    expect(await one.texts()).toEqual(["Port 2"]);
    const lost = (await one.rookery.history(id)).items.filter((item) => item.lost);
    expect(lost).toHaveLength(1);
    expect(JSON.stringify(lost)).toContain("Port 3");
  }
  expect((await b.sync()).races).toEqual([]);
});

test("of two offline values of a key one is current everywhere, and the other is reported", async () => {
  const { a, b } = await pair();
  await a.remember("Port 2", { key: "port" });
  const loser = await b.remember("Port 3", { key: "port" });
  const [, report] = await syncAll(a, b, a);
  expect(report.races).toMatchObject([{ id: loser, lostHere: true }]);
  for (const one of [a, b]) {
    expect(await one.texts()).toEqual(["Port 2"]);
    expect(await one.rookery.get(loser)).toMatchObject({ status: "superseded", text: "Port 3" });
  }
  b.time.skew = 0;
  await b.remember("Port 4", { key: "port" });
  expect((await syncAll(b, a)).flatMap(({ races }) => races)).toEqual([]);
});

test("of two offline claims one holds everywhere, and the other is reported", async () => {
  const { a, b } = await pair();
  b.time.skew = 0;
  const { id } = await a.rookery.todos.add({ title: "Mend the build", pool: true });
  await syncAll(a, b);
  await (await b.agent("gemini")).todos.claim(id);
  await (await a.agent("codex")).todos.claim(id);
  const [, ...reports] = await syncAll(a, b, a);
  for (const { races } of reports)
    expect(races).toMatchObject([{ id, event: "todo.claimed", actor: { id: "codex" } }]);
  for (const one of [a, b]) {
    expect(await one.rookery.get(id)).toMatchObject({ claimedBy: { id: "gemini" } });
    expect((await one.rookery.history(id)).items.filter((item) => item.lost)).toHaveLength(1);
  }
});
