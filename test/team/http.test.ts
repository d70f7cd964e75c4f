import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { readJson } from "../../src/adapters/http/body.js";
import { toolDefinitions } from "../../src/adapters/mcp/definitions.js";
import { loadOperation, operationNames } from "../../src/app.js";
import { LIMITS } from "../../src/core/limits.js";
import { newProxy } from "../support/proxy.js";
import { repository, scratch } from "../support/scratch.js";
import { newMachine, newServer, spawnServer, teamAt } from "../support/server.js";

const KEY = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

async function served(settings) {
  const team = await newServer(settings);
  const token = await team.tokenOf("ann");
  return {
    ...team,
    token,
    call: (name, input, place, headers) => team.post(token, name, { input, place }, headers),
  };
}

/** Gives each event of the stream, and nothing at its end. */
async function stream({ url, workspace, token }, headers = {}) {
  const response = await fetch(`${url}/v1/workspaces/${workspace}/changes`, {
    headers: { Authorization: `Bearer ${token}`, ...headers },
  });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  onTestFinished(() => reader.cancel().catch(() => {}));
  let text = "";
  return async () => {
    while (!text.includes("\n\n")) {
      const { value, done } = await reader.read();
      if (done) return undefined;
      text += value;
    }
    const [event, ...rest] = text.split("\n\n");
    text = rest.join("\n\n");
    return Object.fromEntries(event.split("\n").map((line) => line.split(/: (.*)/, 2)));
  };
}

test("errors keep their codes, and a retry with the key writes nothing", async () => {
  const { call, post, token, url } = await served();
  const key = { "Idempotency-Key": "one" };
  const first = await call("todo.add", { title: "Once" }, {}, key);
  expect((await call("todo.add", { title: "Once" }, {}, key)).result).toEqual(first.result);
  expect((await call("list")).result.items).toHaveLength(1);
  const refusals = [
    await call("todo.add", { title: "Other" }, {}, key),
    await call("get", { id: "ZZZZZZZZZZ" }),
    await call("recall", { limit: 3 }),
    await call("recall", { query: "x" }, { timeZone: "Mars/Olympus" }),
    await call("recall", { query: "x" }, { project: { name: 1 } }),
    await post(token, "recall", "{"),
    await post("rook_nothing", "recall"),
  ];
  expect(refusals.map(({ status, error }) => `${status} ${error.code}`)).toEqual([
    "409 idempotency_conflict",
    "404 not_found",
    ...Array(4).fill("400 invalid_input"),
    "401 unauthorized",
  ]);
  expect(refusals.at(-1).headers.get("WWW-Authenticate")).toBe("Bearer");
  for (const path of ["health", "ready"])
    expect(await (await fetch(`${url}/${path}`)).json()).toMatchObject({ ok: true });
});

test("every write that a server has can be retried", async () => {
  const keyless = [];
  for (const name of operationNames()) {
    const { readOnly, fields, served: isServed } = await loadOperation(name);
    if (!isServed) continue;
    if (!readOnly && !("idempotencyKey" in fields)) keyless.push(name);
  }
  // A second run of these finds nothing left to do.
  expect(keyless.toSorted()).toEqual(["page.merge", "rebuild", "semantic.catchUp"]);
});

test("size, nesting and rate have limits", async () => {
  const { call, post, token, tokenOf } = await served({ rate: 1 });
  const large = await call("remember", { text: "x".repeat(LIMITS.request.bytes) });
  const deep = await post(token, "remember", `{"input":${"[".repeat(100_000)}`);
  expect([large.status, large.error.code, deep.status]).toEqual([413, "too_large", 413]);
  const answers = [];
  for (let n = 0; n < 9; n++) answers.push(await call("whoami"));
  expect(answers.map(({ status }) => status)).toEqual([...Array(8).fill(200), 429]);
  expect(Number(answers[8].headers.get("Retry-After"))).toBeGreaterThan(0);
  expect((await post(await tokenOf("bob"), "whoami")).status).toBe(200);
});

