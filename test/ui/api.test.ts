import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { backendFile } from "../../src/adapters/remote/backend.js";
import { recall } from "../../src/features/recall/operations.js";
import { exported, newHome, repository } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { newViewer, spawnViewer } from "../support/viewer.js";

const textsOf = ({ result }) => result.hits.map(({ text }) => text).toSorted();

async function localHome() {
  const home = newHome();
  const human = await home.human();
  await human.agents.create("codex");
  return { ...home, ...(await newViewer(home)), open: home.human };
}

async function remoteHome() {
  const [home, server] = [newHome(), await newServer()];
  mkdirSync(home.home);
  writeFileSync(backendFile(home.home), JSON.stringify({ url: server.url, workspace: server.workspace }));
  vi.stubEnv("ROOKERY_TOKEN", await server.tokenOf("ann"));
  await (await home.human()).agents.create("codex");
  return { ...home, ...(await newViewer(home)), open: home.human };
}

async function teamServer() {
  const [home, server] = [newHome(), await newServer()];
  const token = await server.tokenOf("ann");
  await (await server.human("ann")).agents.create("codex");
  const open = (options) => server.human("ann", options);
  return { ...home, post: (name, body) => server.post(token, name, body), open };
}

async function placeOf(post, wanted) {
  const { name, marks } = (await post("project.list")).result.items.find((one) => one.name === wanted);
  return { project: { name, marks } };
}

describe.each([
  ["a local home", localHome],
  ["a home that uses a server", remoteHome],
  ["a team's server", teamServer],
])("the viewer's calls to %s", (_, start) => {
  test("are made in the project that they name, also once its checkout is gone", async () => {
    const { folder, post, open } = await start();
    for (const name of ["shop", "blog"])
      await (await open({ cwd: repository(join(folder, name)) })).remember({
        text: `The ${name} has a port`,
      });
    const [place, input] = [await placeOf(post, "shop"), { query: "port" }];
    expect(textsOf(await post("recall", { input }))).toEqual([]);
    expect(textsOf(await post("recall", { input, place }))).toEqual(["The shop has a port"]);

    rmSync(join(folder, "shop"), { recursive: true });
    await post("remember", { input: { text: "Another port" }, place });
    expect(textsOf(await post("recall", { input, place }))).toEqual(["Another port", "The shop has a port"]);
    expect((await post("project.list")).result.items.map(({ name }) => name)).toEqual(["blog", "shop"]);
  });

  test("as an agent give what it would get, and change nothing", async () => {
    const { post, open } = await start();
    const [human, codex] = [await open(), await open({ actor: { kind: "agent", id: "codex" } })];
    await human.remember({ text: "The human's own port", visibility: "private", pin: true });
    const { id } = await codex.remember({ text: "The agent's own port", visibility: "private", pin: true });
    await human.memos.send({ to: "codex", subject: "Unread news", body: "Hello" });
    const before = [await exported(human), await human.get(id)];

    const as = "codex";
    const { text } = (await post("brief", { as })).result;
    expect(text).toContain("Unread news");
    expect(text).not.toContain("The human's own");
    expect(textsOf(await post("recall", { input: { query: "port" }, as }))).toEqual(["The agent's own port"]);
    expect((await post("remember", { input: { text: "No" }, as })).status).toBe(403);
    expect((await post("brief", { as: "nobody" })).status).toBe(404);
    expect((await post("brief", { as: 7 })).status).toBe(400);
    expect([await exported(human), await human.get(id)]).toEqual(before);
    expect(text).toBe((await codex.brief()).text);
  });
});

test("a look as an agent neither renews its lease nor logs an edited page", async () => {
  const { folder, post, open } = await localHome();
  const cwd = repository(join(folder, "shop"));
  const human = await open({ cwd });
  const { folder: pages } = await human.project.on();
  const { id } = await human.todos.add({ title: "Ship it", pool: true });
  const earlier = () => new Date(Date.now() - 40 * 60_000);
  const codex = await open({ actor: { kind: "agent", id: "codex" }, cwd, clock: earlier });
  await codex.todos.claim(id, { lease: "1h" });
  writeFileSync(join(pages, "STATE.md"), "# State\n\nEdited by hand.\n");
  const before = await exported(human);

  const { result } = await post("brief", { as: "codex", place: await placeOf(post, "shop") });
  expect(result.text).toContain("Edited by hand");
  expect(await exported(human)).toEqual(before);
  await (await open({ actor: { kind: "agent", id: "codex" }, cwd })).brief();
  expect((await exported(human)).slice(before.length).map(({ type }) => type)).toContain("todo.renewed");
});

test("a page that is written in the viewer reaches the checkout's file", async () => {
  const { folder, post, open } = await localHome();
  const { folder: pages } = await (await open({ cwd: repository(join(folder, "shop")) })).project.on();
  await post("page.write", {
    input: { name: "billing", text: "# Billing" },
    place: await placeOf(post, "shop"),
  });
  expect(readdirSync(pages)).toContain("billing.md");
  expect(readFileSync(join(pages, "billing.md"), "utf8")).toBe("# Billing\n");
});

test("on a team's server nobody looks through another's agent, or learns of another's private project", async () => {
  const server = await newServer();
  const cwd = repository(join(newHome().folder, "secret-plan"));
  await server.tokenOf("ann");
  await (await server.human("bob")).agents.create("codex");
  await (await server.agent("bob", "codex", { cwd })).remember({ text: "Bob's own", visibility: "private" });
  const admin = await server.tokenOf("ann");
  for (const as of ["codex", "codex@bob"])
    expect((await server.post(admin, "list", { input: { allProjects: true }, as })).status).toBeOneOf([
      400, 403, 404,
    ]);
  expect((await server.post(admin, "project.list")).result.items).toEqual([]);

  const { token } = await server.newToken("bob", { agent: "claude" });
  expect((await server.post(token, "list", { as: "codex" })).status).toBe(403);
  expect((await server.post(await server.tokenOf("bob"), "token.list", { as: "codex" })).status).toBe(403);
});

test("searches that were given up while another ran are dropped", async () => {
  const { post } = await localHome();
  const [asked, release] = [[], new AbortController()];
  onTestFinished(() => release.abort());
  vi.spyOn(recall, "run").mockImplementation(async (_, { query }) => {
    asked.push(query);
    if (query === "s") await vi.waitUntil(() => release.signal.aborted, 30_000);
    return { hits: [] };
  });
  const first = post("recall", { input: { query: "s" } });
  await vi.waitUntil(() => asked.length > 0, 30_000);
  const typing = new AbortController();
  const second = post("recall", { input: { query: "st" } }, { signal: typing.signal }).catch(() => {});
  // Each is a turn of the server, in which it hears of the request, and then of its end.
  await post("list");
  typing.abort();
  await post("list");
  const last = post("recall", { input: { query: "sta" } });
  release.abort();
  await Promise.all([first, second, last]);
  expect(asked).toEqual(["s", "sta"]);
});

test("health has doctor's checks, the keeps and the harnesses that are installed", async () => {
  const home = newHome();
  mkdirSync(join(home.folder, ".codex"));
  const { post } = await spawnViewer({ ...home, env: { ...home.env, HOME: home.folder } });
  const { checks, keeps, harnesses } = (await post("health")).result;
  expect(checks.map(({ name }) => name)).toEqual(home.json(["doctor"]).checks.map(({ name }) => name));
  expect({ keeps, harnesses }).toMatchObject({
    keeps: [],
    harnesses: [{ harness: "codex", state: "not set up" }],
  });
});
