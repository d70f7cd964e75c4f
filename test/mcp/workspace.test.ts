import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { connect } from "../support/mcp.js";
import { newHome, repository } from "../support/scratch.js";

type How = Parameters<typeof connect>[2] & { variables?: object; meta?: object };

const uri = (folder) => pathToFileURL(folder).href;
const codexMeta = (folder) => ({ "x-codex-turn-metadata": { workspaces: { [folder]: {} } } });

/** Two repositories in a user's home folder, which is itself kept in git. Servers start in that folder. */
function world() {
  const { env, folder } = newHome();
  const user = repository(join(folder, "user"));
  const [shop, blog] = ["shop", "my blog"].map((name) => repository(join(user, name)));
  async function start({ variables, meta, ...how }: How = {}) {
    const place = { env: { ...env, HOME: user, ...variables }, folder: user };
    const { client, call } = await connect(place, "ann", how);
    return { client, call: (name, args = {}, own?) => call(name, args, own ?? meta) };
  }
  return { user, shop, blog, start };
}

/** The project that the brief's heading names. */
async function projectOf({ call }, meta?) {
  const [heading] = (await call("brief", {}, meta)).split("\n");
  return heading.replace(/^# Rookery brief (?:for )?/, "");
}
const NONE = "(no project here)";

test.each([
  ["roots", (folder) => ({ roots: () => [uri(folder)] })],
  ["Codex's _meta", (folder) => ({ meta: codexMeta(folder) })],
  ["ROOKERY_WORKSPACE", (folder) => ({ variables: { ROOKERY_WORKSPACE: folder } })],
  ["CLAUDE_PROJECT_DIR", (folder) => ({ variables: { CLAUDE_PROJECT_DIR: folder } })],
])("two workspaces named by %s stay two projects, and answers say which (fault 31)", async (_, naming) => {
  const { shop, blog, start } = world();
  const [first, second] = await Promise.all([shop, blog].map((folder) => start(naming(folder))));
  expect(await first.call("remember", { text: "The port is 6432", key: "port" })).toMatch(/\] in shop\./);
  expect(await second.call("remember", { text: "The port is 8080", key: "port" })).toMatch(/\] in my blog\./);
  expect([await projectOf(first), await projectOf(second)]).toEqual(["shop", "my blog"]);
  const ports = async ({ call }) => (await call("recall", { query: "port" })).match(/port is \d+/g);
  expect([await ports(first), await ports(second)]).toEqual([["port is 6432"], ["port is 8080"]]);
  expect(await ports(await start({ cwd: shop }))).toEqual(["port is 6432"]);
});

test("with no workspace named there is no project, and answers say so", async () => {
  const { shop, start } = world();
  await (await start({ cwd: shop })).call("remember", { text: "The port is 6432" });
  const server = await start();
  expect(await projectOf(server)).toBe(NONE);
  expect(await server.call("recall", { query: "port" })).toMatch(/^Nothing found/);
  expect(await server.call("remember", { text: "Tea at four" })).toMatch(/\] for all projects\./);
  expect(await server.call("page", { memory: "on" })).toMatch(/^ERROR .*no project here/);
});

test("one server follows each call's own workspace, also at once", async () => {
  const { shop, blog, start } = world();
  const server = await start();
  const metas = [codexMeta(shop), codexMeta(blog), undefined, { "x-codex-turn-metadata": "junk" }];
  expect(await Promise.all(metas.map((meta) => projectOf(server, meta)))).toEqual([
    "shop",
    "my blog",
    NONE,
    NONE,
  ]);
});

test("roots that change are followed", async () => {
  const { shop, blog, start } = world();
  let open = [uri(shop)];
  const server = await start({ roots: () => open });
  expect(await projectOf(server)).toBe("shop");
  for (const [roots, project] of [
    [[uri(blog)], "my blog"],
    [[], NONE],
  ] as [string[], string][]) {
    open = roots;
    await server.client.sendRootsListChanged();
    expect(await projectOf(server)).toBe(project);
  }
});

test("ROOKERY_WORKSPACE comes first, then the call, the roots, CLAUDE_PROJECT_DIR and the server's folder", async () => {
  const { user, start } = world();
  const [a, b, c, d, cwd] = ["a", "b", "c", "d", "e"].map((name) => repository(join(user, name)));
  const claude = { cwd, variables: { CLAUDE_PROJECT_DIR: d } };
  const rooted = { ...claude, roots: () => [uri(c)] };
  const called = { ...rooted, meta: codexMeta(b) };
  const told = { ...called, variables: { ...claude.variables, ROOKERY_WORKSPACE: a } };
  const found = [];
  for (const how of [told, called, rooted, claude, { cwd }]) found.push(await projectOf(await start(how)));
  expect(found).toEqual(["a", "b", "c", "d", "e"]);
});

test("a variable that the harness left unfilled names no workspace", async () => {
  const { shop, start } = world();
  const variables = { ROOKERY_WORKSPACE: `\${workspaceFolder}` };
  expect(await projectOf(await start({ variables, roots: () => [uri(shop)] }))).toBe("shop");
});

test.each([
  ["plainly", (folder) => uri(folder)],
  ["with a last slash", (folder) => `${uri(folder)}/`],
  [
    "through a link",
    (folder) => {
      symlinkSync(folder, `${folder}-link`);
      return uri(`${folder}-link`);
    },
  ],
])("of several roots, the one that the server runs in is used, if named %s", async (_, written) => {
  const { shop, blog, start } = world();
  const cwd = join(shop, "src");
  mkdirSync(cwd);
  const roots = [uri(blog), written(shop)];
  expect(await projectOf(await start({ cwd, roots: () => roots }))).toBe("shop");
});

test("the first root is used when the server runs in none, or in the user's home folder", async () => {
  const { user, shop, blog, start } = world();
  const cwd = repository(`${shop}ping`);
  expect(await projectOf(await start({ cwd, roots: () => [blog, shop].map(uri) }))).toBe("my blog");
  expect(await projectOf(await start({ roots: () => [shop, user].map(uri) }))).toBe("shop");
});

test("a root that is no path here does not hide the others", async () => {
  const { shop, start } = world();
  expect(await projectOf(await start({ roots: () => ["file:///a%2Fb", uri(shop)] }))).toBe("shop");
});

test.each([
  ["fails", () => Promise.reject(new Error("No roots today"))],
  ["never answers", () => new Promise(() => {})],
])("a client whose list of roots %s is still served", async (_, roots) => {
  const { shop, start } = world();
  expect(await projectOf(await start({ roots, variables: { CLAUDE_PROJECT_DIR: shop } }))).toBe("shop");
});

test("in the protocol that has no request for roots, the call's workspace is used", async () => {
  const { shop, blog, start } = world();
  const server = await start({ options: { versionNegotiation: { mode: "auto" } }, roots: () => [uri(blog)] });
  expect(server.client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
  expect(await projectOf(server, codexMeta(shop))).toBe("shop");
});
