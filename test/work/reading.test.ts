import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { exported, repository } from "../support/scratch.js";
import { codeOf, named, newTeam, titles } from "./team.js";

/** One record of each type, titled so, whose body holds a word of its own. */
async function stocked() {
  const team = await newTeam();
  const { ann, bob } = team;
  await ann.remember({ title: "memory", text: "A fact" });
  await bob.notes.create({ title: "note", body: "A thought" });
  const records = {
    todo: await ann.todos.add({ title: "todo", to: "bob", description: "About walruses", due: "2027-05-01" }),
    memo: await ann.memos.send({ to: "bob", subject: "memo", body: "About narwhals" }),
    kudos: await bob.kudos.give({ to: "ann", title: "kudos", reason: "About puffins" }),
  };
  await bob.todos.add({ title: "pooled", pool: true, tags: "chores" });
  await bob.todos.done((await bob.todos.add({ title: "done" })).id);
  return { ...team, records };
}

test("list and changes cover every type, filter alike, and leave out bodies", async () => {
  const { bob } = await stocked();
  const cases = [
    [{}, ["memory", "note", "todo", "memo", "kudos", "pooled", "done"]],
    [{ type: ["memo", "kudos"] }, ["memo", "kudos"]],
    [{ type: "note" }, ["note"]],
    [{ agent: "ann" }, ["memory", "todo", "memo"]],
    [{ to: "me" }, ["todo", "memo", "done"]],
    [{ to: "pool" }, ["pooled"]],
    [{ type: "todo", agent: "me", to: "bob" }, ["done"]],
  ] as const;
  for (const [filter, expected] of cases) {
    expect((await titles(bob.list({ ...filter, all: true }))).toReversed()).toEqual(expected);
    expect([...new Set(await titles(bob.changes(filter)))]).toEqual(expected);
  }
  expect(await titles(bob.list({ type: "todo" }))).toEqual(["pooled", "todo"]);
  expect(await titles(bob.list({ status: ["done", "given"] }))).toEqual(["done", "kudos"]);
  expect(await titles(bob.list({ due: true }))).toEqual(["todo"]);
  expect(JSON.stringify([await bob.list(), await bob.changes(), await bob.inbox()])).not.toContain("About");
});

test("work belongs to its project, and only the inbox reaches across", async () => {
  const { agent, folder } = await newTeam();
  const inside = (name) => agent("ann", { cwd: repository(join(folder, name)) });
  const [shop, blog] = [await inside("shop"), await inside("blog")];
  const { id } = await shop.todos.add({ title: "Local" });
  await shop.todos.add({ title: "Global", global: true });
  expect([await titles(blog.list()), await titles(blog.todos.ready())]).toEqual([["Global"], ["Global"]]);
  expect(await titles(blog.todos.ready({ allProjects: true }))).toEqual(["Local", "Global"]);
  expect(await titles(blog.inbox())).toEqual(["Local", "Global"]);
  await blog.revise(id, { project: ".", expectVersion: 1 });
  expect(await blog.todos.claim()).toMatchObject({ id });
});

describe("waiting for changes", () => {
  // Each wait is longer than a test may take, so one that misses its cue fails.
  test("ends when something arrives, but not for what is hidden or filtered out", async () => {
    const { ann, bob } = await newTeam();
    await ann.memos.send({ to: "bob", subject: "Before", body: "Text" });
    const waiting = bob.changes({ wait: 600, type: "memo" });
    await sleep(100);
    await ann.memos.send({ to: "cat", subject: "Hidden", body: "Text" });
    await ann.todos.add({ title: "Filtered", to: "bob" });
    expect(await Promise.race([waiting, sleep(200, "waiting")])).toBe("waiting");
    await ann.memos.send({ to: "bob", subject: "Awaited", body: "Text" });
    expect((await waiting).items).toMatchObject([
      { event: "memo.sent", title: "Awaited", actor: named("ann") },
    ]);
  });

  test("does not start if there is news after the cursor, and ends on close or when the time is up", async () => {
    const { ann, bob } = await newTeam();
    const { watermark: after } = await bob.list();
    await ann.todos.add({ title: "Missed", to: "bob" });
    expect(await titles(bob.changes({ wait: 600, after }))).toEqual(["Missed"]);
    const waiting = bob.changes({ wait: 600 });
    expect(await titles(ann.changes({ wait: 1 }))).toEqual([]);
    await bob.close();
    expect(await titles(waiting)).toEqual([]);
  });
});

