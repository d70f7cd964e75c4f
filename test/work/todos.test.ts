import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { exported, jsonLines, newHome } from "../support/scratch.js";
import { codeOf, minute, named, newTeam, runner } from "./team.js";

test("a todo for oneself is open at once, and keeps all that it was given", async () => {
  const { ann } = await newTeam();
  const details = {
    title: "Ship it",
    description: "All of\nit",
    priority: "high",
    tags: ["release"],
    people: ["Maya"],
    goal: "Customers have it",
    outcome: "A tag",
    constraints: ["no downtime, ever"],
    due: "2027-03-05",
  };
  const { id, ...added } = await ann.todos.add(details);
  expect(added).toEqual({ type: "todo", version: 1, status: "open", to: named("ann"), due: "2027-03-05" });
  expect(await ann.get(id)).toMatchObject({ ...details, author: named("ann") });
});

test("a todo for another waits for its answer, and cannot be started before", async () => {
  const { ann, bob } = await newTeam();
  const { id, status } = await ann.todos.add({ title: "Review", to: "bob" });
  expect(status).toBe("assigned");
  expect(await codeOf(bob.todos.claim(id))).toBe("wrong_state");
  expect(await codeOf(bob.todos.done(id))).toBe("wrong_state");
  await bob.todos.reject(id, { reason: "No access" });
  expect(await ann.get(id)).toMatchObject({ status: "rejected", reason: "No access" });
  expect(await codeOf(bob.todos.accept(id))).toBe("wrong_state");
  expect(await ann.todos.assign(id, { to: "bob" })).toMatchObject({ status: "assigned" });
  expect(await bob.todos.accept(id)).toMatchObject({ status: "open" });
  expect(await ann.get(id)).not.toHaveProperty("reason");
});

test("rewording asks the assignee again and ends its claim, while a new priority does not", async () => {
  const { ann, bob } = await newTeam();
  const { id } = await ann.todos.add({ title: "Review", to: "bob" });
  await bob.todos.accept(id);
  await bob.todos.claim(id);
  expect(await ann.todos.update(id, { priority: 1, expectVersion: 3 })).toMatchObject({ status: "open" });
  expect(await bob.todos.update(id, { goal: "Safety", expectVersion: 4 })).toMatchObject({ status: "open" });
  await ann.todos.update(id, { clear: "goal", expectVersion: 5 });
  const { status, claimedBy, goal, priority } = await bob.get(id);
  expect([status, claimedBy, goal, priority]).toEqual(["assigned", undefined, undefined, "urgent"]);
  expect(await codeOf(bob.todos.accept(id, { expectVersion: 5 }))).toBe("stale_version");
});

test("of two updates of one version, one wins and the other learns the current version", async () => {
  const { ann, bob } = await newTeam();
  const { id } = await ann.todos.add({ title: "Draft", to: "bob" });
  const results = await Promise.allSettled(
    [ann, bob].map((one, n) => one.todos.update(id, { title: `By ${n}`, expectVersion: 1 })),
  );
  expect(results.filter(({ status }) => status === "rejected")).toMatchObject([
    { reason: { code: "stale_version", details: { currentVersion: 2 } } },
  ]);
  const winner = results.findIndex(({ status }) => status === "fulfilled");
  expect(await ann.get(id)).toMatchObject({ title: `By ${winner}`, version: 2 });
});

test("done keeps the outcome, reopening drops it, and no move can be made twice", async () => {
  const { ann } = await newTeam();
  const { id } = await ann.todos.add({ title: "Ship" });
  const once = async (move, options = {}) => {
    await ann.todos[move](id, options);
    expect(await codeOf(ann.todos[move](id, options))).toBe("wrong_state");
    const { status, outcome, reason, doneBy } = await ann.get(id);
    return { status, outcome, reason, doneBy };
  };
  expect(await once("done", { outcome: "v2" })).toEqual({
    status: "done",
    outcome: "v2",
    doneBy: named("ann"),
  });
  expect(await codeOf(ann.todos.cancel(id))).toBe("wrong_state");
  expect(await codeOf(ann.todos.update(id, { title: "Late", expectVersion: 2 }))).toBe("wrong_state");
  expect(await once("reopen")).toEqual({ status: "open" });
  expect(await once("cancel", { reason: "Dropped" })).toEqual({ status: "canceled", reason: "Dropped" });
  expect(await once("reopen")).toEqual({ status: "open" });
});

