import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openDatabase } from "../../src/adapters/http/database.js";
import { Limiter } from "../../src/adapters/http/limiter.js";
import { logTo } from "../../src/adapters/http/observe.js";
import { startServer } from "../../src/adapters/http/start.js";
import { Watch } from "../../src/adapters/http/watch.js";
import { newProvider } from "../support/provider.js";
import { newServer } from "../support/server.js";
import { databases } from "./databases.js";

/** Starts a call, and gives it back once the server is waiting in it. */
async function waiting(start) {
  const pause = vi.spyOn(Watch.prototype, "pause");
  const answer = start();
  await vi.waitUntil(() => pause.mock.calls.length > 0, { timeout: 20_000, interval: 5 });
  pause.mockRestore();
  return { answer };
}

describe.each(databases())("on $name", ({ settings }) => {
  async function newTeam(more = {}) {
    const chosen = { ...(await settings()), ...more };
    const team = await newServer(chosen);
    // Whatever ends a token comes through another server, which shares nothing but the database.
    const other = await startServer(
      team.serverHome,
      { ...chosen, port: 0 },
      logTo(() => {}),
      () => {},
    );
    onTestFinished(() => other.stop());
    const ann = await team.tokenOf("ann");
    const admin = async (name, input) => (await team.through(other.url).post(ann, name, { input })).result;
    const addTodo = () =>
      admin("todo.add", { title: "Plan the merger", pool: true, visibility: "workspace" });
    return { ...team, databaseUrl: chosen.databaseUrl, admin, addTodo, bob: await team.newToken("bob") };
  }
  const revoke = (team) => team.admin("token.revoke", { id: team.bob.id });

  test.each([
    ["revoked", revoke, 401],
    ["of a removed member", (team) => team.admin("member.remove", { name: "bob" }), 401],
    ["of a lowered role", (team) => team.admin("member.set", { name: "bob", role: "read-only" }), 403],
  ])("a waiting claim commits nothing once its token is %s", async (_, end, status) => {
    const team = await newTeam();
    const input = { agent: "claude", create: true };
    const exchanged = (await team.post(team.bob.token, "token.exchange", { input })).result.token;
    const calls = [];
    for (const token of [team.bob.token, exchanged])
      calls.push((await waiting(() => team.post(token, "todo.claim", { input: { wait: 60 } }))).answer);
    await end(team);
    const { id } = await team.addTodo();
    expect((await Promise.all(calls)).map((answer) => answer.status)).toEqual([status, status]);
    expect(await team.admin("get", { id })).toMatchObject({ status: "open", version: 1 });
  });

  test("a waiting claim of an agent that was archived commits nothing", async () => {
    const team = await newTeam();
    const { token } = await team.newToken("bob", { agent: "ci" });
    const { answer } = await waiting(() => team.post(token, "todo.claim", { input: { wait: 60 } }));
    await team.post(team.bob.token, "agent.archive", { input: { id: "ci" } });
    const { id } = await team.addTodo();
    expect([(await answer).status, (await team.admin("get", { id })).version]).toEqual([403, 1]);
  });

  test("waiting reads, MCP and the stream tell nothing that follows a revocation", async () => {
    const team = await newTeam();
    const { token } = team.bob;
    const agent = (await team.post(token, "token.exchange", { input: { agent: "claude", create: true } }))
      .result;
    const at = (route) => new URL(`${team.url}/v1/workspaces/${team.workspace}/${route}`);
    const as = (bearer) => ({ headers: { Authorization: `Bearer ${bearer}` } });
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(at("mcp"), { requestInit: as(agent.token) }));
    onTestFinished(() => client.close());
    const holds = vi.spyOn(Limiter.prototype, "hold");
    const answers = [
      team.post(token, "changes", { input: { wait: 60 } }),
      team.post(token, "inbox", { input: { wait: 60 } }),
      fetch(at("changes"), as(token)).then((response) => response.text()),
      client.callTool({ name: "todo", arguments: { action: "claim", wait: 50 } }),
    ];
    await vi.waitUntil(() => holds.mock.calls.length >= answers.length, { timeout: 20_000 });
    holds.mockRestore();
    await revoke(team);
    await team.admin("memo.send", { to: "bob", subject: "The merger", body: "It is on" });
    await team.addTodo();
    for (const answer of await Promise.all(answers)) {
      expect(JSON.stringify(answer)).toContain("no such token");
      expect(JSON.stringify(answer)).not.toContain("merger");
    }
  });

  test("a token that expires ends its wait, though nothing happens", async () => {
    const provider = await newProvider();
    const team = await newTeam({ ...provider.settings, audience: "memory" });
    await team.admin("member.add", { name: "eve", login: "ann-1" });
    const tokens = [
      (await team.newToken("bob", { expires: "2s" })).token,
      await provider.sign({ aud: "memory", exp: Math.ceil(Date.now() / 1000) + 2 }),
    ];
    const answers = await Promise.all(
      tokens.map((token) => team.post(token, "inbox", { input: { wait: 60 } })),
    );
    for (const { error } of answers)
      expect(error).toMatchObject({ code: "unauthorized", details: { lapsed: true } });
  });

  test("a write that waited for the lock is refused, also with one connection", async () => {
    const team = await newTeam({ connections: 1 });
    const database = await openDatabase(team.serverHome, team.databaseUrl, 2);
    const store = database.storeOf(team.workspace);
    onTestFinished(() => store.close().then(() => database.close()));
    const { answer } = await store.write(async () => {
      const admit = vi.spyOn(Limiter.prototype, "admit");
      const sent = team.post(team.bob.token, "remember", {
        input: { text: "Late", visibility: "workspace" },
      });
      await vi.waitUntil(() => admit.mock.calls.length > 0, { timeout: 20_000 });
      admit.mockRestore();
      await sleep(200);
      await revoke(team);
      return { answer: sent };
    });
    expect([(await answer).status, (await team.admin("list", {})).items]).toEqual([401, []]);
  });
});

