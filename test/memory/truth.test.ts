import { describe, expect, test } from "vitest";
import { exported, newHome, texts } from "../support/scratch.js";

describe("keys", () => {
  test("which value is current goes by when it was said, not when it was stored", async () => {
    const rookery = await newHome().human();
    const say = (name, at) => rookery.remember({ text: `The engine is ${name}`, key: "db-engine", at });
    const first = await say("MySQL", "2024-01-01");
    const latest = await say("Postgres", "2026-01-01");
    expect(latest).toMatchObject({ superseded: [first.id], similar: [] });
    const between = await say("SQLite", "2025-01-01");
    expect(between).toMatchObject({ status: "superseded", superseded: [], similar: [] });

    expect(await texts(rookery, "engine")).toEqual(["The engine is Postgres"]);
    expect(await texts(rookery, "engine", { asOf: "2025-12-31" })).toEqual(["The engine is SQLite"]);
    expect(await texts(rookery, "engine", { asOf: "2024-01-01" })).toEqual(["The engine is MySQL"]);
    expect(await texts(rookery, "engine", { asOf: "2023-12-31" })).toEqual([]);
    expect(await rookery.get(first.id)).toMatchObject({ status: "superseded", supersededBy: between.id });
    for (const { id } of [first, latest]) {
      expect((await rookery.history(id)).lineage.map((one) => one.id)).toEqual([
        latest.id,
        between.id,
        first.id,
      ]);
    }
  });

  test("of values said at one moment, the last stored is current, and a value can come back", async () => {
    const rookery = await newHome().human({ clock: () => new Date(0) });
    await rookery.rememberMany(["mode a", "mode b"].map((text) => ({ text, key: "Mode" })));
    expect(await texts(rookery, "mode")).toEqual(["mode b"]);
    await rookery.remember({ text: "mode a", key: "mode" });
    expect(await texts(rookery, "mode")).toEqual(["mode a"]);
  });

  test.each(["forget", "purge"])(
    "a value with a mistyped year is named, and to %s it frees the key",
    async (action) => {
      const rookery = await newHome().human();
      const { id } = await rookery.remember({ text: "zone b", key: "z", at: "2062-01-01" });
      expect(await rookery.remember({ text: "zone c", key: "z", at: new Date() })).toMatchObject({
        status: "superseded",
        supersededBy: id,
      });
      await rookery[action](id);
      await rookery.remember({ text: "zone d", key: "z" });
      expect(await texts(rookery, "zone")).toEqual(["zone d"]);
    },
  );

  test("a value dated today follows one from earlier today, and keeps its pin", async () => {
    const rookery = await newHome().human();
    await rookery.remember({ text: "rule one", key: "rule", pin: true });
    const { id } = await rookery.remember({ text: "rule two", key: "rule", at: "today" });
    expect((await rookery.list({ pin: true })).items).toMatchObject([{ id }]);
    await rookery.remember({ text: "rule three", supersedes: id, pin: false });
    expect((await rookery.list({ pin: true })).items).toEqual([]);
  });

  test("a key is scoped to its audience", async () => {
    const { agent } = newHome();
    const [ann, bob] = [await agent("ann"), await agent("bob")];
    await ann.remember({ text: "editor shared", key: "editor" });
    await bob.remember({ text: "editor of bob", key: "editor", private: true });
    await ann.remember({ text: "editor of ann", key: "editor", private: true });
    expect((await texts(bob, "editor")).toSorted()).toEqual(["editor of bob", "editor shared"]);
    await bob.remember({ text: "editor agreed", key: "editor" });
    expect((await texts(ann, "editor")).toSorted()).toEqual(["editor agreed", "editor of ann"]);
  });

  test.each(["forget", "purge"])("to %s the current value does not revive the one before", async (action) => {
    const rookery = await newHome().human();
    await rookery.remember({ text: "value old", key: "k" });
    await rookery[action]((await rookery.remember({ text: "value new", key: "k" })).id);
    await rookery.rebuild();
    expect(await texts(rookery, "value")).toEqual([]);
  });
});

