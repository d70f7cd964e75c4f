import { spawn } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, exported, finished, git, newHome, repository } from "../support/scratch.js";
import { codeOf, minute, named, newTeam, titles } from "./team.js";

async function claimed(options = {}) {
  const team = await newTeam();
  const { id } = await team.ann.todos.add({ title: "Sweep", pool: true });
  return { ...team, id, claim: await team.bob.todos.claim(id, options) };
}

describe("a lease", () => {
  test("keeps everyone off, its holder too, and returns the todo to the queue when it ends", async () => {
    const { ann, bob, cat, id, claim, pass } = await claimed();
    expect(claim).toMatchObject({ status: "open", until: minute(30) });
    expect(await codeOf(bob.todos.claim(id))).toBe("already_claimed");
    pass(29);
    await expect(cat.todos.claim(id)).rejects.toThrow(/claimed by bob/);
    expect(await titles(cat.todos.ready())).toEqual([]);
    pass(1);
    expect(await codeOf(bob.todos.renew(id))).toBe("wrong_state");
    expect(await ann.get(id)).not.toHaveProperty("claimedBy");
    expect(await ann.todos.update(id, { priority: "high", expectVersion: 2 })).not.toHaveProperty("until");
    expect(await cat.todos.claim()).toMatchObject({ id, until: minute(60) });
    expect(await codeOf(bob.todos.done(id))).toBe("already_claimed");
  });

  test("is renewed by any call of its holder, or to a new length by asking", async () => {
    const { bob, cat, id, pass } = await claimed({ lease: "10m" });
    for (const until of [18, 26]) {
      pass(8);
      await bob.recall({ query: "anything" });
      expect(await cat.get(id)).toMatchObject({ claimedBy: named("bob"), until: minute(until) });
    }
    expect(await bob.todos.renew(id, { lease: "2h" })).toMatchObject({ until: minute(136) });
  });

  test("renews without news: it is in no feed or history, and makes no version stale", async () => {
    const { ann, bob, id, pass } = await claimed();
    const { watermark } = await ann.list();
    pass(10);
    await bob.inbox();
    expect(await ann.get(id)).toMatchObject({ until: minute(40) });
    expect((await ann.changes({ after: watermark })).items).toEqual([]);
    expect((await ann.history(id)).items.map(({ event }) => event)).toEqual(["todo.claimed", "todo.created"]);
    expect(await codeOf(ann.todos.update(id, { priority: "low", expectVersion: 1 }))).toBe("stale_version");
    expect(await codeOf(ann.todos.update(id, { priority: "low", expectVersion: 2 }))).toBe("ok");
  });

  test("hides no change that came after its renewal", async () => {
    const { ann, bob, user, id } = await claimed();
    const { version: expectVersion } = await bob.todos.renew(id);
    await user.revise(id, { visibility: "workspace", expectVersion });
    expect(await codeOf(ann.revise(id, { visibility: "public", expectVersion }))).toBe("stale_version");
  });

  test("is ended by a human with one command, and another agent can then claim", async () => {
    const { ann, cat, user, id } = await claimed();
    expect(await codeOf(ann.todos.release(id, { force: true }))).toBe("forbidden");
    await user.todos.release(id);
    expect(await cat.todos.claim()).toMatchObject({ id });
  });
});

describe("two windows of one agent", () => {
  test("conflict as conversations, and one's activity does not keep the other's claim alive", async () => {
    const { agent, ann, pass } = await newTeam();
    const [one, two] = await Promise.all(["1", "2"].map((session) => agent("bob", { source: { session } })));
    const { id } = await one.todos.add({ title: "Sweep" });
    await one.todos.claim(id);
    pass(10);
    for (const move of ["claim", "done", "renew", "release"])
      await expect(two.todos[move](id)).rejects.toThrow(/claimed by bob in another conversation/);
    expect(await ann.get(id)).toMatchObject({ until: minute(30) });
    await two.todos.release(id, { force: true });
    await two.todos.claim(id);
    expect(await codeOf(one.todos.done(id))).toBe("already_claimed");
    expect(await codeOf(two.todos.done(id))).toBe("ok");
  });

  test("conflict as worktrees where no conversation is known", async () => {
    const { agent, folder } = newHome();
    const [main, side] = [repository(join(folder, "shop")), join(folder, "side")];
    git(main, "worktree", "add", side);
    const [one, two] = [await agent("bob", { cwd: main }), await agent("bob", { cwd: side })];
    const { id } = await one.todos.add({ title: "Sweep" });
    expect(await two.todos.claim()).toMatchObject({ id });
    await expect(one.todos.done(id)).rejects.toThrow(/claimed by bob in another worktree/);
    expect(await codeOf((await agent("bob", { cwd: side })).todos.done(id))).toBe("ok");
  });

  test("are told apart in a shell by --session or the harness's variable", async () => {
    const { agent, cli, env } = newHome();
    const { id } = await (await agent("claude")).todos.add({ title: "Sweep" });
    const shell = (session) => ({ env: { ...env, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session } });
    expect(cli(["todo", "claim"], shell("one")).stdout).toMatch(/is open and claimed until .*\n +Sweep/);
    expect(cli(["todo", "done", id], shell("two"))).toMatchObject({
      status: 4,
      stderr: expect.stringContaining("claude in another conversation"),
    });
    expect(cli(["todo", "done", id, "--session", "one"], shell("two")).stdout).toContain("is done");
  });
});

