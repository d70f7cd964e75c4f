import { expect, test } from "vitest";
import { DAY, machine, newRemote, newShop, syncAll } from "../support/machines.js";
import { texts } from "../support/scratch.js";

const MINUTE = 60_000;
const clockCheck = async ({ rookery }) =>
  (await rookery.doctor()).checks.find(({ name }) => name === "clock");

test.each([2 * MINUTE, 365 * DAY])(
  "a value written after seeing one from a clock %i ms ahead wins",
  async (skew) => {
    const remote = newRemote();
    const [a, b] = [await machine(remote, { skew }), await machine(remote)];
    await b.remember("Port 1000", { key: "port", at: "2020-01-01" });
    expect(await clockCheck(b)).not.toHaveProperty("warning");
    await a.remember("Port 2000", { key: "port" });
    const seen = await a.remember("Port 3000", { key: "port" });
    await syncAll(a, b);
    expect(await clockCheck(b)).toMatchObject({
      ok: true,
      warning: true,
      detail: expect.stringContaining("another machine"),
    });

    const saved = await b.rookery.remember({ text: "Port 4000", key: "port" });
    expect(saved).toMatchObject({ status: "current", superseded: [seen] });
    await syncAll(b, a);
    for (const one of [a, b]) expect(await one.texts()).toEqual(["Port 4000"]);
    expect(await texts(b.rookery, "port", { asOf: new Date().toISOString() })).toEqual(["Port 4000"]);
    expect(await texts(b.rookery, "port", { asOf: "2021-01-01" })).toEqual(["Port 1000"]);

    await a.remember("Port 5000", { key: "port" });
    await syncAll(a, b);
    await b.rookery.rememberMany([{ text: "Port 6000", key: "port" }]);
    expect(await b.texts()).toEqual(["Port 6000"]);
  },
);

test("it also wins over a value that the fast clock purged, forgot or pinned, and a given date still counts", async () => {
  const { rookery, time, remember } = await machine(undefined, { project: newShop(), skew: DAY });
  await rookery.purge(await remember("Purged 1", { key: "purged" }));
  await rookery.forget(await remember("Forgotten 1", { key: "forgotten" }));
  await remember("Pinned 1", { key: "pinned", pin: true });
  await remember("Shared 1", { key: "shared" });
  await remember("Dated 1", { key: "dated" });
  time.skew = 0;
  for (const name of ["Purged", "Forgotten", "Pinned"]) await remember(`${name} 2`, { key: name });
  await remember("Shared 2", { key: "shared", pin: true });
  await remember("Dated 2", { key: "dated", at: new Date().toISOString() });
  const { items } = await rookery.list({ type: "memory" });
  expect(items.map(({ text }) => text).toSorted()).toEqual([
    "Dated 1",
    "Forgotten 2",
    "Pinned 2",
    "Purged 2",
    "Shared 2",
  ]);
});