test("a body of no stated length is read, up to the same limit", async () => {
  const { url, workspace, token } = await served();
  const send = async (text) => {
    const body = new Blob([JSON.stringify({ input: { text } })]).stream();
    const headers = { Authorization: `Bearer ${token}` };
    return (
      await fetch(`${url}/v1/workspaces/${workspace}/remember`, {
        method: "POST",
        headers,
        body,
        duplex: "half",
      })
    ).status;
  };
  expect([await send("Short"), await send("x".repeat(LIMITS.request.bytes))]).toEqual([200, 413]);
});

test("a body is too deep exactly where its value is", () => {
  const depthOf = (value) =>
    typeof value === "object" && value !== null ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
  const leaf = fc.oneof(
    fc.jsonValue({ maxDepth: 3 }),
    fc.string({ unit: fc.constantFrom(...'[]{}"\\é'.split("")) }),
  );
  fc.assert(
    fc.property(leaf, fc.integer({ min: 28, max: 34 }), (inner, levels) => {
      const text = JSON.stringify(Array.from({ length: levels }).reduce((value) => [inner, value], null));
      let refused = false;
      try {
        readJson(Buffer.from(text));
      } catch {
        refused = true;
      }
      expect(refused).toBe(depthOf(JSON.parse(text)) > LIMITS.request.depth);
    }),
  );
});

test("no request gets at the server's files", async () => {
  const { call, serverHome } = await served();
  const root = repository(scratch());
  const file = join(serverHome, "server/accounts.db");
  for (const name of [
    "backup",
    "restore",
    "import",
    "sync",
    "keep.init",
    "persona.add",
    "semantic.on",
    "doctor",
  ])
    expect((await call(name, { path: file })).status).toBe(404);
  expect((await call("remember", { text: "x", files: [file] })).error.code).toBe("local_only");
  const pageFolder = { path: join(root, "pages"), checkout: "c", exists: true, needsConsent: false };
  const place = { project: { name: "p", marks: { folders: ["c"], remotes: [], roots: [] }, pageFolder } };
  const write = (more) => call("page.write", { name: "STATE", text: "New" }, { ...place, ...more });
  expect(await write({ offers: ["pages"] })).toMatchObject({
    status: 428,
    error: { details: { needs: ["pages"] } },
  });
  expect((await write({ pages: { files: [], skipped: [] } })).effects.pages).toEqual([
    { name: "STATE.md", text: "New\n" },
  ]);
  expect(readdirSync(root)).toEqual([".git"]);
});

test("a secret is refused on the way in, and neither it nor a token is in any log, metric or file", async () => {
  const { call, logs, url, token, serverHome, stop } = await served();
  const refused = await call("remember", { text: `Deploy with ${KEY}` });
  expect([refused.status, refused.error.code]).toEqual([422, "secret_found"]);
  expect((await call("memo.send", { to: "me", subject: "Mine", body: token })).status).toBe(422);
  expect(
    (await call("rememberMany", { entries: [{ text: "fine" }, { text: "x", rationale: KEY }] })).status,
  ).toBe(422);
  expect((await call("list")).result.items).toEqual([]);
  expect((await call("remember", { text: "DB_PASSWORD=[masked] for marzipan" })).status).toBe(200);
  const falseAlarm = { text: "The test password is marzipan1" };
  const allow = (await call("remember", falseAlarm)).error.details.findings.map(({ code }) => code);
  expect((await call("remember", falseAlarm, { allow })).status).toBe(200);
  await call("marzipan", { marzipan: 1 });
  await call("recall", { marzipan: 1 });

  const metrics = await (await fetch(`${url}/metrics`)).text();
  expect(metrics).toContain('rookery_requests_total{route="remember",status="200"} 2');
  expect((await fetch(`${url}/metrics`, { headers: { "X-Forwarded-For": "192.0.2.1" } })).status).toBe(404);
  expect(logs.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ route: "remember", actor: "human:user@ann", code: "secret_found" }),
  );
  await stop();
  const files = readdirSync(serverHome, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join();
  expect(stored).toContain("marzipan");
  expect(logs.join() + metrics).not.toContain("marzipan");
  for (const secret of [KEY, token])
    expect(stored + logs.join() + metrics + JSON.stringify(refused)).not.toContain(secret);
});

