import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exported, newHome, repository, texts } from "../support/scratch.js";

test("only text is required, and a memory carries its author and date", async () => {
  const ann = await newHome().agent("ann", { clock: () => new Date("2026-05-04T03:02:01Z") });
  const result = await ann.remember({ text: "pnpm", key: null, tags: null });
  expect(result).toMatchObject({ version: 1, similar: [], existing: false });
  const carried = { kind: "fact", author: { kind: "agent", id: "ann" }, at: "2026-05-04T03:02:01.000Z" };
  expect(await ann.get(result.id)).toMatchObject({
    text: "pnpm",
    status: "current",
    visibility: "personal",
    ...carried,
  });
  expect((await ann.recall({ query: "pnpm" })).hits).toMatchObject([carried]);
});

test("every optional field is kept and searchable", async () => {
  const rookery = await newHome().human();
  const fields = {
    title: "albatross",
    key: "bittern",
    tags: ["src/cormorant.ts", "x"],
    people: ["Dunlin, Jr."],
    rationale: "egret",
    goal: "fulmar",
    outcome: "gannet",
    constraints: ["heron, but never at night"],
    confidence: "low" as const,
    source: "ibis",
    verify: "jackdaw",
    unknowns: "kestrel",
    thread: "t",
    due: "2027-01-02",
    pin: true,
  };
  const { id } = await rookery.remember({ text: "plain", kind: "anti-pattern", ...fields });
  expect(await rookery.get(id)).toMatchObject(fields);
  for (const word of "albatross bittern cormorant dunlin egret fulmar gannet heron low ibis jackdaw kestrel".split(
    " ",
  )) {
    expect([word, await texts(rookery, word)]).toEqual([word, ["plain"]]);
  }
});

test("a file is kept as its path in the project and a hash of its content", async () => {
  const { human, folder } = newHome();
  const cwd = join(repository(join(folder, "app")), "src");
  mkdirSync(join(cwd, "[slug]"), { recursive: true });
  writeFileSync(join(cwd, "[slug]", "pool.ts"), "content");
  writeFileSync(join(folder, "outside"), "");
  const rookery = await human({ cwd });
  const { id } = await rookery.remember({ text: "careful here", files: "[slug]/pool.ts" });
  const hash = createHash("sha256").update("content").digest("hex");
  expect((await rookery.get(id)).files).toEqual([{ path: "src/[slug]/pool.ts", hash }]);
  expect(await texts(rookery, "pool.ts")).toEqual(["careful here"]);
  for (const path of ["missing.ts", "[slug]", "../../outside"]) {
    await expect(rookery.remember({ text: "x", files: [path] })).rejects.toMatchObject({
      details: { field: "files" },
    });
  }
});

describe("input", () => {
  test.each([[["ci", "db"]], ['["ci","db"]'], ["ci,db"], [" ci, db, ,ci "]])(
    "tags as %j are two tags",
    async (tags) => {
      const rookery = await newHome().human();
      expect((await rookery.get((await rookery.remember({ text: "x", tags })).id)).tags).toEqual([
        "ci",
        "db",
      ]);
    },
  );

  test.each([
    [{ text: " \n" }, "text"],
    [{}, "text"],
    [{ text: 5 }, "text"],
    [{ content: "x" }, "content"],
    [{ text: "x", tags: [{}] }, "tags"],
    [{ text: "x", tags: Array.from({ length: 101 }, String) }, "tags"],
    [{ text: "x", kind: "decison" }, "kind"],
    [{ text: "x", at: "2026-02-30" }, "at"],
    [{ text: "x", at: new Date(Number.NaN) }, "at"],
    [{ text: "x", due: "03/04/2027" }, "due"],
    [{ text: "x", private: true, visibility: "public" }, "private"],
    [{ text: "é".repeat(128 * 1024 + 1) }, "text"],
  ])("bad input %# names its field and stores nothing", async (input, field) => {
    const rookery = await newHome().human();
    const refusal = {
      name: "RookeryError",
      code: "invalid_input",
      details: { field },
      message: expect.stringContaining(`"${field}"`),
    };
    await expect(rookery.remember(input as never)).rejects.toMatchObject(refusal);
    await expect(rookery.rememberMany([{ text: "fine" }, input as never])).rejects.toMatchObject({
      details: { field, entry: 1 },
    });
    expect(await exported(rookery)).toEqual([]);
  });

  test.each([
    ["256 KiB", `${"x ".repeat(128 * 1024 - 2)}tail`],
    ["a NUL", "head\0tail"],
    ["JSON", '["tail"]'],
    ["half a surrogate pair", "\ud83d tail"],
    ["edge spaces", "  tail\r\n"],
  ])("text with %s comes back whole", async (_, text) => {
    const rookery = await newHome().human();
    const { id } = await rookery.remember({ text, tags: ["a\0b"], key: "c\0d" });
    expect(await rookery.get(id)).toMatchObject({ text, tags: ["a\0b"], key: "c\0d" });
    expect((await rookery.recall({ query: "tail", tags: ["a\0b"] })).hits).toMatchObject([{ id }]);
    expect((await rookery.recall({ query: "tail", tags: ["a\0c"] })).hits).toEqual([]);
  });

  test.each([
    ["2026-03-01", "2026-03-01T00:00:00.000Z"],
    ["2026-03-01T14:30", "2026-03-01T14:30:00.000Z"],
    ["2026-03-01 14:30:05+0200", "2026-03-01T12:30:05.000Z"],
    [new Date(5), "1970-01-01T00:00:00.005Z"],
    ["1 March 2026", "2026-03-01T00:00:00.000Z"],
    ["2026/03/01", "2026-03-01T00:00:00.000Z"],
    ["yesterday", "2026-06-09T00:00:00.000Z"],
    ["friday", "2026-06-05T00:00:00.000Z"],
  ])("the time %s is stored absolute", async (at, stored) => {
    const rookery = await newHome().human({ clock: () => new Date(2026, 5, 10, 12) });
    const { id } = await rookery.remember({ text: "x", at, due: "friday" });
    expect(await rookery.get(id)).toMatchObject({ at: stored, due: "2026-06-12" });
  });
});