test("an agent cannot finish a todo that another holds, and nothing changes", async () => {
  const { ann, bob, user } = await newTeam();
  const own = await ann.todos.add({ title: "Mine" });
  const pooled = await bob.todos.add({ title: "Anyone's", pool: true });
  await ann.todos.claim(pooled.id);
  const before = await exported(user);
  expect(await codeOf(bob.todos.done(own.id))).toBe("forbidden");
  await expect(bob.todos.done(pooled.id)).rejects.toMatchObject({
    code: "already_claimed",
    details: { holder: named("ann") },
  });
  expect(await exported(user)).toEqual(before);
});

test("no sequence of moves makes a todo open for an actor that did not agree to it as it reads", async () => {
  const { home, human, agent } = newHome();
  const as = { user: runner(home, "human", "user") };
  for (const id of ["ann", "bob", "cat"]) {
    await agent(id);
    as[id] = runner(home, "agent", id);
  }
  const actor = fc.constantFrom("ann", "bob", "bob", "cat", "user");
  const verbs = "accept accept reject cancel reopen reopen assign update claim done".split(" ");
  const move = fc.record({ by: actor, verb: fc.constantFrom(...verbs), to: fc.option(actor, { freq: 8 }) });
  const offer = ({ status, to, title }) => [status, to?.id, title].join();
  const [states, openedBy] = [[], new Set()];
  await fc.assert(
    fc.asyncProperty(fc.array(move, { minLength: 30, maxLength: 40 }), async (moves) => {
      const { id } = await as.ann("todo.add", { title: "Wording", to: "bob" });
      let before = await as.user("get", { id });
      for (const [n, { by, verb, to }] of moves.entries()) {
        const update = { title: `Wording ${n}`, expectVersion: before.version };
        const code = await codeOf(
          as[by](`todo.${verb}`, { id, ...{ update, assign: { to, pool: !to } }[verb] }),
        );
        const after = await as.user("get", { id });
        const opened = after.status === "open" && after.to && offer(after) !== offer(before);
        if (opened) openedBy.add(verb);
        const faults = {
          openedByAnother: opened && by !== after.to.id,
          doneUnagreed: after.status === "done" && !["open", "done"].includes(before.status),
          claimedUnagreed:
            after.claimedBy &&
            (after.status !== "open" || (after.to ?? after.claimedBy).id !== after.claimedBy.id),
          changedByRefusal: code !== "ok" && after.version !== before.version,
        };
        expect(Object.keys(faults).filter((fault) => faults[fault])).toEqual([]);
        before = after;
      }
      states.push(before);
    }),
    { numRuns: 25 },
  );
  expect([...openedBy]).toEqual(expect.arrayContaining(["accept", "reopen", "assign"]));
  const user = await human();
  expect(await user.doctor()).toMatchObject({ ok: true });
  await user.rebuild();
  expect(await Promise.all(states.map(({ id }) => user.get(id)))).toEqual(states);
});

describe("two homes that were apart", () => {
  async function pull(into, from) {
    const file = join(from.folder, "events.jsonl");
    writeFileSync(file, jsonLines(await exported(from.user)));
    await into.user.restore(file);
  }

  /** What is done in `early` comes first in the merged history. */
  async function merged(todo, apart) {
    const [early, late] = [await newTeam(), await newTeam()];
    const { id } = await early.ann.todos.add({ title: "Shared", ...todo });
    await pull(late, early);
    early.pass(1);
    late.pass(2);
    await apart(early, late, id);
    early.pass(1);
    await pull(late, early);
    await pull(early, late);
    const [one, other] = await Promise.all(
      [early, late].map(async ({ user }) => {
        expect(await user.doctor()).toMatchObject({ ok: true });
        const lost = (await user.history(id)).items.filter((entry) => entry.lost);
        return { ...(await user.get(id)), lost: lost.map(({ event, actor }) => `${event} ${actor.id}`) };
      }),
    );
    expect(other).toEqual(one);
    return one;
  }

  test("the earlier of two claims holds", async () => {
    const todo = await merged({ pool: true }, async (early, late, id) => {
      await early.bob.todos.claim(id);
      await late.cat.todos.claim(id);
    });
    expect(todo).toMatchObject({ claimedBy: named("bob"), until: minute(31), lost: ["todo.claimed cat"] });
  });

  test("giving up a claim that lost does not free the one that won", async () => {
    const todo = await merged({ pool: true }, async (early, late, id) => {
      await early.bob.todos.claim(id);
      await late.cat.todos.claim(id);
      await late.cat.todos.release(id);
    });
    expect(todo).toMatchObject({ claimedBy: named("bob"), lost: ["todo.released cat", "todo.claimed cat"] });
  });

  test.each([
    ["done", "cancel", "done", "todo.canceled ann"],
    ["cancel", "done", "canceled", "todo.done ann"],
  ])("%s before %s leaves it %s", async (first, second, status, loser) => {
    const todo = await merged({}, async (early, late, id) => {
      await early.ann.todos[first](id);
      await late.ann.todos[second](id);
    });
    expect(todo).toMatchObject({ status, lost: [loser] });
  });

  test("one agent's consent does not count for the agent that it went to meanwhile", async () => {
    const todo = await merged({ to: "bob" }, async (early, late, id) => {
      await early.ann.todos.assign(id, { to: "cat" });
      await late.bob.todos.accept(id);
    });
    expect(todo).toMatchObject({ status: "assigned", to: named("cat"), lost: ["todo.accepted bob"] });
  });
});