describe("supersedes", () => {
  test("retires the old memory, which history and as-of still show", async () => {
    const { agent } = newHome();
    const [ann, bob] = [await agent("ann"), await agent("bob")];
    const old = await ann.remember({
      text: "Deploy on Friday",
      kind: "decision",
      key: "day",
      at: "2025-01-01",
    });
    const next = await bob.remember({ text: "Deploy on Monday", supersedes: old.id });
    expect(next.superseded).toEqual([old.id]);
    expect(await ann.get(next.id)).toMatchObject({ kind: "decision", key: "day" });
    expect(await texts(ann, "deploy")).toEqual(["Deploy on Monday"]);
    expect(await texts(ann, "deploy", { asOf: "2025-06-01" })).toEqual(["Deploy on Friday"]);
    expect(JSON.stringify(await ann.history(next.id))).toContain("Deploy on Friday");
    await expect(ann.remember({ text: "x", supersedes: old.id })).rejects.toMatchObject({
      code: "wrong_state",
    });
  });

  test("settles a conflict when the true text is already stored", async () => {
    const rookery = await newHome().human();
    const [old, next] = await rookery.rememberMany([
      { text: "Port is 1", key: "port" },
      { text: "Port is 2" },
    ]);
    expect(await rookery.remember({ text: "Port is 2", supersedes: old.id })).toMatchObject({
      id: next.id,
      superseded: [old.id],
    });
    expect(await texts(rookery, "port")).toEqual(["Port is 2"]);
    await rookery.remember({ text: "Port is 3", key: "port" });
    expect(await texts(rookery, "port")).toEqual(["Port is 3"]);
  });

  test("with an earlier date, the replacement is still the current one", async () => {
    const rookery = await newHome().human();
    const { id } = await rookery.remember({ text: "value wrong", key: "k" });
    expect(await rookery.remember({ text: "value right", supersedes: id, at: "2020-01-01" })).toMatchObject({
      status: "current",
    });
    expect(await texts(rookery, "value")).toEqual(["value right"]);
  });

  test("cannot hide a shared memory behind a private one", async () => {
    const bob = await newHome().agent("bob");
    const { id } = await bob.remember({ text: "shared" });
    await expect(bob.remember({ text: "secret", supersedes: id, private: true })).rejects.toMatchObject({
      code: "forbidden",
    });
    expect(await texts(bob, "shared secret")).toEqual(["shared"]);
  });
});

describe("revise", () => {
  test("fields left out keep their values, and earlier versions stay readable", async () => {
    const rookery = await newHome().human();
    const { id } = await rookery.remember({
      text: "teh typo",
      tags: "a",
      rationale: "why",
      due: "2030-01-01",
    });
    expect(await rookery.revise(id, { text: "mended", tags: null, expectVersion: 1 })).toEqual({
      id,
      version: 2,
      status: "current",
    });
    await rookery.revise(id, { clear: "due", expectVersion: 2 });
    const record = await rookery.get(id);
    expect(record).toMatchObject({ text: "mended", tags: ["a"], rationale: "why", version: 3 });
    expect(record).not.toHaveProperty("due");
    expect([await texts(rookery, "typo"), await texts(rookery, "mended")]).toEqual([[], ["mended"]]);
    expect(await rookery.get(id, { version: 1 })).toMatchObject({ text: "teh typo" });

    const { items, cursor } = await rookery.history(id, { limit: 2 });
    expect(items).toMatchObject([
      { version: 3, fields: ["due"] },
      { version: 2, text: "mended" },
    ]);
    expect((await rookery.history(id, { cursor })).items).toMatchObject([
      { event: "memory.created", text: "teh typo" },
    ]);
  });

  test("of two agents that revise one version, one wins and the other is told the current version", async () => {
    const { agent } = newHome();
    const agents = [await agent("ann"), await agent("bob")];
    const { id } = await agents[0].remember({ text: "start" });
    const results = await Promise.allSettled(
      agents.map((one, n) => one.revise(id, { text: `edit ${n}`, expectVersion: 1 })),
    );
    expect(results.filter(({ status }) => status === "rejected")).toMatchObject([
      {
        reason: {
          code: "stale_version",
          details: { currentVersion: 2 },
          message: expect.stringContaining("version 2"),
        },
      },
    ]);
  });
});

test("a forgotten memory is out of recall until it is brought back", async () => {
  const rookery = await newHome().human();
  const { id } = await rookery.remember({ text: "fleeting", at: "2020-01-01" });
  expect(await rookery.forget(id, { reason: "wrong" })).toEqual(await rookery.forget(id));
  expect(await rookery.get(id)).toMatchObject({ status: "forgotten", forgottenBecause: "wrong" });
  expect([
    await texts(rookery, "fleeting"),
    await texts(rookery, "fleeting", { asOf: "2021-01-01" }),
  ]).toEqual([[], []]);
  await expect(rookery.revise(id, { text: "x", expectVersion: 2 })).rejects.toMatchObject({
    code: "wrong_state",
  });
  expect(await rookery.unforget(id)).toMatchObject({ status: "current", version: 3 });
  expect(await texts(rookery, "fleeting")).toEqual(["fleeting"]);
});

test("any shown form of an id is accepted, and one that names no single record changes nothing", async () => {
  const { human, json } = newHome();
  const rookery = await human();
  const [{ id }] = await rookery.rememberMany([{ text: "one" }, { text: "two" }]);
  for (const form of [id, id.toLowerCase(), id.slice(-10), `[${id.slice(-10)}]`])
    expect((await rookery.get(form)).id).toBe(id);

  const before = await exported(rookery);
  const exits = ["", "null", "%", "0", id.slice(0, 12)].map((typed) => json(["forget", typed]).exit);
  expect(exits).toEqual([2, 3, 3, 3, 3]);
  await expect(rookery.forget(id.slice(0, 12))).rejects.toMatchObject({
    code: "ambiguous",
    message: expect.stringContaining(id),
  });
  await expect(rookery.forget(null as never)).rejects.toMatchObject({ code: "invalid_input" });
  expect(await exported(rookery)).toEqual(before);
});
