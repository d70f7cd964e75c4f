import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { openDatabase } from "../../src/adapters/http/database.js";
import { logTo } from "../../src/adapters/http/observe.js";
import { startServer } from "../../src/adapters/http/start.js";
import { Workspace } from "../../src/adapters/http/workspace.js";
import { operatorToken } from "../../src/features/team/first-token.js";
import { open } from "../../src/index.js";
import { CLI, cleanEnv, finished, scratch } from "./scratch.js";

let workspaces = 0;

/** A server in this process, with a new workspace. `settings` are those of `serve`. */
export async function newServer(settings = {}, home = join(scratch(), "server-home")) {
  const logs = [];
  const log = logTo((line) => logs.push(line));
  const running = await startServer(home, { port: 0, ...settings }, log, () => {});
  let stopped;
  const stop = () => (stopped ??= running.stop());
  onTestFinished(stop);
  return { ...teamAt(`http://127.0.0.1:${running.port}`, home, settings.databaseUrl), logs, stop };
}

/** `rookery serve` as a process of its own. */
export function spawnServer(home, args = []) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  return spawnListener(["serve", "--home", home, ...port, ...args], { env: cleanEnv() });
}

/** A command that prints one line and then runs until it is stopped. */
export async function spawnListener(args, options) {
  const child = spawn(process.execPath, [CLI, "--json", ...args], options);
  const ended = finished(child);
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });
  const [line] = await once(createInterface(child.stdout), "line");
  return { ...JSON.parse(line), child, ended };
}

/** Every way into a workspace of the server at `url`. */
export function teamAt(url, serverHome, databaseUrl, workspace = `team-${process.pid}-${++workspaces}`) {
  const tokens = new Map();

  /** As whoever runs the server makes one. The first member is the admin. */
  async function newToken(member, options = {}) {
    const database = await openDatabase(serverHome, databaseUrl, 2);
    const host = new Workspace(database, workspace);
    try {
      return await operatorToken(host.host(), { member, ...options });
    } finally {
      await host.close();
      await database.close();
    }
  }
  async function tokenOf(member) {
    if (!tokens.has(member)) tokens.set(member, (await newToken(member)).token);
    return tokens.get(member);
  }
  async function openWith(token, options = {}) {
    const rookery = await open({
      home: join(scratch(), "home"),
      server: { url, workspace, token },
      ...options,
    });
    onTestFinished(() => rookery.close());
    return rookery;
  }
  async function post(token, name, body = {}, headers = {}) {
    const response = await fetch(`${url}/v1/workspaces/${workspace}/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}`, ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, ...(await response.json()) };
  }

  return {
    url,
    workspace,
    serverHome,
    newToken,
    tokenOf,
    openWith,
    post,
    another: () => teamAt(url, serverHome, databaseUrl),
    /** The same workspace, as a proxy or another process serves it. */
    through: (other) => teamAt(other, serverHome, databaseUrl, workspace),
    human: async (member, options = {}) => openWith(await tokenOf(member), options),
    agent: async (member, id, options = {}) =>
      openWith(await tokenOf(member), { actor: { kind: "agent", id }, ...options }),
    /** A home that uses the server, and its command line. */
    async machine(token) {
      const machine = newMachine(token === undefined ? {} : { ROOKERY_TOKEN: token });
      await machine.json(["backend", "use", "remote", "--url", url, "--workspace", workspace]);
      return machine;
    },
  };
}

/** Its commands do not block this process, in which a server may run. */
export function newMachine(extra = {}) {
  const folder = scratch();
  const home = join(folder, "home");
  const env = cleanEnv({ HOME: folder, ROOKERY_HOME: home, ...extra });
  function cli(args, { input = "", env: more = {}, ...options } = {}) {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: folder,
      env: { ...env, ...more },
      ...options,
    });
    child.stdin.end(input);
    return finished(child);
  }
  async function json(args, options = {}) {
    const { status, stdout } = await cli(["--json", ...args], options);
    return { exit: status, ...JSON.parse(stdout) };
  }
  return { folder, home, env, cli, json };
}
