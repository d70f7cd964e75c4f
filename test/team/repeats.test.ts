import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../src/adapters/http/database.js";
import { startSweeping } from "../../src/adapters/http/sweep.js";
import { teamClient } from "../../src/adapters/remote/team-client.js";
import { Uploads } from "../../src/store/uploads.js";
import { newProvider } from "../support/provider.js";
import { newProxy } from "../support/proxy.js";
import { exported, finished, newHome, scratch } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { databases } from "./databases.js";

const entriesOf = (count) => Array.from({ length: count }, (_, n) => ({ text: `entry ${n % 1000}` }));
const created = async (rookery) => (await exported(rookery)).filter(({ type }) => type === "memory.created");

describe.each(databases())("on $name", ({ settings }) => {
  async function newTeam(more = {}) {
    const chosen = { ...(await settings()), ...more };
    const team = await newServer(chosen);
    const database = await openDatabase(team.serverHome, chosen.databaseUrl, 2);
    onTestFinished(() => database.close());
    const keyed = (token, name, input, key = "key") =>
      team.post(token, name, { input }, { "Idempotency-Key": key });
    return { ...team, database, keyed, ann: await team.tokenOf("ann") };
  }

  test("a key gives one token, the same each time, and no table holds it", async () => {
    const { ann, keyed, post, database } = await newTeam();
    const tries = await Promise.all([1, 2, 3].map(() => keyed(ann, "token.create", { agent: "ci" })));
    const { result } = await keyed(ann, "token.create", { agent: "ci" });
    expect(tries.map((one) => one.result.token)).toEqual([result.token, result.token, result.token]);
    expect((await post(result.token, "whoami")).status).toBe(200);
    expect((await post(ann, "token.list")).result.items).toHaveLength(2);
    expect((await keyed(ann, "token.create", {})).error.code).toBe("idempotency_conflict");
    for (const table of ["tokens", "account_receipts"])
      expect(JSON.stringify(await database.query(`SELECT * FROM ${table}`))).not.toContain(
        result.token.slice(5),
      );

    await post(ann, "token.revoke", { input: { id: result.id } });
    expect((await keyed(ann, "token.create", { agent: "ci" })).error.code).toBe("wrong_state");
    expect((await post(result.token, "whoami")).status).toBe(401);
  });

  test("a key opens nothing for another token, nor for a revoked one", async () => {
    const { ann, keyed, post } = await newTeam();
    const other = (await post(ann, "token.create")).result;
    const [first, second] = [
      await keyed(ann, "token.create", {}),
      await keyed(other.token, "token.create", {}),
    ];
    expect(second.result.id).not.toBe(first.result.id);
    await post(ann, "token.revoke", { input: { id: other.id } });
    expect((await keyed(other.token, "token.create", {})).status).toBe(401);
  });

  test("every operation on tokens and members survives the loss of its first answer", async () => {
    const team = await newTeam();
    const seen = new Set();
    const url = await newProxy(
      () => team.url,
      ({ headers }) => seen.size < seen.add(headers["x-request-id"]).size,
    );
    const as = (token) =>
      teamClient({ url, workspace: team.workspace }, { token, implied: false }, scratch());
    const ann = as(team.ann);
    const { invitation } = await ann("member.add", { name: "bob" });
    const bob = await as(invitation)("token.create");
    expect((await team.keyed(invitation, "token.create", {})).status).toBe(401);
    const spare = await as(bob.token)("token.create");
    expect((await ann("token.list")).items).toHaveLength(3);
    expect((await ann("token.revoke", { id: spare.id })).id).toBe(spare.id);
    expect((await as(bob.token)("token.revoke", { id: bob.id })).id).toBe(bob.id);
    await ann("member.add", { name: "eve", login: "eve@example.com" });
    await ann("member.set", { name: "eve", role: "admin" });
    expect(await ann("member.remove", { name: "bob" })).toEqual({ name: "bob" });
    expect((await ann("member.list")).items.map(({ name, role }) => `${name} ${role}`)).toEqual([
      "ann admin",
      "eve admin",
    ]);
  });

  test("with no key, adding, revoking and removing again change nothing and succeed", async () => {
    const { ann, post, newToken } = await newTeam();
    const [bob, eve] = [await newToken("bob"), await newToken("eve")];
    for (const [name, input] of [
      ["member.add", { name: "zoe", login: "zoe-1" }],
      ["token.revoke", { id: bob.id }],
      ["member.remove", { name: "bob" }],
    ]) {
      const first = await post(ann, name, { input });
      expect(await post(ann, name, { input })).toMatchObject({ status: 200, result: first.result });
    }
    expect((await post(eve.token, "token.revoke", { input: { id: bob.id } })).status).toBe(404);
    expect((await post(ann, "member.add", { input: { name: "zoe", login: "zoe-2" } })).status).toBe(409);
  });

  test("an abandoned move goes when it is old, given up, or can no longer be committed", async () => {
    const { ann, post, database, workspace, newToken } = await newTeam();
    const stage = async (member, time = new Date()) =>
      new Uploads(database, workspace, member).put(1, "sum", "text", time.toISOString());
    const staged = async () =>
      (await database.query("SELECT member FROM uploads WHERE workspace = $1", workspace)).map(
        ({ member }) => member,
      );
    await newToken("bob", { role: "admin" });
    await stage("ann", new Date(Date.now() - 25 * 3_600_000));
    await stage("bob");
    await (await startSweeping(database, expect.unreachable))();
    expect(await staged()).toEqual(["bob"]);
    await post(ann, "member.remove", { input: { name: "bob" } });
    expect(await staged()).toEqual([]);
    await stage("ann");
    expect((await post(ann, "move.abandon")).result).toEqual({ dropped: 1 });
    await stage("ann");
    await post(ann, "agent.create", { input: { id: "claude" } });
    expect(await staged()).toEqual(["ann"]);
    await post(ann, "remember", { input: { text: "The first record" } });
    expect(await staged()).toEqual([]);
  });
});

