import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DatabaseSync } from "@photostructure/sqlite";
import { onTestFinished } from "vitest";
import { open } from "../../src/index.js";

export const CLI = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));
const LIBRARY = new URL("../../dist/index.js", import.meta.url).href;

export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "rookery-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function cleanEnv(extra = {}) {
  return { PATH: process.env.PATH ?? "", HOME: process.env.HOME ?? "", ...extra };
}

/** A new home, with every way into it. */
export function newHome() {
  const folder = scratch();
  const home = join(folder, "home");
  // Commands run in the user's home folder, which is no project.
  const env = cleanEnv({ HOME: folder, ROOKERY_HOME: home });

  async function human(options = {}) {
    const rookery = await open({ home, ...options });
    onTestFinished(() => rookery.close());
    return rookery;
  }
  function cli(args, options = {}) {
    return spawnSync(process.execPath, [CLI, ...args], {
      cwd: folder,
      env,
      encoding: "utf8",
      maxBuffer: 1e8,
      ...options,
    });
  }
  return {
    folder,
    home,
    env,
    human,
    agent: (id, options = {}) => human({ actor: { kind: "agent", id }, ...options }),
    cli,
    json(args, options = {}) {
      const { status, stdout } = cli(["--json", ...args], options);
      return { exit: status, ...JSON.parse(stdout) };
    },
    /** Runs `code` in a process of its own, with the built library's `open` in scope. */
    program(code, ...args) {
      const source = `const { open } = await import(${JSON.stringify(LIBRARY)});\n${code}`;
      return spawn(process.execPath, ["--input-type=module", "-e", source, ...args], { cwd: folder, env });
    },
    /** Reaches past the product, as damage or a newer release would. */
    sql(statement) {
      const db = new DatabaseSync(join(home, "rookery.db"));
      db.exec("PRAGMA foreign_keys = OFF");
      db.exec(statement);
      db.close();
    },
  };
}

export function finished(child) {
  let [stdout, stderr] = ["", ""];
  child.stdout.on("data", (chunk) => (stdout += chunk));
  child.stderr.on("data", (chunk) => (stderr += chunk));
  return new Promise<{ status; stdout; stderr }>((resolve) => {
    child.on("close", (status) => resolve({ status, stdout, stderr }));
  });
}

export function git(cwd, ...args) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  return execFileSync("git", [...identity, ...args], {
    cwd,
    env: cleanEnv(),
    encoding: "utf8",
    stdio: "pipe",
  });
}

export function repository(path, firstCommit = path) {
  mkdirSync(path, { recursive: true });
  git(path, "init", "--initial-branch=main");
  if (firstCommit) git(path, "commit", "--allow-empty", "-m", firstCommit);
  return path;
}

export async function texts(rookery, query, options = {}) {
  return (await rookery.recall({ query, ...options })).hits.map((hit) => hit.text);
}

export async function exported(rookery) {
  const events = [];
  for await (const event of rookery.export()) events.push(event);
  return events;
}

export function jsonLines(values) {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}
