// Installs the package outside the checkout, from a tarball and from a git URL, and uses what was installed.
// The tarball holds dist/ as it is. The git URL builds the last commit.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const folder = mkdtempSync(join(tmpdir(), "rookery-install-"));

function npm(cwd, ...args) {
  // What `npm run` set for this package must not steer the installs.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(?:package|lifecycle|config_(?:local_)?prefix)/.test(name),
    ),
  );
  execFileSync(
    process.execPath,
    [process.env.npm_execpath, ...args, "--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"],
    { cwd, env, stdio: ["ignore", "ignore", "inherit"] },
  );
}

function runIn(cwd, file, args, input = "") {
  const env = { PATH: process.env.PATH, HOME: cwd };
  return execFileSync(file, args, { cwd, env, input, encoding: "utf8", stdio: ["pipe", "pipe", "inherit"] });
}

async function checkCommand(name, source) {
  const prefix = join(folder, name);
  mkdirSync(prefix);
  npm(prefix, "install", "--global", "--prefix", prefix, source);
  const rookery = (args, input) => runIn(prefix, join(prefix, "bin", "rookery"), args, input);
  const { id } = JSON.parse(rookery(["remember", "Staging listens on 6432", "--at", "yesterday", "--json"]));
  assert.equal(JSON.parse(rookery(["recall", "which port is staging on?", "--json"])).hits[0].id, id);
  const params = {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "check", version: "1" },
  };
  const hello = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
  assert.equal(JSON.parse(rookery(["mcp", "--as", "check"], hello)).result.serverInfo.name, "rookery");
  await checkViewer(prefix, join(prefix, "bin", "rookery"), id);
  checkKeychain(prefix, join(prefix, "bin", "rookery"));
  console.log(
    `Installed from ${name}: the command remembers, recalls, serves MCP and the viewer, and asks the keychain.`,
  );
}

async function checkViewer(cwd, rookery, id) {
  const child = spawn(rookery, ["ui", "--port", "0", "--no-open", "--json"], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  try {
    const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
    const url = new URL(JSON.parse(line).url);
    const page = await (await fetch(url)).text();
    for (const file of ["main.js", "main.css"]) {
      assert.ok(page.includes(file));
      assert.equal((await fetch(new URL(file, url))).status, 200);
    }
    const headers = { Authorization: `Bearer ${url.searchParams.get("token")}` };
    const listed = await fetch(new URL("v1/workspaces/local/list", url), { method: "POST", headers });
    assert.equal((await listed.json()).result.items[0].id, id);
  } finally {
    child.kill();
    await ended;
  }
}

/** Only the native binding can say that the bus is missing, or that the keychain has nothing. */
function checkKeychain(cwd, rookery) {
  runIn(cwd, rookery, [
    "backend",
    "use",
    "remote",
    "--url",
    "https://rookery.invalid",
    "--workspace",
    "none",
  ]);
  const env = { PATH: process.env.PATH, HOME: cwd, DBUS_SESSION_BUS_ADDRESS: `unix:path=${cwd}/no-bus` };
  const { stderr } = spawnSync(rookery, ["whoami"], { cwd, env, encoding: "utf8" });
  assert.match(stderr, /no-bus|Platform|has no credential/);
}

function checkLibrary(tarball) {
  const app = join(folder, "app");
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), '{ "type": "module" }');
  npm(app, "install", tarball);
  writeFileSync(
    join(app, "use.ts"),
    `import { type Hit, open } from "rookery";
     const rookery = await open({ actor: { kind: "agent", id: "app" } });
     await rookery.remember({ text: "typed", tags: ["a"], kind: "lesson", key: null });
     const hits: Hit[] = (await rookery.recall({ query: "typed" })).hits;
     // @ts-expect-error There is no such kind.
     await rookery.remember({ text: "x", kind: "rumour" }).catch(() => {});
     await rookery.close();
     console.log(hits[0]?.text);`,
  );
  runIn(app, process.execPath, [
    resolve("node_modules/typescript/bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "use.ts",
  ]);
  assert.equal(runIn(app, process.execPath, ["use.js"]), "typed\n");
  console.log("Installed as a dependency: the library type-checks and runs.");
}

try {
  npm(".", "pack", "--ignore-scripts", "--pack-destination", folder);
  const tarball = join(folder, readdirSync(folder)[0]);
  execFileSync(process.execPath, ["node_modules/publint/src/cli.js", "run", tarball], { stdio: "inherit" });
  await checkCommand("tarball", tarball);
  checkLibrary(tarball);
  await checkCommand("git", `git+${pathToFileURL(".").href.replace(/\/$/, "")}`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
