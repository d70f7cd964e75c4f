import { expect, test } from "vitest";
import { msOf } from "../../src/core/clock.js";
import { DAY, machine, newRemote, syncAll } from "../support/machines.js";
import { exported, texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { moverOf } from "./move-support.js";

const GLOBAL = { global: true };

async function expectOnTime(rookery) {
  const readings = (await exported(rookery)).flatMap(({ clock, time }) => [msOf(clock), Date.parse(time)]);
  expect(Math.max(...readings)).toBeLessThanOrEqual(Date.now());
  expect(Math.min(...readings)).toBeGreaterThan(Date.now() - 2 * DAY);
}

test("a home that synced with a clock a year ahead moves in order, and takes the workspace's changes back", async () => {
  const remote = newRemote();
  const [a, b] = [await machine(remote, { skew: 365 * DAY }), await machine(remote)];
  const oven = await a.remember("The oven is cold");
  await a.remember("Port 1000", { key: "port" });
  await syncAll(a, b);
  await b.revise(oven, { text: "The oven is warm" });
  await b.revise(oven, { text: "The oven is hot" });
  await b.remember("Port 2000", { key: "port" });
  await b.remember("Flour comes on Monday");

  const team = await newServer();
  const [ann, there] = [await moverOf(team), await team.human("ann")];
  const { snapshot, refused } = await ann.preview(b, GLOBAL);
  expect(refused).toEqual([]);
  await b.remember("Written meanwhile");
  expect((await ann.moveIn(b, { ...GLOBAL, snapshot })).moved).toBeDefined();
  const { items } = await there.list({ type: "memory" });
  expect(items.map(({ text }) => text).toSorted()).toEqual([
    "Flour comes on Monday",
    "Port 2000",
    "The oven is hot",
  ]);

  await there.remember({ text: "Port 3000", key: "port" });
  expect(await texts(there, "port")).toEqual(["Port 3000"]);
  for (const text of ["The oven is off", "The oven is sold"]) {
    await there.revise(oven, { text, expectVersion: (await there.get(oven)).version });
    await ann.moveOut(b);
    expect((await b.rookery.get(oven)).text).toBe(text);
  }
  expect(await texts(b.rookery, "port")).toEqual(["Port 3000"]);
  await expectOnTime(there);
});

test("a home that only ever had a wrong date moves too, and its claims hold nobody up", async () => {
  const home = await machine(undefined, { skew: 365 * DAY });
  const claude = await home.agent("claude");
  const { id } = await claude.todos.add({ title: "Sift the flour" });
  await claude.todos.claim(id);

  const team = await newServer();
  await (await moverOf(team)).moveIn(home, GLOBAL);
  const { items } = await (await team.agent("ann", "claude")).todos.ready();
  expect(items).toMatchObject([{ id }]);
  await expectOnTime(await team.human("ann"));
});