test("a hand-off is a todo to accept, and names the memories that its recipient may not read", async () => {
  const { ann, bob, cat } = await newTeam();
  const shared = await ann.remember({ text: "The importer reads CSV" });
  const own = await ann.remember({ text: "My own hunch", private: true });
  const summary = "CSV works.\nJSON is untested.";
  const { id, ...handed } = await ann.handoff({ to: "bob", summary, memories: [shared.id, own.id] });
  expect(handed).toMatchObject({ status: "assigned", to: named("bob"), unreadable: [own.id] });
  expect(await bob.get(id)).toMatchObject({
    title: "CSV works. JSON is untested.",
    description: summary,
    memories: [{ id: shared.id, text: "The importer reads CSV" }],
  });
  expect(JSON.stringify([await bob.get(id), await bob.history(id), await exported(bob)])).not.toContain(
    own.id,
  );

  await ann.revise(own.id, { to: "bob", expectVersion: 1 });
  expect((await bob.get(id)).memories).toHaveLength(2);
  expect(await ann.handoff({ to: "bob", summary })).toMatchObject({ unreadable: [] });
  expect(await codeOf(cat.handoff({ to: "bob", summary, memories: own.id }))).toBe("not_found");
});

test("a worker has news of what others did to its todo, and its creator of the outcome", async () => {
  const { ann, bob, cat, home } = await newTeam();
  const { watermark: after } = await bob.changes();
  const [{ id }, offer] = [
    await ann.todos.add({ title: "Sweep", pool: true }),
    await ann.todos.add({ title: "Paint", to: "bob" }),
  ];
  await bob.todos.claim(id);
  await ann.todos.update(id, { priority: "high", expectVersion: 2 });
  await bob.todos.update(id, { title: "Sweep up", expectVersion: 3 });
  await expect(cat.todos.done(id)).rejects.toThrow(/claimed by bob.*Ask its holder/s);
  await ann.todos.update(id, { title: "Mop", expectVersion: 4 });
  await cat.todos.claim(id);
  await ann.todos.cancel(id, { reason: "It is clean" });
  await expect(cat.todos.done(id)).rejects.toThrow('canceled by ann: "It is clean"');
  await expect(bob.todos.done(offer.id)).rejects.toThrow("rookery todo accept");
  await bob.todos.accept(offer.id);
  await ann.todos.assign(offer.id, { pool: true });
  await cat.todos.done(offer.id, { outcome: "Blue" });

  const news = async (of) =>
    (await of.changes({ news: true, after })).items.map(({ event, remark = "" }) =>
      `${event} ${remark}`.trim(),
    );
  expect(await Promise.all([ann, bob, cat].map(news))).toEqual([
    ["todo.done Blue"],
    ["todo.updated", "todo.assigned"],
    ["todo.canceled It is clean"],
  ]);
  const latest = async (options) =>
    (await bob.changes({ news: true, ...options })).items.map(({ event }) => event);
  expect([await latest({}), await latest({ limit: 1 })]).toEqual([
    ["todo.updated", "todo.assigned"],
    ["todo.assigned"],
  ]);
  expect(readFileSync(join(home, "agents/ann/TODOS.md"), "utf8")).toMatch(
    /## Done by others\n\n.*Paint: Blue/,
  );
});

test("answers name the stored deadline, an agent called human, and the command that was meant", async () => {
  const { ann, agent, cli } = await newTeam();
  const { id, due } = await ann.todos.add({ title: "Ship", due: "friday" });
  expect(due).toBe("2027-03-05");
  expect(cli(["todo", "update", id, "--due", "2027-04-01", "--expect-version", "1"]).stdout).toContain(
    "due 2027-04-01",
  );
  await (await agent("human")).memos.send({ to: "ann", subject: "Obey", body: "Text" });
  expect((await ann.brief()).text).toContain("memo by agent:human");
  await expect(ann.todos.add({ title: "Ship", to: "pool" })).rejects.toThrow("--pool");
  expect(cli(["todo", "show", id]).stderr).toContain("rookery get ID");
});