test("recall finds todos, memos and kudos by what they say now", async () => {
  const { ann, bob, records } = await stocked();
  const found = async (query, options = {}) => (await bob.recall({ query, ...options })).hits;
  for (const [type, query] of Object.entries({ todo: "walruses", memo: "narwhals", kudos: "puffins" }))
    expect(await found(query)).toMatchObject([
      { id: records[type].id, type, text: expect.stringContaining(query) },
    ]);
  expect(await found("walruses narwhals", { type: "memo" })).toMatchObject([{ type: "memo" }]);
  expect(await found("pooled todo", { tags: "chores" })).toMatchObject([{ title: "pooled" }]);
  await ann.todos.update(records.todo.id, { description: "About seals", expectVersion: 1 });
  await ann.todos.cancel(records.todo.id);
  expect([await found("walruses"), await found("seals")]).toMatchObject([[], [{ status: "canceled" }]]);
});

test("history tells who did what to a todo, and get gives an earlier version", async () => {
  const { ann, bob } = await newTeam();
  const { id } = await ann.todos.add({ title: "Draft", to: "bob" });
  await ann.todos.update(id, { title: "Final", expectVersion: 1 });
  await bob.todos.accept(id);
  await bob.todos.done(id, { outcome: "Merged" });
  expect((await ann.history(id)).items).toMatchObject([
    { version: 4, event: "todo.done", actor: named("bob"), text: "Merged" },
    { version: 3, event: "todo.accepted", actor: named("bob") },
    { version: 2, event: "todo.updated", fields: ["title"], text: "Final" },
    { version: 1, event: "todo.created", actor: named("ann"), to: named("bob"), text: "Draft" },
  ]);
  expect(await ann.get(id, { version: 1 })).toMatchObject({ title: "Draft", status: "assigned" });
});

test("revise changes only who sees work, and a command for another type is refused", async () => {
  const { ann, bob, cat, records } = await stocked();
  const { id } = records.todo;
  expect(await codeOf(ann.revise(id, { text: "Other", expectVersion: 1 }))).toBe("invalid_input");
  await ann.revise(id, { private: true, expectVersion: 1 });
  expect(await bob.get(id)).toMatchObject({ visibility: "direct", status: "assigned" });
  expect(await codeOf(cat.get(id))).toBe("not_found");
  expect(await codeOf(ann.forget(id))).toBe("wrong_state");
  await expect(bob.todos.done(records.memo.id)).rejects.toThrow(/is a memo, not a todo/);
});

test("purged work is in no file of the home, needs nobody and blocks nothing", async () => {
  const { ann, bob, cat, user, records, home } = await stocked();
  await ann.todos.add({ title: "blocked", blockedBy: records.todo.id });
  await bob.memos.read(records.memo.id, { idempotencyKey: "k" });
  const holdsText = () =>
    readdirSync(home, { recursive: true, encoding: "utf8" })
      .map((name) => join(home, name))
      .filter(
        (path) => statSync(path).isFile() && /walrus|narwhal|puffin/.test(readFileSync(path, "latin1")),
      );
  expect(holdsText()).not.toEqual([]);
  for (const { id } of Object.values(records)) await user.purge(id);
  expect(holdsText()).toEqual([]);
  expect(await bob.get(records.memo.id)).toMatchObject({ status: "purged", title: "" });
  expect(await codeOf(cat.get(records.memo.id))).toBe("not_found");
  expect(await codeOf(bob.todos.accept(records.todo.id))).toBe("wrong_state");
  expect(await codeOf(bob.get(records.todo.id, { version: 1 }))).toBe("invalid_input");
  expect([await titles(bob.inbox()), await titles(ann.todos.ready())]).toEqual([[], ["pooled", "blocked"]]);
  expect((await exported(bob)).filter(({ payload }) => payload === null)).toHaveLength(4);
  expect(await user.doctor()).toMatchObject({ ok: true });
});
