import * as fc from "fast-check";
import { expect, test } from "vitest";
import { codeOf, named, newTeam, titles } from "./team.js";

const pooled = async (by, title, details = {}) => (await by.todos.add({ title, pool: true, ...details })).id;

test("ready lists one's own and the pool's by priority, deadline and age, and claim takes them so", async () => {
  const { ann, bob, job } = await newTeam();
  await pooled(ann, "low", { priority: "low", due: "2027-03-02" });
  await pooled(ann, "older");
  await bob.todos.add({ title: "own" });
  await pooled(ann, "later", { due: "2027-04-01" });
  await pooled(ann, "blocked", { blockedBy: (await ann.todos.add({ title: "another's" })).id });
  await pooled(ann, "sooner", { due: "2027-03-09" });
  await pooled(ann, "urgent", { priority: "urgent" });
  await ann.todos.add({ title: "not accepted", to: "bob", priority: "urgent" });

  const pages = [await bob.todos.ready({ limit: 2 })];
  while (pages.at(-1).more) pages.push(await bob.todos.ready({ limit: 2, cursor: pages.at(-1).cursor }));
  const expected = [
    ["urgent", "sooner"],
    ["later", "older"],
    ["own", "low"],
  ];
  expect(await Promise.all(pages.map(titles))).toEqual(expected);
  expect(await titles(job.todos.ready())).toEqual([]);
  for (const title of expected.flat())
    expect(await bob.todos.claim()).toMatchObject({ title, status: "open" });
  expect(await codeOf(bob.todos.claim())).toBe("not_found");
});

test("a blocker holds a todo up until it is done or canceled, also once rejected", async () => {
  const { ann, bob, cat } = await newTeam();
  const [first, second] = [
    await pooled(ann, "first"),
    (await ann.todos.add({ title: "second", to: "bob" })).id,
  ];
  const id = await pooled(ann, "last", { blockedBy: [first, second] });
  await expect(cat.todos.claim(id)).rejects.toMatchObject({
    code: "wrong_state",
    details: { waitsFor: [first, second] },
  });
  await cat.todos.done(first);
  await bob.todos.reject(second);
  expect(await cat.get(id)).toMatchObject({ blockedBy: [first, second], waitsFor: [second] });
  expect(await titles(cat.todos.ready())).toEqual([]);
  await ann.todos.cancel(second);
  expect(await titles(cat.todos.ready())).toEqual(["last"]);
  await ann.todos.reopen(first);
  expect(await titles(cat.todos.ready())).toEqual(["first"]);
});

test("a parent waits for its children, which wait for the blockers of every todo above them", async () => {
  const { ann } = await newTeam();
  const epic = await pooled(ann, "epic", { blockedBy: await pooled(ann, "design") });
  await pooled(ann, "task", { parent: await pooled(ann, "story", { parent: epic }) });
  for (const title of ["design", "task", "story", "epic"]) {
    expect(await titles(ann.todos.ready())).toEqual([title]);
    await ann.todos.done((await ann.todos.claim()).id);
  }
});

test("a hidden todo holds nothing up for those who cannot see it, and cannot be named as a blocker", async () => {
  const { ann, bob } = await newTeam();
  const parent = await pooled(ann, "shared");
  const { id } = await ann.todos.add({ title: "own part", parent, private: true });
  expect(await titles(ann.todos.ready())).toEqual(["own part"]);
  expect(await titles(bob.todos.ready())).toEqual(["shared"]);
  expect(await codeOf(pooled(ann, "other", { blockedBy: id }))).toBe("invalid_input");
  expect(await codeOf(pooled(bob, "other", { blockedBy: id }))).toBe("not_found");
});

test("a new todo cannot wait for its own parent, and is not stored", async () => {
  const { ann } = await newTeam();
  const parent = await pooled(ann, "parent");
  await expect(pooled(ann, "child", { parent, blockedBy: parent })).rejects.toThrow(/cycle/);
  expect(await titles(ann.list())).toEqual(["parent"]);
});