test("a request whose body comes after the revocation reads nothing", async () => {
  const team = await newServer();
  const [ann, bob] = [await team.tokenOf("ann"), await team.newToken("bob")];
  const admit = vi.spyOn(Limiter.prototype, "admit");
  const slow = request(`${team.url}/v1/workspaces/${team.workspace}/list`, {
    method: "POST",
    headers: { Authorization: `Bearer ${bob.token}` },
  });
  const status = new Promise((resolve) =>
    slow.on("response", (answer) => resolve(answer.resume().statusCode)),
  );
  slow.write("{");
  await vi.waitUntil(() => admit.mock.calls.length > 0);
  admit.mockRestore();
  await team.post(ann, "token.revoke", { input: { id: bob.id } });
  await sleep(150);
  slow.end("}");
  expect(await status).toBe(401);
});

test("an agent's wait outlasts its exchanged tokens, and misses nothing", async () => {
  const team = await newServer();
  const ann = await team.human("ann");
  await team.newToken("bob", { agent: "claude" });
  const agent = await team.agent("bob", "claude");
  const database = await openDatabase(team.serverHome, undefined);
  onTestFinished(() => database.close());
  const expire = () => database.query("UPDATE tokens SET expires = created WHERE parent IS NOT NULL");
  const { answer } = await waiting(() => agent.changes({ wait: 60 }));
  await expire();
  await vi.waitUntil(() => team.logs.some((line) => line.includes("unauthorized")), { timeout: 20_000 });
  await waiting(() => {});
  await expire();
  const { id } = await ann.remember({ text: "The office moves", visibility: "workspace" });
  expect(JSON.stringify((await answer).items)).toContain(id);
});

test("revoking a token names those that it made", async () => {
  const { post, tokenOf } = await newServer();
  const make = async (token) => (await post(token, "token.create")).result;
  const ann = await tokenOf("ann");
  const leaked = await make(ann);
  const child = await make(leaked.token);
  const grandchild = await make(child.token);
  const { made } = (await post(ann, "token.revoke", { input: { id: leaked.id } })).result;
  expect(made.map(({ id }) => id)).toEqual([child.id, grandchild.id]);
});