test("dates are read where the caller is", async () => {
  const { call } = await served();
  const dueIn = async (timeZone, due) => {
    const { id } = (await call("todo.add", { title: "x", due }, { timeZone })).result;
    return (await call("get", { id })).result.due;
  };
  expect(await dueIn("Asia/Tokyo", "2031-03-01 17:00")).toBe("2031-03-01T17:00:00+09:00");
  for (const timeZone of ["Pacific/Kiritimati", "Pacific/Pago_Pago"]) {
    const today = () => new Intl.DateTimeFormat("sv", { timeZone }).format();
    const [before, due] = [today(), await dueIn(timeZone, "today")];
    const { id } = (await call("remember", { text: timeZone, at: "yesterday" }, { timeZone })).result;
    const { at } = (await call("get", { id })).result;
    for (const day of [due, new Date(Date.parse(at) + 86_400_000).toISOString().slice(0, 10)])
      expect([before, today()]).toContain(day);
  }
});

test("changes come as events, resume from an id, and end with the token", async () => {
  const team = await served();
  const reader = await team.newToken("bob");
  const say = (text, visibility = "workspace") => team.call("remember", { text, visibility });
  await say("Before");
  const next = await stream({ ...team, token: reader.token });
  expect((await next()).event).toBe("ready");
  await say("Hidden", "personal");
  await say("First");
  await say("Second");
  const [first, second] = [await next(), await next()];
  expect([first, second].map(({ data }) => JSON.parse(data).text)).toEqual(["First", "Second"]);
  const resumed = await stream(team, { "Last-Event-ID": first.id });
  expect([(await resumed()).event, await resumed()]).toEqual(["ready", second]);

  await team.call("token.revoke", { id: reader.id });
  await say("After");
  expect(JSON.parse((await next()).data).code).toBe("unauthorized");
  expect(await next()).toBeUndefined();
});

test("an MCP client's calls alternate between two processes, of which one restarts", async () => {
  const home = join(scratch(), "home");
  const servers = await Promise.all([spawnServer(home), spawnServer(home)]);
  expect(servers[0].nextStep).toContain("rookery token create");
  const { token, workspace } = await newMachine({ ROOKERY_HOME: home }).json([
    "token",
    "create",
    "--agent",
    "scout",
  ]);
  let turn = 0;
  const url = await newProxy(() => servers[turn++ % 2].url);
  const client = new Client({ name: "test", version: "1" });
  const address = new URL(`${url}/v1/workspaces/${workspace}/mcp?repository=example.com/acme/shop`);
  await client.connect(
    new StreamableHTTPClientTransport(address, {
      requestInit: { headers: { Authorization: `Bearer ${token}` } },
    }),
  );
  onTestFinished(() => client.close());
  const call = async (name, args = {}) => (await client.callTool({ name, arguments: args })).content[0].text;

  expect((await client.listTools()).tools).toEqual(await toolDefinitions());
  await call("remember", { text: "Staging listens on 6432" });
  const team = teamAt(servers[0].url, home, undefined, workspace);
  const waiting = team.post(token, "inbox", { input: { wait: 600 } });
  const next = await stream({ ...team, token });
  await next();
  servers[0].child.kill("SIGTERM");
  expect((await waiting).status).toBe(503);
  const { status, stderr } = await servers[0].ended;
  expect([
    status,
    stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).event),
  ]).toEqual([0, expect.arrayContaining(["started", "stopping"])]);
  servers[0] = await spawnServer(home);
  expect(servers[0].nextStep).toBeUndefined();
  expect(await call("recall", { query: "staging" })).toMatch(/scout@admin[^]*6432/);
  expect(await call("brief")).toMatch(/brief for shop[^]*6432/);
  expect(await call("remember", { text: `The deploy uses ${KEY}` })).toContain("was masked");
  const masked = await call("recall", { query: "deploy" });
  expect([masked.includes("The deploy uses [masked]"), masked.includes(KEY)]).toEqual([true, false]);
});

test("the server speaks plain HTTP to loopback or a proxy alone", async () => {
  await expect(newServer({ host: "0.0.0.0" })).rejects.toMatchObject({
    code: "invalid_input",
    details: { field: "host" },
  });
  const { url } = await newServer();
  await expect(newServer({ port: Number(new URL(url).port) })).rejects.toThrow("EADDRINUSE");
});
