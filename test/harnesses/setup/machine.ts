import { spawnSync } from "node:child_process";
import {
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { CLI, scratch } from "../../support/scratch.js";

export const HOMES = {
  claude: ".claude",
  codex: ".codex",
  gemini: ".gemini",
  opencode: ".config/opencode",
  cursor: ".cursor",
  openclaw: ".openclaw",
  hermes: ".hermes",
  grok: ".grok",
  letta: ".letta",
};

/** A user's folder of its own, with these harnesses installed and these files in it. */
export function machine(harnesses = [], files = {}) {
  const folder = scratch();
  const [user, home] = [join(folder, "user"), join(folder, "rookery")];
  const path = (name) => join(user, name);
  const env: Record<string, string> = { PATH: "/usr/bin:/bin", HOME: user, ROOKERY_HOME: home };
  function write(name, text) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(
      path(name),
      typeof text === "string" || Buffer.isBuffer(text) ? text : `${JSON.stringify(text, null, 2)}\n`,
    );
  }
  function run(args, { node = process.execPath, cli = CLI } = {}) {
    return spawnSync(node, [cli, ...args], { cwd: folder, env, encoding: "utf8", maxBuffer: 1e8 });
  }
  function json(args, how = {}) {
    const { status, stdout } = run([...args, "--json"], how);
    return { exit: status, ...JSON.parse(stdout) };
  }
  mkdirSync(user);
  for (const harness of harnesses) mkdirSync(path(HOMES[harness]), { recursive: true });
  for (const [name, text] of Object.entries(files)) write(name, text);
  const read = (name) => readFileSync(path(name), "utf8");
  return {
    folder,
    user,
    home,
    env,
    path,
    write,
    read,
    run,
    json,
    parsed: (name) => JSON.parse(read(name)),
    setup: (...args) => json(["setup", "--yes", ...args]),
    /** Every file, folder, link and mode in the user's folder. */
    snapshot: () =>
      Object.fromEntries(readdirSync(user, { recursive: true }).map((name) => [name, describe(path(name))])),
  };
}

function describe(path) {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return { link: readlinkSync(path) };
  return { mode: stats.mode, text: stats.isFile() ? readFileSync(path, "latin1") : undefined };
}

/** Copies the built package, and gives its command. */
export function installAt(folder) {
  for (const name of ["dist", "skill", "plugins"]) {
    cpSync(name, join(folder, name), {
      recursive: true,
      filter: (path) => !/dist.(?:types|chunks)|plugins.claude/.test(path),
    });
  }
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  return join(folder, "dist", "cli.cjs");
}
