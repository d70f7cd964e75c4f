import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { UNUSED, usedAgain, weightAt } from "../../src/core/usage.js";
import { LIMITS } from "../../src/index.js";
import { exported, texts } from "../support/scratch.js";
import { codeOf, newTeam } from "../work/team.js";

const DAY = 24 * 60;
const [PORT, POOL, CAKE] = ["Staging listens on 6432", "Staging pools with PgBouncer", "Fridays have cake"];

async function withThree() {
  const team = await newTeam();
  const stored = await team.ann.rememberMany([PORT, POOL, CAKE].map((text) => ({ text })));
  const [port, pool, cake] = stored.map(({ id }) => id);
  return { ...team, port, pool, cake };
}
const look = async (rookery, query, options = {}) =>
  (await rookery.recall({ query, reinforce: false, ...options })).hits.map(({ text, why }) => [text, why]);
const weights = async (rookery, id) =>
  (await rookery.links(id)).items.map(({ text, weight }) => [text, weight]);

test("memories recalled together come to bring each other, and fade by half in 30 days", async () => {
  const { ann, bob, port, pass } = await withThree();
  await look(ann, "staging");
  expect(await weights(ann, port)).toEqual([]);
  await texts(ann, "staging");
  expect(await look(bob, "6432")).toEqual([[PORT, "matched 6432"]]);
  await texts(ann, "staging");
  expect(await look(bob, "6432")).toEqual([
    [PORT, "matched 6432"],
    [POOL, "linked to a match"],
  ]);
  expect(await look(bob, "6432", { confident: true })).not.toContainEqual([POOL, "linked to a match"]);
  pass(30 * DAY);
  expect(await weights(ann, port)).toEqual([[POOL, 1]]);
  expect(await look(bob, "6432")).toHaveLength(1);
});

test("an explicit link works both ways, lasts, and goes one hop", async () => {
  const { ann, port, pool, cake, pass } = await withThree();
  await ann.link([port, cake]);
  await ann.link([cake, port]);
  await ann.link([port, pool]);
  pass(3650 * DAY);
  expect(await weights(ann, cake)).toEqual([[PORT, 10]]);
  expect((await look(ann, "cake")).map(([text]) => text)).toEqual([CAKE, PORT]);
  expect((await look(ann, "6432")).map(([text]) => text)).toEqual([PORT, CAKE, POOL]);
});

test("a link never outranks or displaces a match, however weak", async () => {
  const { ann, port, cake } = await withThree();
  await ann.link([port, cake]);
  expect((await look(ann, "staging 6432")).map(([text]) => text)).toEqual([PORT, POOL, CAKE]);
  const { hits, linked } = await ann.recall({ query: "staging 6432", limit: 2 });
  expect([hits, linked].map((some) => some.map(({ text }) => text))).toEqual([[PORT, POOL], [CAKE]]);
  expect(await look(ann, "6432", { kind: "fact", since: "2020-01-01", tags: [] })).toHaveLength(2);
  await ann.revise(cake, { kind: "note", expectVersion: 1 });
  expect(await look(ann, "6432", { kind: "fact" })).toHaveLength(1);
});

test("unlinking and forgetting end both sorts of link, from either side and for good", async () => {
  const { ann, port, pool, cake, pass } = await withThree();
  const tie = async () => {
    pass(1);
    await ann.link([port, cake]);
    await ann.reinforce([port, pool]);
    expect(await weights(ann, port)).toHaveLength(2);
    pass(1);
  };
  await tie();
  await ann.unlink([cake, port]);
  await ann.unlink([pool, port]);
  expect(await weights(ann, port)).toEqual([]);
  for (const forgotten of [[port], [cake, pool]]) {
    await tie();
    await ann.forget(forgotten);
    for (const id of forgotten) await ann.unforget(id);
    expect([await weights(ann, port), await weights(ann, cake), await weights(ann, pool)]).toEqual([
      [],
      [],
      [],
    ]);
  }
});