test("a link is refused exactly if some todo would wait for itself, and ready agrees with the links", async () => {
  const { user } = await newTeam();
  const nodes = [0, 1, 2, 3, 4];
  const node = fc.constantFrom(...nodes);
  const link = fc.tuple(node, fc.constantFrom("blockedBy", "parent"), node);
  /** From `n` by any number of steps, at least one. */
  const reached = (n, step) => {
    const found = new Set(step(n));
    for (const one of found) for (const next of step(one)) found.add(next);
    return [...found];
  };
  const waits = (graph) => (n) => [
    ...[n, ...reached(n, (one) => graph[one].parent)].flatMap((one) => graph[one].blockedBy),
    ...nodes.filter((one) => graph[one].parent.includes(n)),
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(link, { minLength: 8 }), async (links) => {
      const ids = [];
      for (const n of nodes) ids.push(await pooled(user, String(n)));
      let graph = nodes.map(() => ({ blockedBy: [], parent: [] }));
      for (const [from, field, to] of links) {
        const targets = field === "parent" ? [to] : [...graph[from].blockedBy, to];
        const next = graph.with(from, { ...graph[from], [field]: targets });
        const circular = nodes.some((n) => reached(n, waits(next)).includes(n));
        const { version: expectVersion } = await user.get(ids[from]);
        const update = { [field]: targets.map((n) => ids[n]).join(), expectVersion };
        expect(await codeOf(user.todos.update(ids[from], update))).toBe(circular ? "invalid_input" : "ok");
        if (!circular) graph = next;
      }
      expect(await titles(user.todos.ready())).toEqual(
        nodes.filter((n) => !waits(graph)(n).length).map(String),
      );
      for (const id of ids) await user.todos.cancel(id);
    }),
    { numRuns: 10 },
  );
});

test("a todo moves between an assignee and the pool, which cannot be private", async () => {
  const { ann, bob, cat } = await newTeam();
  const { id } = await ann.todos.add({ title: "Sweep", to: "bob" });
  await ann.todos.assign(id, { pool: true });
  await cat.todos.claim(id);
  expect(await bob.get(id)).toMatchObject({ status: "open", pool: true, claimedBy: named("cat") });
  expect(await codeOf(ann.todos.assign(id, { to: "bob" }))).toBe("already_claimed");
  expect(await codeOf(pooled(ann, "Both", { to: "bob" }))).toBe("invalid_input");
  expect(await codeOf(pooled(ann, "Hidden", { private: true }))).toBe("invalid_input");
  const own = await ann.todos.add({ title: "Own", private: true });
  expect(await codeOf(ann.todos.assign(own.id, { pool: true }))).toBe("wrong_state");
  await ann.todos.assign(own.id, { to: "bob" });
  expect(await bob.get(own.id)).toMatchObject({ visibility: "direct", status: "assigned" });
});

test("only those who may update a todo put one under it, and what is blocked or called off cannot start", async () => {
  const { ann, bob } = await newTeam();
  const { id: parent } = await ann.todos.add({ title: "whole" });
  const { id: own } = await bob.todos.add({ title: "own" });
  expect(await codeOf(pooled(bob, "part", { parent }))).toBe("forbidden");
  expect(await codeOf(bob.todos.update(own, { parent, expectVersion: 1 }))).toBe("forbidden");
  const part = await pooled(ann, "part", { parent });
  await pooled(bob, "detail", { parent: part });
  expect((await ann.inbox()).items).toMatchObject([{ id: parent, blocked: true }]);

  await ann.todos.cancel(parent);
  expect(await titles(bob.todos.ready())).toEqual(["own"]);
  await expect(bob.todos.claim(part)).rejects.toThrow("part of the canceled todo");
  await ann.todos.reopen(parent);
  expect(await titles(bob.todos.ready())).toEqual(["own", "detail"]);
});

test("claim waits for a new todo or a lease's end, and the inbox for a rejection or a memo's time", async () => {
  const { ann, bob, cat, job } = await newTeam();
  const waiting = bob.todos.claim(undefined, { wait: 20, lease: "1s" });
  const offer = await ann.todos.add({ title: "offer", to: "cat" });
  const id = await pooled(ann, "new");
  expect(await waiting).toMatchObject({ id });
  await bob.memos.send({ to: "me", subject: "later", body: "Text", notBefore: "2027-03-01T09:00:01Z" });
  const all = [
    cat.todos.claim(undefined, { wait: 20 }),
    bob.inbox({ wait: 20, arrivals: true }),
    ann.inbox({ wait: 20 }),
  ];
  const none = codeOf(job.todos.claim(undefined, { wait: 1 }));
  await cat.todos.reject(offer.id);
  expect(await Promise.all(all)).toMatchObject([
    { id },
    { items: [{ title: "later" }] },
    { items: [{ why: "rejected" }] },
  ]);
  expect(await ann.get(id)).toMatchObject({ claimedBy: named("cat") });
  expect(await codeOf(bob.todos.claim(id, { wait: 1 }))).toBe("invalid_input");
  expect(await none).toBe("not_found");
});