describe("saying it again", () => {
  test("the same text in the same scope gives the same id, and keeps what came with it", async () => {
    const { agent } = newHome();
    const [ann, bob] = [await agent("ann"), await agent("bob")];
    const { id } = await ann.remember({ text: "Use pnpm", tags: "js" });
    expect(await bob.remember({ text: "Use pnpm\n" })).toMatchObject({
      id,
      version: 1,
      existing: true,
      similar: [],
    });
    expect(await bob.remember({ text: "Use pnpm", tags: "tools", pin: true })).toMatchObject({
      id,
      version: 2,
    });
    expect(await ann.get(id)).toMatchObject({ tags: ["js", "tools"], pin: true, revisedBy: { id: "bob" } });
  });

  test("it replaces no field, and says which it kept", async () => {
    const rookery = await newHome().human();
    const { id } = await rookery.remember({ text: "Use pnpm", kind: "decision", rationale: "lockfile" });
    const again = await rookery.remember({
      text: "Use pnpm",
      kind: "lesson",
      rationale: "faster",
      goal: "speed",
    });
    expect(again).toMatchObject({ id, kept: ["kind", "rationale"] });
    expect(await rookery.get(id)).toMatchObject({ kind: "decision", rationale: "lockfile", goal: "speed" });
  });

  test("going back to an earlier value gives it the last word", async () => {
    const rookery = await newHome().human();
    for (const size of [10, 20, 10]) await rookery.remember({ text: `The queue size is ${size}` });
    expect(await texts(rookery, "queue size")).toEqual(["The queue size is 10", "The queue size is 20"]);
  });

  test("another audience, another key, a forgotten memory and a turn are not the same", async () => {
    const rookery = await newHome().human();
    const ids = new Set();
    for (const extra of [
      { key: "a" },
      { key: "b" },
      { private: true },
      { kind: "turn" },
      { kind: "turn" },
    ] as const) {
      ids.add((await rookery.remember({ text: "on", ...extra })).id);
    }
    const { id } = await rookery.remember({ text: "off" });
    await rookery.forget(id);
    expect(ids.add(id).add((await rookery.remember({ text: "off" })).id).size).toBe(7);
  });

  test("rememberMany keeps order and duplicates, at any count", async () => {
    const rookery = await newHome().human();
    expect(await rookery.rememberMany([])).toEqual([]);
    const entries = Array.from({ length: 17_000 }, (_, n) => ({ text: `bulk item${n % 16_500}` }));
    const stored = await rookery.rememberMany(entries);
    expect(new Set(stored.map(({ id }) => id)).size).toBe(entries.length);
    const { hits } = await rookery.recall({ query: "item450", limit: 2 });
    expect(hits.map(({ id }) => id)).toEqual([stored[16_950].id, stored[450].id]);
    await rookery.forget(stored[16_950].id);
    expect(await rookery.recall({ query: "bulk", limit: 1 })).toMatchObject({ omitted: entries.length - 2 });
  });
});

test("remember and check advise, and nothing is dropped for looking similar", async () => {
  const rookery = await newHome().human();
  const { id } = await rookery.remember({ text: "The staging database listens on port 6432" });
  const advice = (relation) => [{ id, relation, text: "The staging database listens on port 6432" }];
  expect(await rookery.check({ text: "staging database listens on port 6432!" })).toEqual({
    similar: advice("duplicate"),
  });
  expect(await rookery.check({ text: "Lunch is at noon" })).toEqual({ similar: [] });
  expect(await exported(rookery)).toHaveLength(1);
  expect((await rookery.remember({ text: "The staging database listens on port 5433" })).similar).toEqual(
    advice("conflict"),
  );
  expect(await texts(rookery, "staging")).toHaveLength(2);
});

test("the profile is shared by a person's agents", async () => {
  const { agent, human } = newHome();
  const [ann, bob] = [await agent("ann"), await agent("bob")];
  await ann.profile.set("__proto__", "free key");
  await ann.profile.set("Focus Areas", "billing");
  await ann.profile.set("name", "Sam");
  await bob.profile.set("focus_areas", "search");
  const shown = async () =>
    (await (await human()).profile.show()).items.map(({ key, value }) => `${key}=${value}`);
  expect(await shown()).toEqual(["name=Sam", "-proto-=free key", "focus-areas=search"]);
  await bob.profile.unset("NAME");
  expect(await shown()).toHaveLength(2);
  await expect(bob.profile.unset("focus")).rejects.toThrow('Did you mean "focus-areas"');
});
