import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, onTestFinished, test } from "vitest";
import { loadOperation, operationNames } from "../../src/app.js";
import { TEAM_OPERATIONS } from "../../src/features/team/table.js";
import { repository, scratch } from "../support/scratch.js";
import { newServer, spawnServer } from "../support/server.js";

// `test/repository.test.ts` checks the file for drift.

const api = JSON.parse(readFileSync("docs/openapi.json", "utf8"));
const IN_WORKSPACE = "/v1/workspaces/{workspace}/";
const JSON_TYPE = "application/json";

const routes = Object.entries(api.paths).flatMap(([path, item]) =>
  Object.entries(item).map(([method, operation]) => ({ path, method, ...operation })),
);
const names = routes.map(({ operationId }) => operationId).filter((id) => !id.startsWith("server."));
const resolve = (node) =>
  node?.$ref
    ? node.$ref
        .split("/")
        .slice(1)
        .reduce((outer, key) => outer?.[key], api)
    : node;

/** Each value in a tree, with the keys that lead to it. */
function* within(value, keys = []) {
  if (typeof value !== "object" || value === null) return;
  yield { value, keys };
  for (const [key, inner] of Object.entries(value)) yield* within(inner, [...keys, key]);
}

/** Gives a schema's complaints about a value. With `closed`, a field that the file does not name is one. */
function checker({ closed }) {
  const ajv = new Ajv2020({
    strictTypes: false,
    validateFormats: false,
    inlineRefs: false,
    code: { optimize: false },
  });
  ajv.addKeyword("x-statuses");
  const prepare = (schema) => {
    const copy = JSON.parse(JSON.stringify(schema).replaceAll("#/components/schemas/", "rookery:"));
    for (const { value, keys } of closed ? [...within(copy)] : []) {
      const isHeld = keys.at(-1) === "items" || keys.at(-2) === "properties";
      const hasShape = value.$ref || value.allOf || value.anyOf || value.properties;
      if (isHeld && hasShape && keys.at(-1) !== "details" && keys.at(-1) !== "properties")
        value.unevaluatedProperties = false;
    }
    return copy;
  };
  for (const [name, schema] of Object.entries(api.components.schemas))
    ajv.addSchema(prepare(schema), `rookery:${name}`);
  const compiled = new Map();
  return (schema, value) => {
    const key = JSON.stringify(schema);
    if (!compiled.has(key)) compiled.set(key, ajv.compile(prepare(schema)));
    const validate = compiled.get(key);
    return validate(value)
      ? []
      : validate.errors.map(
          (error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`,
        );
  };
}
const complaints = checker({ closed: true });

function answerFaults(operation, { status, headers, body }) {
  const response = resolve(operation.responses[status] ?? operation.responses.default);
  const faults = complaints(response.content[JSON_TYPE].schema, body);
  for (const [name, header] of Object.entries(response.headers ?? {})) {
    const { required, schema } = resolve(header);
    const value = headers.get(name);
    if (value !== null) faults.push(...complaints(schema, schema.type === "integer" ? Number(value) : value));
    else if (required) faults.push(`lacks ${name}`);
  }
  const statuses = api.components.schemas.ErrorCode["x-statuses"];
  if (body.error && !body.jsonrpc && statuses[body.error.code] !== status)
    faults.push(`has the status ${status}`);
  return faults.map((fault) => `${operation.operationId}: ${fault}`);
}

const operationOf = (name) => api.paths[IN_WORKSPACE + name].post;
const requestFaults = (name, body) =>
  complaints(operationOf(name).requestBody.content[JSON_TYPE].schema, body).map(
    (fault) => `to ${name}: ${fault}`,
  );
const received = async (response) => ({
  status: response.status,
  headers: response.headers,
  body: await response.json(),
});

/** The same workspace, through a proxy that keeps each exchange. */
async function recorded(team) {
  const exchanges = [];
  async function relay(request, reply) {
    const sent = await text(request);
    const headers = Object.entries(request.headers).filter(([name]) =>
      /^(?:auth|x-|idem|rookery)/.test(name),
    );
    const answer = await received(
      await fetch(team.url + request.url, { method: "POST", headers, body: sent }),
    );
    exchanges.push({ name: request.url.split("/").at(-1), sent: JSON.parse(sent), ...answer });
    reply.writeHead(answer.status).end(JSON.stringify(answer.body));
  }
  const proxy = createServer((request, reply) => void relay(request, reply));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return { ...team.through(`http://127.0.0.1:${proxy.address().port}`), exchanges };
}

test("the file is OpenAPI 3.1 whose references resolve and whose schemas compile", () => {
  expect(api).toMatchObject({ openapi: "3.1.0", info: { title: "Rookery", version: expect.any(String) } });
  const nodes = [...within(api)];
  const references = nodes.map(({ value }) => value).filter(({ $ref }) => $ref);
  expect(references.filter((node) => !resolve(node))).toEqual([]);

  const used = new Set(references.map(({ $ref }) => $ref));
  const { securitySchemes, ...sections } = api.components;
  const components = Object.entries(sections).flatMap(([section, all]) =>
    Object.keys(all).map((name) => `${section}/${name}`),
  );
  expect(
    components.filter((name) => !used.has(`#/components/${name}`) || !/^\w+\/[\w.-]+$/.test(name)),
  ).toEqual([]);

  const schemas = nodes.filter(({ keys }) => keys.at(-1) === "schema" || keys.at(-2) === "x-events");
  expect(schemas.length).toBeGreaterThan(2 * names.length);
  for (const { value } of schemas) complaints(value, {});

  expect(new Set(routes.map(({ operationId }) => operationId)).size).toBe(routes.length);
  for (const { path, summary, parameters = [], security, responses } of routes) {
    const inPath = parameters.map(resolve).filter((one) => one.in === "path" && one.required);
    expect(inPath.map(({ name }) => `{${name}}`)).toEqual(path.match(/\{\w+\}/g) ?? []);
    expect(security.flatMap(Object.keys)).toEqual(inPath.length > 0 ? Object.keys(securitySchemes) : []);
    expect([summary, ...Object.values(responses).map((one) => resolve(one).description)]).not.toContain(
      undefined,
    );
  }
});

test("every field of a request is described, and may be sent", () => {
  const inputs = names.map(
    (name) => operationOf(name).requestBody.content[JSON_TYPE].schema.properties.input,
  );
  const fields = [...within([api.components.schemas.Place, ...inputs])].filter(
    ({ keys }) => keys.at(-2) === "properties",
  );
  expect(fields.length).toBeGreaterThan(300);
  expect(
    fields.filter(({ value }) => !value.description || value.readOnly).map(({ keys }) => keys.join(".")),
  ).toEqual([]);
});

test("the built server gives the committed file, with no token", async () => {
  const { url } = await spawnServer(join(scratch(), "home"));
  const response = await fetch(`${url}/openapi.json`);
  expect(response.headers.get("Content-Type")).toBe(JSON_TYPE);
  expect(await response.json()).toEqual(api);
  expect(readFileSync("dist/cli-whole.cjs", "utf8")).not.toContain("#/components/schemas/");
});

test("every operation in it is routed and needs the scope that it names, and no local one is either", async () => {
  const local = operationNames().filter((name) => !names.includes(name));
  const served = [];
  for (const name of operationNames()) if ((await loadOperation(name)).served) served.push(name);
  expect(names).toEqual([...served, ...Object.keys(TEAM_OPERATIONS)]);
  expect(local).toEqual(
    expect.arrayContaining(["sync", "keep.init", "backup", "restore", "import", "persona.add"]),
  );

  const team = await newServer();
  const codeOf = async (token, name) => (await team.post(token, name, { input: { stranger: 1 } })).error.code;
  const scopes = ["read", "write", "admin"];
  for (const [rank, scope] of scopes.entries()) {
    const { token } = await team.newToken("ann", { scope });
    const codes = await Promise.all(names.map(async (name) => [name, await codeOf(token, name)]));
    const allowed = (name) => scopes.indexOf(operationOf(name).security[0].bearer[0]) <= rank;
    expect(codes).toEqual(names.map((name) => [name, allowed(name) ? "invalid_input" : "forbidden"]));
  }
  for (const name of local)
    expect([name, await codeOf(await team.tokenOf("ann"), name)]).toEqual([name, "not_found"]);
});

test("real requests and answers fit it, and hold no field that it lacks", async () => {
  const team = await recorded(await newServer({ rate: 1000 }));
  await withFiles(team);
  await withoutFiles(team);
  const faults = team.exchanges.flatMap((one) => [
    ...requestFaults(one.name, one.sent),
    ...answerFaults(operationOf(one.name), one),
  ]);
  expect([...new Set(faults)]).toEqual([]);

  const done = new Set(team.exchanges.filter(({ status }) => status === 200).map(({ name }) => name));
  expect(done.size).toBeGreaterThan(0.9 * names.length);
  const needs = team.exchanges.flatMap(({ body }) => body.error?.details.needs ?? []);
  expect(needs).toEqual(expect.arrayContaining(["pages", "anchors"]));
  expect(team.exchanges.some(({ body }) => body.effects?.pages)).toBe(true);
});

test("refusals fit it, with their statuses and headers", async () => {
  const team = await newServer({ rate: 1 });
  const token = await team.tokenOf("ann");
  const { id } = (await team.post(token, "remember", { input: { text: "One", idempotencyKey: "k" } })).result;
  const calls = [
    ["remember", { input: { text: " " } }],
    ["remember", { input: { text: "Two", idempotencyKey: "k" } }],
    ["remember", { input: { text: "Two", files: ["a.ts"] } }],
    ["remember", { input: { text: `The token is ghp_${"aB3x".repeat(9)}` } }],
    ["revise", { input: { id, text: "Two", expectVersion: 7 } }],
    ["get", { input: { id: "ZZZZZZZZZZ" } }],
    ["member.remove", { input: { name: "ann" } }],
    ["summon", { input: { phrase: "review" }, place: { offers: ["personas"] } }],
    ["recall", "[".repeat(100)],
    ["recall", {}],
    ["recall", {}, "wrong"],
  ];
  const seen = {};
  for (const [name, sent, bearer = token] of calls) {
    const { status, headers, ...body } = await team.post(bearer, name, sent);
    expect(answerFaults(operationOf(name), { status, headers, body })).toEqual([]);
    seen[body.error.code] = [
      status,
      ...["Retry-After", "WWW-Authenticate"].filter((one) => headers.has(one)),
    ].join(" ");
  }
  expect(seen).toEqual({
    invalid_input: "400",
    idempotency_conflict: "409",
    local_only: "400",
    secret_found: "422",
    stale_version: "409",
    not_found: "404",
    forbidden: "403",
    incomplete: "428",
    too_large: "413",
    rate_limited: "429 Retry-After",
    unauthorized: "401 WWW-Authenticate",
  });
});

test("the schemas refuse what the server refuses, and what it would never answer", async () => {
  const team = await newServer();
  const token = await team.tokenOf("ann");
  const wrong = [
    ["recall", {}],
    ["recall", { input: { query: "a", limit: 101 } }],
    ["recall", { input: { query: "a", kind: ["rumour"] } }],
    ["recall", { input: { query: "a" }, place: { project: { name: "shop" } } }],
    ["remember", { input: { text: "a", title: "a".repeat(1025) } }],
    ["rememberMany", { input: { entries: [{ text: "a", colour: "red" }] } }],
  ];
  for (const [name, sent] of wrong)
    expect([sent, requestFaults(name, sent).length > 0, (await team.post(token, name, sent)).status]).toEqual(
      [sent, true, 400],
    );

  await team.post(token, "remember", { input: { text: "Staging listens on 6432", title: "a".repeat(1024) } });
  const { request, result } = await team.post(token, "recall", { input: { query: "staging" } });
  const withHit = (change) => ({ request, result: { ...result, hits: [{ ...result.hits[0], ...change }] } });
  const { schema } = operationOf("recall").responses[200].content[JSON_TYPE];
  expect(complaints(schema, withHit({}))).toEqual([]);
  for (const change of [
    { score: "high" },
    { id: undefined },
    { author: { kind: "cat", id: "a" } },
    { novel: 1 },
  ])
    expect(complaints(schema, withHit(change))).not.toEqual([]);
  expect(checker({ closed: false })(schema, withHit({ novel: 1 }))).toEqual([]);
});

test("the routes that are no operation fit it too", async () => {
  const team = await newServer();
  for (const path of ["/health", "/ready", "/.well-known/oauth-protected-resource"])
    expect(answerFaults(api.paths[path].get, await received(await fetch(team.url + path)))).toEqual([]);
  expect((await fetch(`${team.url}/metrics`)).headers.get("Content-Type")).toMatch(/^text\/plain/);

  const token = await team.tokenOf("ann");
  const [base, headers] = [
    `${team.url}/v1/workspaces/${team.workspace}`,
    { Authorization: `Bearer ${token}` },
  ];
  const mcp = async (message) =>
    fetch(`${base}/mcp?repository=github.com/acme/shop&timeZone=Europe/Paris`, {
      method: "POST",
      headers: { ...headers, "Content-Type": JSON_TYPE, Accept: `${JSON_TYPE}, text/event-stream` },
      body: JSON.stringify({ jsonrpc: "2.0", ...message }),
    });
  const listed = await mcp({ id: 1, method: "tools/list" });
  expect(operationOf("mcp").responses[listed.status].content).toHaveProperty([
    listed.headers.get("Content-Type"),
  ]);
  expect(await listed.text()).toContain('"recall"');
  expect((await mcp({ method: "notifications/initialized" })).status).toBe(202);
  expect(answerFaults(operationOf("mcp"), await received(await mcp({})))).toEqual([]);

  const stream = await fetch(`${base}/changes?type=memory,todo`, { headers });
  const { "x-events": schemas } =
    api.paths[`${IN_WORKSPACE}changes`].get.responses[200].content[stream.headers.get("Content-Type")];
  expect(stream.headers.has("X-Request-Id")).toBe(true);
  await team.post(token, "remember", { input: { text: "One" } });
  let [all, stopped] = ["", undefined];
  for await (const chunk of stream.body.pipeThrough(new TextDecoderStream()))
    if ((all += chunk).includes("event: change")) stopped ??= team.stop();
  const events = [...all.matchAll(/^event: (\w+)\ndata: (.*)/gm)];
  expect(events.map(([, event, data]) => [event, complaints(schemas[event], JSON.parse(data))])).toEqual([
    ["ready", []],
    ["change", []],
    ["error", []],
  ]);
});

/** Through Rookery's own client, which describes its place. */
async function withFiles(team) {
  const cwd = repository(join(scratch(), "shop"));
  writeFileSync(join(cwd, "tax.ts"), "19");
  const [ann, claude] = [await team.human("ann", { cwd }), await team.agent("ann", "claude", { cwd })];
  const { id } = await claude.remember({ text: "The tax rate is a constant", files: ["tax.ts"], pin: true });
  writeFileSync(join(cwd, "tax.ts"), "20");
  await claude.reserve({ paths: ["tax.ts"], reason: "New rates" });
  await ann.about([join(cwd, "tax.ts")]);
  await ann.reservations();
  await ann.scan();
  await claude.reconfirm(id);
  await claude.release({ paths: ["tax.ts"] });

  await claude.learn({
    title: "Ask twice",
    triggers: ["a rumour"],
    worked: "A second source",
    persona: "domain-researcher",
  });
  await claude.summon("domain-researcher");
  await claude.project.on();
  const { version } = await claude.pages.show("STATE");
  await claude.pages.write("STATE", "# State\n\nThe tax is wrong.", { expectVersion: version });
  await claude.recall({ query: "tax", explain: true });
  await claude.pages.restore("STATE");
  await claude.pages.history("STATE");
  await claude.brief();
  await ann.project.trust();
  await ann.pages.write("billing", "# Billing\n\nMonthly.");
  await ann.pages.purge("billing");
  await ann.project.off();
}

async function withoutFiles(team) {
  const admin = await team.tokenOf("ann");
  const place = {
    project: { name: "blog", marks: { folders: [], remotes: ["example.com/acme/blog"], roots: [] } },
  };
  const as =
    (token, where = place) =>
    async (name, input = {}) => {
      const { result, error } = await team.post(token, name, { input, place: where });
      if (error) throw new Error(`${name}: ${error.message}`);
      return result;
    };
  const ann = as(admin);
  const codex = as((await ann("token.exchange", { agent: "codex", create: true })).token);

  await ann("member.add", { name: "bob" });
  await ann("member.set", { name: "bob", role: "read-only" });
  await ann("member.remove", { name: "bob" });
  await ann("token.revoke", { id: (await ann("token.create", { agent: "ci", expires: 60 })).id });
  await ann("agent.create", { id: "helper", name: "Helper", description: "Helps", aliases: ["hp"] });
  await ann("agent.update", { id: "helper", name: "Aide" });
  await ann("agent.archive", { id: "helper" });
  await ann("agent.restore", { id: "helper" });

  const fact = { text: "Staging listens on 5432", key: "port", tags: ["db"], visibility: "public" };
  await ann("remember", { ...fact, at: "2026-01-01" });
  const { id } = await ann("remember", { ...fact, text: "Staging listens on 6432" });
  await ann("revise", { id, expectVersion: 1, title: "The port", confidence: "high" });
  await ann("check", { text: "staging listens on 6432" });
  const entries = [{ text: "Deploys need a freeze" }, { text: "A freeze comes before deploys" }];
  const ids = (await ann("rememberMany", { entries })).map((one) => one.id);
  await ann("link", { ids });
  await ann("links", { id: ids[0] });
  for (const name of ["unlink", "reinforce", "merge"]) await ann(name, { ids });
  for (const name of ["get", "history", "forget", "unforget"]) await ann(name, { id });
  await ann("purge", { id: ids[0] });
  const note = await ann("note.create", { title: "Plan", body: "Ship it" });
  await ann("note.revise", { id: note.id, expectVersion: 1, body: "Ship it today" });
  await ann("note.list");
  await ann("note.archive", { id: note.id });
  await ann("profile.set", { key: "role", value: "baker" });
  await ann("profile.show");
  await ann("profile.unset", { key: "role" });
  await ann("profile.purge", { key: "role" });

  const todo = {
    id: (await ann("todo.add", { title: "Review", to: "codex", due: "2031-03-01", memories: [id] })).id,
  };
  await codex("todo.reject", { ...todo, reason: "Busy" });
  const handed = { id: (await ann("handoff", { to: "codex", summary: "Half done" })).id };
  await codex("todo.accept", handed);
  await codex("todo.done", { ...handed, outcome: "Merged" });
  await ann("compact", { ids: [handed.id], reason: "Old" });
  await ann("resurface", handed);
  const pooled = { id: (await ann("todo.add", { title: "Migrate", pool: true })).id };
  await ann("todo.update", { ...pooled, expectVersion: 1, priority: "high" });
  await codex("todo.ready");
  for (const name of ["todo.claim", "todo.renew", "get", "todo.release"]) await codex(name, pooled);
  for (const name of ["todo.cancel", "todo.reopen", "history"]) await ann(name, pooled);
  await ann("todo.assign", { ...pooled, to: "codex" });

  const memo = { id: (await ann("memo.send", { to: "codex", subject: "Prices", body: "Round down?" })).id };
  const kudos = { id: (await ann("kudos.give", { to: "codex", title: "Thanks", reason: "Fast" })).id };
  await codex("inbox");
  await codex("brief");
  await codex("memo.reply", { ...memo, body: "Yes" });
  for (const name of ["memo.read", "memo.thread", "memo.archive", "get"]) await codex(name, memo);
  await codex("kudos.acknowledge", kudos);
  await ann("kudos.tally");
  await ann("kudos.revoke", { ...kudos, reason: "Too soon" });
  const council = {
    id: (await codex("convene", { question: "Ship it?", personas: ["conductor", "memory-keeper"] })).id,
  };
  await codex("council.add", { ...council, kind: "frame", text: "For whom?" });
  await codex("council.decide", { ...council, choice: "Yes", reason: "Measured", userChose: true });
  await codex("get", council);

  await ann("agent.show", { id: "codex" });
  await ann("list", { all: true, limit: 50 });
  await ann("changes", { limit: 100 });
  await ann("count");
  await ann("timeline", { limit: 100 });
  await ann("todo.board", { column: "offered" });
  await ann("revert", { id, version: 1, expectVersion: (await ann("get", { id })).version });
  await ann("hooks.off", { project: true });
  const bare =
    "hooks.on hooks.status thresholds scan render export export.public export.records project.status semantic.status";
  for (const name of `${bare} agent.list member.list token.list whoami rebuild`.split(" ")) await ann(name);
}