test("a link to a private memory shows others nothing", async () => {
  const { ann, bob, port } = await withThree();
  const { id: secret } = await ann.remember({ text: "Staging is hers", private: true });
  const before = [await bob.get(port), await bob.history(port), await bob.changes()];
  await ann.link([port, secret]);
  await ann.reinforce([port, secret]);
  expect(await weights(ann, port)).toEqual([["Staging is hers", 10]]);
  expect([await bob.get(port), await bob.history(port), await bob.changes()]).toEqual(before);
  expect([await weights(bob, port), await look(bob, "6432")]).toEqual([[], [[PORT, "matched 6432"]]]);
  expect(JSON.stringify(await exported(bob))).not.toContain(secret);
  expect(await codeOf(bob.link([port, secret]))).toBe("not_found");
});

test("explicit links are bounded from either end, and a refused call links nothing", async () => {
  const { ann, port, cake } = await withThree();
  const many = await ann.rememberMany(
    Array.from({ length: LIMITS.links }, (_, n) => ({ text: `Shelf ${n}` })),
  );
  await ann.link([port, ...many.map(({ id }) => id)]);
  expect(await codeOf(ann.link([cake, many[0].id, port]))).toBe("invalid_input");
  expect(await weights(ann, cake)).toEqual([]);
  expect(await codeOf(ann.link([cake, cake.slice(-10)]))).toBe("invalid_input");
});

test("recalls reach the log in one batch with a later write, and a rebuild gives the same weights", async () => {
  const { ann, user, port } = await withThree();
  const { length } = await exported(user);
  for (let n = 0; n < 130; n += 1) await texts(ann, "staging");
  expect(await exported(user)).toHaveLength(length);
  await ann.remember({ text: "Another" });
  expect((await exported(user)).slice(length).map(({ type }) => type)).toEqual([
    "memory.created",
    "usage.rolled",
  ]);
  await user.rebuild();
  expect(await weights(ann, port)).toEqual([[POOL, 5]]);
  expect((await user.doctor()).ok).toBe(true);
});

test.each([
  ["damaged", (file) => appendFileSync(file, "\0\xff 12 half")],
  ["a folder", (file) => mkdirSync(file)],
])("notes of recalls that are %s fail no call", async (_, damage) => {
  const { ann, home, port } = await withThree();
  damage(join(home, "recalls.log"));
  expect(await texts(ann, "6432")).toEqual([PORT]);
  expect(await codeOf(ann.reinforce([port]))).toBe("ok");
});

test("associations are bounded in number and weight, and the order of recalls does not matter", () => {
  const recall = fc.record({
    at: fc.nat(1e10),
    ids: fc.uniqueArray(fc.nat(20).map(String), { maxLength: 4 }),
  });
  fc.assert(
    fc.property(fc.array(recall, { maxLength: 60, size: "max" }), (given) => {
      const recalls = given.map(({ at, ids }) => ({ at, ids: ["me", ...ids] }));
      const usage = usedAgain(UNUSED, "me", recalls);
      expect(usage.count).toBe(recalls.length);
      expect(Object.keys(usage.with).length).toBeLessThanOrEqual(12);
      for (const [weight] of Object.values(usage.with)) expect(weight).toBeLessThanOrEqual(5);
      const [forth, back] = [recalls.slice(0, 3), recalls.slice(0, 3).toReversed()].map((few) =>
        usedAgain(UNUSED, "me", few),
      );
      for (const [id, one] of Object.entries(forth.with))
        expect(weightAt(back.with[id], 1e10)).toBeCloseTo(weightAt(one, 1e10));
    }),
  );
});

test("a due memory surfaces after the matches, from the day that it is due", async () => {
  const { ann, pass } = await withThree();
  await ann.remember({ text: "Renew the certificate", due: "2027-03-04" });
  expect(await look(ann, "cake")).toHaveLength(1);
  pass(4 * DAY);
  expect((await look(ann, "cake"))[1]).toEqual(["Renew the certificate", "due date reached"]);
  expect(await look(ann, "certificate")).toEqual([
    ["Renew the certificate", "matched certificate; due date reached"],
  ]);
  expect((await ann.brief()).text).toMatch(/due date reached: Renew/);
});
