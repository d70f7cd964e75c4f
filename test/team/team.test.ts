import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, test } from "vitest";
import { hasPostgres, lastingDatabase } from "../support/postgres.js";
import { exported, git, repository, scratch, texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";

const fails = (call, code) => expect(call).rejects.toMatchObject({ code });

let database;
afterAll(() => database?.drop());

/** Each teammate has a checkout of their own. */
function checkout() {
  const cwd = repository(join(scratch(), "shop"));
  git(cwd, "remote", "add", "origin", "git@example.com:acme/shop.git");
  return { cwd };
}

describe.each(hasPostgres ? ["SQLite", "PostgreSQL"] : ["SQLite"])("on %s", (store) => {
  async function newTeam() {
    const databaseUrl = store === "SQLite" ? undefined : (database ??= await lastingDatabase()).url;
    const team = await newServer({ databaseUrl });
    await team.tokenOf("ann");
    await team.tokenOf("bob");
    return team;
  }

  test("two teammates' claude agents are two actors, who share a project and nothing personal", async () => {
    const team = await newTeam();
    const [hers, his] = [
      await team.agent("ann", "claude", checkout()),
      await team.agent("bob", "claude", checkout()),
    ];
    const shared = await his.remember({ text: "The ledger closes on Fridays", idempotencyKey: "same" });
    await hers.remember({ text: "The ledger is slow", idempotencyKey: "same" });
    await his.remember({ text: "Bob's ledger hunch", private: true });
    await his.remember({ text: "Bob likes the ledger in green", global: true });
    await his.profile.set("role", "accountant");
    expect((await hers.get(shared.id)).author).toEqual({ kind: "agent", id: "claude@bob" });
    expect((await texts(hers, "ledger")).toSorted()).toEqual([
      "The ledger closes on Fridays",
      "The ledger is slow",
    ]);
    expect(await texts(hers, "ledger", { agent: "claude" })).toEqual(["The ledger is slow"]);
    expect(await texts(hers, "ledger", { agent: "claude@bob" })).toEqual(["The ledger closes on Fridays"]);
    expect((await hers.profile.show()).items).toEqual([]);

    const todo = await hers.todos.add({ title: "Check the ledger", to: "claude@bob", visibility: "direct" });
    await fails(hers.todos.accept(todo.id), "forbidden");
    expect((await his.todos.accept(todo.id)).status).toBe("open");
    await hers.memos.send({ to: "bob", subject: "Lunch", body: "At noon?" });
    expect((await (await team.human("bob")).inbox()).items).toMatchObject([{ title: "Lunch" }]);
    await fails(hers.memos.send({ to: "eve", subject: "x", body: "x" }), "not_found");
    await hers.agents.update("claude", { aliases: ["cc"] });
    await his.agents.update("claude", { aliases: ["cc"] });
    expect((await hers.agents.show("cc")).id).toBe("claude@ann");
    await fails(hers.agents.archive("claude@bob"), "forbidden");
  });

  test("an admin reads nobody's private or personal records, by any way", async () => {
    const team = await newTeam();
    const [ann, bob] = [await team.human("ann", checkout()), await team.agent("bob", "claude", checkout())];
    const hidden = [
      await bob.remember({ text: "Quince is the ledger codeword", private: true }),
      await bob.remember({ text: "Quince again for the ledger", global: true }),
      await bob.todos.add({ title: "Buy quince", visibility: "private" }),
      await bob.memos.send({ to: "human", subject: "Quince", body: "Ledger quince" }),
    ];
    await bob.profile.set("fruit", "quince");
    const aside = await team.agent("bob", "claude", { cwd: repository(join(scratch(), "quince-hunt")) });
    await aside.remember({ text: "Apply on Monday", private: true });
    const open = await bob.remember({ text: "ledger" });
    await bob.link([open.id, hidden[0].id]);
    const seen = [
      await ann.recall({ query: "ledger codeword", allProjects: true }),
      await ann.brief({ query: "ledger" }),
      await ann.check({ text: "is the ledger codeword" }),
      await ann.list({ all: true, allProjects: true }),
      await ann.changes({ allProjects: true }),
      await ann.scan(),
      await ann.render(),
      await ann.links(open.id),
      await ann.history(open.id),
      await ann.agents.show("claude@bob"),
      await exported(ann),
      await ann.revise(open.id, { project: "quincy-hunt", expectVersion: 1 }).catch((error) => error.message),
      await ann.rebuild(),
      await ann.purge(open.id),
    ];
    const all = JSON.stringify(seen);
    expect(all).toContain(open.id);
    expect(all).toContain("example.com/acme/shop");
    expect(all).toContain("No project is named");
    expect(all).not.toMatch(/quince/i);
    for (const { id } of hidden) {
      expect(all).not.toContain(id.slice(-10));
      await fails(ann.get(id), "not_found");
      await fails(ann.purge(id), "not_found");
    }
    expect(await texts(await team.human("bob", checkout()), "quince")).toHaveLength(4);
  });

  test("a member steps in for their own agents alone, and an admin for anyone's", async () => {
    const team = await newTeam();
    const [ann, bob, eve] = [await team.human("ann"), await team.human("bob"), await team.human("eve")];
    const worker = await team.agent("bob", "claude");
    const { id } = await eve.todos.add({ title: "Shared", pool: true, visibility: "workspace" });
    for (const human of [bob, ann]) {
      await worker.todos.claim(id);
      await fails(eve.todos.release(id), "forbidden");
      expect(await human.todos.release(id)).toMatchObject({ id, status: "open" });
    }
    const memory = await worker.remember({ text: "Everyone's", visibility: "workspace" });
    await fails(eve.purge(memory.id), "forbidden");
    await fails(ann.revise(memory.id, { private: true, expectVersion: 1 }), "forbidden");
    await fails(bob.rebuild(), "forbidden");
  });

  test("no id, key, cursor, count or error crosses workspaces", async () => {
    const team = await newTeam();
    const other = team.another();
    const [here, there] = [await team.agent("ann", "claude"), await other.agent("ann", "claude")];
    const entry = { key: "fruit", visibility: "workspace", idempotencyKey: "k" };
    const { id } = await here.remember({ text: "Apples are ripe", ...entry });
    await here.rememberMany([{ text: "a" }, { text: "b" }]);
    expect(await there.remember({ text: "Pears are ripe", ...entry })).toMatchObject({
      superseded: [],
      similar: [],
    });
    await fails(there.get(id), "not_found");
    await fails(here.changes({ after: (await there.list()).watermark }), "invalid_input");
    expect((await there.agents.show("claude")).memories).toBe(1);
    await fails(there.memos.send({ to: "bob", subject: "x", body: "x" }), "not_found");

    const token = await team.tokenOf("ann");
    const [real, none] = [await other.post(token, "whoami"), await team.another().post(token, "whoami")];
    expect([real.status, real.error]).toEqual([401, none.error]);
  });

  test("an invitation works once, and never again for a member who has been in", async () => {
    const { post, tokenOf, newToken } = await newTeam();
    const [ann, bob] = [await tokenOf("ann"), await tokenOf("bob")];
    const add = (token, input) => post(token, "member.add", { input });
    expect((await add(bob, { name: "eve" })).status).toBe(403);
    const lost = (await add(ann, { name: "Eve" })).result.invitation;
    const { invitation } = (await add(ann, { name: "eve" })).result;
    expect((await post(lost, "token.create")).status).toBe(401);
    expect((await post(invitation, "list")).status).toBe(403);
    const traded = await Promise.all([post(invitation, "token.create"), post(invitation, "token.create")]);
    expect(traded.map(({ status }) => status).toSorted()).toEqual([200, 401]);
    const { token } = traded.find(({ result }) => result).result;
    expect((await post(token, "whoami")).result).toMatchObject({
      actor: { kind: "human", id: "user@eve" },
      scope: "write",
    });

    expect((await post(token, "token.list")).result.items).toMatchObject([{ scope: "write" }]);
    for (const input of [{ name: "eve" }, { name: "eve", login: "ann@example.com" }])
      expect((await add(ann, input)).error.code).toBe("already_exists");
    await post(ann, "member.remove", { input: { name: "eve" } });
    expect((await post(token, "whoami")).status).toBe(401);
    expect((await post(ann, "memo.send", { input: { to: "eve", subject: "x", body: "x" } })).status).toBe(
      409,
    );
    expect((await add(ann, { name: "eve" })).error.code).toBe("already_exists");
    expect((await post(ann, "member.remove", { input: { name: "ann" } })).status).toBe(403);
    expect((await post(bob, "member.list")).result.items).toEqual([
      { name: "ann", role: "admin" },
      { name: "bob", role: "member" },
    ]);
    await fails(newToken(undefined), "invalid_input");
    expect((await newToken("eve")).isNewMember).toBe(false);
    expect((await post(ann, "memo.send", { input: { to: "eve", subject: "x", body: "x" } })).status).toBe(
      200,
    );
  });

  test("tokens are scoped, expire, and end with the one that they came from", async () => {
    const { post, tokenOf, openWith } = await newTeam();
    const [ann, bob] = [await tokenOf("ann"), await tokenOf("bob")];
    const create = async (token, input) => (await post(token, "token.create", { input })).result;
    const write = async (token) => (await post(token, "remember", { input: { text: "x" } })).status;
    const [brief, reading, agent] = [
      await create(bob, { expires: "3s" }),
      await create(bob, { scope: "read" }),
      await create(ann, { agent: "ci" }),
    ];
    expect([await write(brief.token), await write(reading.token), await write(agent.token)]).toEqual([
      200, 403, 200,
    ]);
    expect(await create(reading.token, { scope: "write" })).toBeUndefined();
    expect(await create(bob, { scope: "admin" })).toBeUndefined();
    expect(await create((await create(bob, { expires: "1h" })).token, { expires: "2h" })).toBeUndefined();
    expect(await create(agent.token, {})).toBeUndefined();
    expect((await post(agent.token, "member.add", { input: { name: "eve" } })).status).toBe(403);
    await fails(openWith(agent.token, { actor: { kind: "agent", id: "claude" } }), "forbidden");
    expect((await post(agent.token, "remember", { input: { text: "x" }, actor: "user@ann" })).status).toBe(
      400,
    );

    const child = (await post(reading.token, "token.exchange", { input: { agent: "claude", create: true } }))
      .result;
    expect(await write(child.token)).toBe(403);
    expect((await post(bob, "token.revoke", { input: { id: agent.id } })).status).toBe(404);
    const listed = JSON.stringify((await post(ann, "token.list")).result);
    expect([listed.includes(reading.id), listed.includes("rook_")]).toEqual([true, false]);
    await post(ann, "token.revoke", { input: { id: reading.id } });
    for (const { token } of [reading, child]) expect((await post(token, "whoami")).status).toBe(401);
    await sleep(Date.parse(brief.expires) - Date.now() + 5);
    expect((await post(brief.token, "whoami")).error.message).toContain("expired");

    await post(ann, "member.set", { input: { name: "bob", role: "read-only" } });
    expect([await write(bob), (await post(bob, "list")).status]).toEqual([403, 200]);
  });
});