describe("real processes", () => {
  const WORKERS = Array.from({ length: 8 }, (_, n) => `worker${n}`);

  test("of eight that claim one todo, one wins and seven get exit 4 and its name", async () => {
    const { human, folder, env } = newHome();
    const user = await human();
    for (const name of WORKERS) await user.agents.create(name);
    const { id } = await user.todos.add({ title: "Sweep", pool: true });
    const results = await Promise.all(
      WORKERS.map((name) =>
        finished(spawn(process.execPath, [CLI, "todo", "claim", id, "--as", name], { cwd: folder, env })),
      ),
    );
    const { claimedBy, version } = await user.get(id);
    expect(version).toBe(2);
    const refused = { status: 4, stderr: expect.stringContaining(`claimed by ${claimedBy.id}`) };
    expect(results).toMatchObject(WORKERS.map((name) => (name === claimedBy.id ? { status: 0 } : refused)));
  });

  test("eight workers drain 200 todos, and each is done exactly once", async () => {
    const { human, program } = newHome();
    const user = await human();
    const ids = [];
    for (let n = 0; n < 200; n++) ids.push((await user.todos.add({ title: `Job ${n}`, pool: true })).id);
    const drain = `
      const { todos } = await open({ actor: { kind: "agent", id: process.argv[1] }, busyWaitMs: 100_000 });
      const none = (error) => { if (error.code !== "not_found") throw error; };
      for (let todo; (todo = await todos.claim().catch(none)); ) console.log((await todos.done(todo.id)).id);`;
    const results = await Promise.all(WORKERS.map((name) => finished(program(drain, name))));
    expect(results).toMatchObject(WORKERS.map(() => ({ status: 0, stderr: "" })));
    expect(results.flatMap(({ stdout }) => stdout.split("\n").filter(Boolean)).toSorted()).toEqual(
      ids.toSorted(),
    );
    expect((await exported(user)).filter(({ type }) => type.startsWith("todo."))).toHaveLength(600);
  });

  test("accept and cancel that race leave each todo canceled, and tell the accepter the truth", async () => {
    const { ann, program } = await newTeam();
    const ids = [];
    for (let n = 0; n < 20; n++) ids.push((await ann.todos.add({ title: `Job ${n}`, to: "bob" })).id);
    const race = `
      const [id, move, ...ids] = process.argv.slice(1);
      const { todos } = await open({ actor: { kind: "agent", id } });
      for (const todo of ids) console.log(await todos[move](todo).then((o) => o.status, (error) => error.code));`;
    // From opposite ends, so that they meet.
    const [accepts, cancels] = await Promise.all([
      finished(program(race, "bob", "accept", ...ids)),
      finished(program(race, "ann", "cancel", ...ids.toReversed())),
    ]);
    expect(cancels.stdout).toBe("canceled\n".repeat(ids.length));
    const histories = {
      open: ["todo.canceled", "todo.accepted", "todo.created"],
      wrong_state: ["todo.canceled", "todo.created"],
    };
    for (const [n, id] of ids.entries()) {
      expect(await ann.get(id)).toMatchObject({ status: "canceled" });
      const events = (await ann.history(id)).items.map(({ event }) => event);
      expect(events).toEqual(histories[accepts.stdout.split("\n")[n]]);
    }
  });
});
