import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CLOCK_START, tick } from "../../src/core/clock.js";
import { RookeryError } from "../../src/index.js";
import { exported, jsonLines, newHome } from "../support/scratch.js";

test("the clock only goes forward, whatever the wall clock does", () => {
  const starts = fc.constantFrom(CLOCK_START, "001700000000000-999998");
  fc.assert(
    fc.property(starts, fc.array(fc.integer({ min: 0, max: 4e12 })), (start, walls) => {
      let clock = start;
      for (const wall of walls) {
        const next = tick(clock, wall);
        expect(next > clock).toBe(true);
        expect(Number(next.slice(0, 15))).toBeGreaterThanOrEqual(wall);
        clock = next;
      }
    }),
  );
});

const step = fc.record({
  action: fc.constantFrom(
    "remember",
    "remember",
    "remember",
    "supersede",
    "revise",
    "rekey",
    "move",
    "forget",
    "unforget",
    "purge",
  ),
  target: fc.nat(),
  key: fc.constantFrom(undefined, "a", "a", "b"),
  at: fc.constantFrom(undefined, "2020-01-01", "2021-01-01", "2022-01-01"),
  text: fc.constantFrom("common red", "common green", "common blue", "common pink"),
});

const EVERY_STATUS = ["current", "superseded", "forgotten", "purged"];

async function everything(rookery) {
  const { items } = await rookery.list({ status: EVERY_STATUS, limit: 50 });
  const records = await Promise.all(items.map(({ id }) => rookery.get(id)));
  return records.toSorted((a, b) => (a.id < b.id ? -1 : 1));
}

async function perform(rookery, { action, target, key, at, text }) {
  const known = await everything(rookery);
  if (action === "remember" || known.length === 0) return rookery.remember({ text, key, at });
  const { id, version: expectVersion, visibility } = known[target % known.length];
  const actions = {
    supersede: () => rookery.remember({ text, at, supersedes: id }),
    revise: () => rookery.revise(id, { expectVersion, text, at }),
    rekey: () => rookery.revise(id, { expectVersion, ...(key ? { key } : { clear: "key" }) }),
    move: () =>
      rookery.revise(id, { expectVersion, visibility: visibility === "private" ? "personal" : "private" }),
  };
  return (actions[action]?.() ?? rookery[action](id)).catch((error) => {
    if (!(error instanceof RookeryError) || error.code !== "wrong_state") throw error;
  });
}

test("after any history, a key has at most one current value, recall gives what is current, and a rebuild agrees", async () => {
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 5, maxLength: 25, size: "max" }),
    async (steps) => {
      const rookery = await newHome().human();
      for (const one of steps) await perform(rookery, one);

      const records = await everything(rookery);
      const current = records.filter(({ status }) => status === "current");
      const slots = current.filter(({ key }) => key).map(({ key, visibility }) => `${key} ${visibility}`);
      expect(new Set(slots).size).toBe(slots.length);
      const recalled = await rookery.recall({ query: "common", limit: 100 });
      expect(recalled.hits.map(({ id }) => id).toSorted()).toEqual(current.map(({ id }) => id));
      expect(await rookery.doctor()).toMatchObject({ ok: true });

      await rookery.rebuild();
      expect(await everything(rookery)).toEqual(records);
      expect(await rookery.recall({ query: "common", limit: 100 })).toEqual(recalled);
      await rookery.close();
    },
  );
  await fc.assert(property, { numRuns: 40 });
});

test("two homes that went apart agree once each has the other's events, in any order and with a wrong clock", async () => {
  const steps = fc.array(step, { minLength: 2, maxLength: 8 });
  const property = fc.asyncProperty(
    steps,
    steps,
    steps,
    fc.infiniteStream(fc.nat()),
    async (shared, left, right, shuffle) => {
      const place = newHome();
      const a = await place.human();
      const b = await newHome().human({ clock: () => new Date(Date.now() - 86_400_000) });
      const send = async (from, to) => {
        const events = (await exported(from)).map((event) => ({ event, place: shuffle.next().value }));
        const shuffled = events.toSorted((x, y) => x.place - y.place).map(({ event }) => event);
        for (const part of [shuffled.slice(0, 3), shuffled.slice(3)]) {
          writeFileSync(join(place.folder, "events"), jsonLines(part));
          await to.restore(join(place.folder, "events"));
        }
      };
      for (const one of shared) await perform(a, one);
      await send(a, b);
      for (const one of left) await perform(a, one);
      for (const one of right) await perform(b, one);
      await send(a, b);
      await send(b, a);

      expect(await everything(b)).toEqual(await everything(a));
      for (const home of [a, b]) {
        expect((await home.doctor()).checks.filter(({ ok }) => !ok)).toEqual([]);
        await home.close();
      }
    },
  );
  await fc.assert(property, { numRuns: 30 });
});

test("of two edits made apart, the later wins and history marks the other", async () => {
  const [a, b] = [
    await newHome().human(),
    await newHome().human({ clock: () => new Date(Date.now() + 60_000) }),
  ];
  const { id } = await a.remember({ text: "original" });
  await b.restore((await a.backup()).path);
  await a.revise(id, { text: "from a", expectVersion: 1 });
  await b.revise(id, { text: "from b", expectVersion: 1 });
  await a.restore((await b.backup()).path);
  expect(await a.get(id)).toMatchObject({ text: "from b", version: 3 });
  expect((await a.history(id)).items.filter(({ lost }) => lost)).toMatchObject([{ text: "from a" }]);
});