test("a retry with a renewed sign-in gets a working token, and makes no second", async () => {
  const provider = await newProvider();
  const { post, tokenOf } = await newServer({ ...provider.settings, audience: "memory" });
  await post(await tokenOf("root"), "member.add", { input: { name: "ann", login: "ann-1" } });
  const create = async (jti) =>
    (
      await post(await provider.sign({ aud: "memory", jti }), "token.create", {
        input: { idempotencyKey: "k" },
      })
    ).result;
  const [first, second] = [await create("1"), await create("2")];
  expect((await post(second.token, "token.list")).result.items).toMatchObject([{ id: first.id }]);
});

/** Passes every request on. For those that `fails` picks, the client gets an answer that ends its retries. */
async function failingProxy(team, fails) {
  return newProxy(
    () => team.url,
    (incoming, answer) => {
      if (fails(incoming))
        Object.assign(answer, { statusCode: 400, headers: {} }).on("data", (chunk) => chunk.fill(" "));
      return false;
    },
  );
}

test("the command, run again after an invitation's answer was lost, gets the token", async () => {
  const team = await newServer();
  const ann = await team.tokenOf("ann");
  const { invitation } = (await team.post(ann, "member.add", { input: { name: "bob" } })).result;
  let count = 0;
  const machine = await team
    .through(await failingProxy(team, ({ url }) => url.endsWith("token.create") && ++count === 1))
    .machine(invitation);
  expect((await machine.json(["token", "create"])).exit).toBe(1);
  const { token } = await machine.json(["token", "create"]);
  expect((await team.post(token, "whoami")).result.member).toBe("bob");
  expect((await machine.json(["token", "create"])).exit).toBe(5);
  const accounts = join(team.serverHome, "server");
  for (const name of readdirSync(accounts).filter((one) => one.startsWith("accounts")))
    expect(readFileSync(join(accounts, name), "latin1")).not.toContain(token.slice(5));
});

describe("a remote rememberMany whose second answer is lost", () => {
  const entries = entriesOf(2003);
  async function failed() {
    const team = await newServer();
    let count = 0;
    const proxied = team.through(
      await failingProxy(team, ({ url }) => url.endsWith("rememberMany") && ++count === 2),
    );
    const [home, token] = [join(scratch(), "home"), await team.tokenOf("ann")];
    const { details, message } = await (await proxied.openWith(token, { home }))
      .rememberMany(entries)
      .catch((error) => error);
    expect(message).toContain("At least the first 1000 entries are stored.");
    return {
      details,
      home,
      again: await proxied.openWith(token, { home }),
      elsewhere: await proxied.openWith(token),
    };
  }

  test("is finished by the same call, after which a repeat is a new call", async () => {
    const { details, home, again } = await failed();
    const ids = await again.rememberMany(entries);
    expect(ids.slice(0, 1000)).toEqual(details.stored);
    expect((await created(again)).map(({ record }) => ({ id: record }))).toEqual(ids);
    expect(existsSync(join(home, "unfinished"))).toBe(false);
    expect(await again.rememberMany(entries.slice(-3))).not.toEqual(ids.slice(-3));
  });

  test("is finished from another home with the key that the error names", async () => {
    const { details, elsewhere } = await failed();
    await elsewhere.rememberMany(entries, { idempotencyKey: details.idempotencyKey });
    expect(await created(elsewhere)).toHaveLength(entries.length);
  });
});

test("a remote rememberMany is finished once the entry that was refused is mended", async () => {
  const rookery = await (await newServer()).human("ann");
  const entries = entriesOf(1001);
  await expect(rookery.rememberMany([...entries, { text: "The password is marzipan1" }])).rejects.toThrow(
    "Entry 1001",
  );
  await rookery.rememberMany([...entries, { text: "The password is in the vault" }]);
  expect(await created(rookery)).toHaveLength(1002);
});

test("a local rememberMany that was killed halfway is finished by the same call", async () => {
  const { program, human } = newHome();
  // Long texts, so that few entries fill a transaction.
  const entries = Array.from({ length: 12 }, (_, n) => ({ text: `${n} ${" ".repeat(250_000)}.` }));
  await finished(
    program(`const rookery = await open({ onProgress: (task) => task === "Storing" && process.kill(process.pid, "SIGKILL") });
      await rookery.rememberMany(Array.from({ length: 12 }, (_, n) => ({ text: n + " " + " ".repeat(250000) + "." })));`),
  );
  const rookery = await human();
  const first = (await created(rookery)).map(({ record }) => record);
  expect(first).toHaveLength(8);
  await rookery.forget(first[0]);
  const ids = (await rookery.rememberMany(entries)).map(({ id }) => id);
  expect(ids.slice(1, 8)).toEqual(first.slice(1));
  expect(await created(rookery)).toHaveLength(13);
  await rookery.rememberMany(entries);
  expect(await created(rookery)).toHaveLength(25);
});
