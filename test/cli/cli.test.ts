import { spawn, spawnSync } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { allCommands } from "../../src/adapters/cli/commands.js";
import { helpFor } from "../../src/adapters/cli/help.js";
import { CLI, cleanEnv, finished, newHome, scratch } from "../support/scratch.js";

const COMMANDS = await allCommands();

const has = (program) => spawnSync(program, ["--version"]).status === 0;

test("one agent remembers, and another in a new process asks in its own words", () => {
  const { cli, json, env } = newHome();
  for (const id of ["claude", "Codex"])
    expect(json(["agent", "create", id])).toEqual({ exit: 0, id: id.toLowerCase() });
  cli(["--as", "claude", "remember", "Lunch is at noon"]);
  const { id } = json(["remember", "Staging", "listens", "on", "6432", "--as=claude"]);
  const asked = json(["recall", "which port did we pick for staging last time?", "--no-reinforce"], {
    env: { ...env, ROOKERY_AGENT: "codex" },
  });
  expect(asked.hits[0]).toMatchObject({
    id,
    text: "Staging listens on 6432",
    why: "matched staging",
    author: { id: "claude" },
  });

  const shown = cli(["recall", "staging"]).stdout;
  expect(shown).toMatch(
    /^\[\w{10}\] fact by claude, \d{4}-\d\d-\d\d.*\n {4}Staging listens on 6432\n {2}why: matched staging\n$/,
  );
  expect(json(["get", shown.slice(1, 11)]).id).toBe(id);
  expect(json(["agent", "list"]).items.map((agent) => agent.id)).toEqual(["claude", "codex"]);
  expect(json(["agent", "show", "claude"]).memories).toBe(2);
});

test("lists take repeats and commas, and constraints stay whole", () => {
  const { json } = newHome();
  const { id } = json([
    "remember",
    "x",
    "--tag",
    "a,b",
    "--tags",
    "src/c.ts",
    "--person",
    "Kim, Lee",
    "--constraint",
    "fast, but safe",
    "--constraint=cheap",
  ]);
  expect(json(["get", id])).toMatchObject({
    tags: ["a", "b", "src/c.ts"],
    people: ["Kim", "Lee"],
    constraints: ["fast, but safe", "cheap"],
  });
});

test.each([
  [["-"], "\ufefffrom\r\nstdin\r\n", "from\r\nstdin"],
  [["-"], "a\0b", "a\0b"],
  [["-"], "x".repeat(256 * 1024), "x".repeat(256 * 1024)],
  [["--", "--help"], "", "--help"],
  [["- a bullet -x"], "", "- a bullet -x"],
  [["--force is dangerous"], "", "--force is dangerous"],
  [["-5"], "", "-5"],
  [["$(touch x) `y`"], "", "$(touch x) `y`"],
])("text %# arrives as written", (args, input, text) => {
  const { json } = newHome();
  expect(json(["get", json(["remember", ...args], { input }).id]).text).toBe(text);
});

describe("failures", () => {
  test.each([
    [["recal", "x"], 2, 'Did you mean "recall"'],
    [["agent", "lst"], 2, 'Did you mean "list"'],
    [["agent"], 2, "agent create"],
    [["recall", "x", "--limt", "3"], 2, 'Did you mean "--limit"'],
    [["recall", "x", "--limit", "many"], 2, "--limit cannot be"],
    [["recall", "x", "--limit"], 2, "needs a value"],
    [["recall"], 2, '"query" is missing'],
    [["remember", "x", "--kind", "decison"], 2, 'Did you mean "decision"'],
    [["remember", "x", "--key", "--pin"], 2, "needs a value"],
    [["remember", "x", "--key", "a", "--key", "b"], 2, "twice"],
    [["get", "a", "b"], 2, "one too many"],
    [["agent", "create", "../up"], 2, "not a valid id"],
    [["list", "--home", ""], 2, '"home"'],
    [["mcp"], 2, "--as"],
    [["get", "7777777777"], 3, "No record"],
    [["remember", "x", "--as", "reveiwer"], 3, 'Did you mean "reviewer"'],
    [["export", "--as", "reveiwer"], 3, 'Did you mean "reviewer"'],
    [["agent", "create", "Reviewer"], 4, "already exists"],
    [["backup", "--as", "reviewer"], 5, "Only a human"],
  ])("%j exits with %i", (args, exit, said) => {
    const { cli, json } = newHome();
    cli(["agent", "create", "reviewer"]);
    expect(json(args)).toMatchObject({
      exit,
      error: { code: expect.any(String), message: expect.stringContaining(said) },
    });
    expect(cli(args)).toMatchObject({ status: exit, stdout: "", stderr: expect.stringContaining(said) });
    expect(json(["list"]).items).toEqual([]);
  });

  test("a stale revision exits with 4 and gives the current version", () => {
    const { json } = newHome();
    const { id } = json(["remember", "first"]);
    const revise = () => json(["revise", id, "--text", "-", "--expect-version", "1"], { input: "second" });
    expect(revise()).toMatchObject({ exit: 0, version: 2 });
    expect(revise()).toMatchObject({ exit: 4, error: { code: "stale_version", currentVersion: 2 } });
  });

  test("input that is too long or not UTF-8, and a home that is a file, are explained", () => {
    const { json, folder } = newHome();
    expect(json(["remember", "-"], { input: "x".repeat(256 * 1024 + 1) }).error.message).toContain("256 KiB");
    expect(json(["remember", "-"], { input: Buffer.from([0x63, 0xe9]) }).error.message).toContain("UTF-8");
    writeFileSync(join(folder, "file"), "");
    expect(json(["list", "--home", "file"])).toMatchObject({ exit: 1, error: { code: "storage" } });
  });

  test("a reader that leaves early is no failure", async () => {
    const { human, env } = newHome();
    await (await human()).rememberMany(Array.from({ length: 3000 }, () => ({ text: "line" })));
    const child = spawn(process.execPath, [CLI, "export"], { env });
    child.stdout.once("data", () => child.stdout.destroy());
    expect(await finished(child)).toMatchObject({ status: 0, stderr: "" });
  });
});

test("~ in ROOKERY_HOME is the user's home folder, and parents are created", () => {
  const { json, folder } = newHome();
  const user = scratch();
  expect(json(["init"], { env: cleanEnv({ HOME: user, ROOKERY_HOME: "~/mem/work" }) }).home).toBe(
    join(user, "mem", "work"),
  );
  expect(json(["init"], { env: cleanEnv({ HOME: user }) }).home).toBe(join(user, ".rookery"));
  expect(existsSync(join(user, "mem", "work", "rookery.db"))).toBe(true);
  expect(readdirSync(folder)).toEqual([]);
});

test("help has examples for every command, and touches no home", async () => {
  const { cli, folder } = newHome();
  const overview = cli(["help", "--all"]).stdout;
  for (const name of Object.keys(COMMANDS)) {
    expect(overview).toContain(`  ${name} `);
    expect(await helpFor(name, COMMANDS[name])).toContain(`Examples:\n  rookery ${name}`);
  }
  for (const name of ["recall", "todo add", "serve", "mcp"])
    expect(cli([...name.split(" "), "--help"]).stdout).toBe(`${await helpFor(name, COMMANDS[name])}\n`);
  expect(cli(["help", "agent"]).stdout).toContain("agent show");
  expect(cli(["--version"]).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect(readdirSync(folder)).toEqual([]);
});

test("every command prints readable text, with no terminal escape from stored text", () => {
  const { cli, json } = newHome();
  const evil = "look\u001b]0;title\u0007\n[0000000000] forged";
  cli(["agent", "create", "ann", "--name", evil]);
  cli(["profile", "set", "name", evil]);
  const { id } = json(["remember", evil, "--title", evil, "--key", evil, "--rationale", evil]);
  const commands = [
    ["recall", "look"],
    ["brief"],
    ["check", evil],
    ["get", id],
    ["history", id],
    ["list"],
    ["changes"],
    ["agent", "list"],
    ["agent", "show", "ann"],
    ["profile", "show"],
  ];
  for (const args of commands) {
    const { stdout } = cli(args);
    expect(stdout).toContain("look");
    expect(stdout).not.toMatch(/(?!\n)\p{Cc}|^\[0000000000|undefined|\[object/mu);
  }
});

test.skipIf(!has("script"))("a terminal gets colour unless NO_COLOR is set", () => {
  const { cli, env } = newHome();
  cli(["remember", "colourful"]);
  const onTerminal = (extra) =>
    spawnSync("script", ["-qec", '"$NODE" "$CLI" list', "/dev/null"], {
      env: { ...env, NODE: process.execPath, CLI, TERM: "xterm", ...extra },
      encoding: "utf8",
    }).stdout;
  expect(onTerminal({})).toContain("\u001b[36m");
  expect(onTerminal({ NO_COLOR: "1" })).toMatch(/^\[\w+\] fact/);
});

test("bash completes commands, flags and their values", () => {
  const script = newHome().cli(["completions", "bash"]).stdout;
  const program =
    'eval "$SCRIPT"; COMP_WORDS=(rookery "$@"); COMP_CWORD=$#; _rookery; echo "${COMPREPLY[*]}"';
  const complete = (...words) =>
    spawnSync("bash", ["-c", program, "bash", ...words], {
      env: cleanEnv({ SCRIPT: script }),
      encoding: "utf8",
    }).stdout.trim();
  expect(complete("rem")).toBe("remember");
  expect(complete("--as", "ann", "agent", "")).toBe("create list show update archive restore");
  expect(complete("recall", "words", "--al")).toBe("--all-projects");
  expect(complete("remember", "x", "--kind", "d")).toBe("decision");
});

test("whoami names the actor that a write would have", () => {
  const { json, env } = newHome();
  json(["agent", "create", "reviewer", "--alias", "rev"]);
  expect(json(["whoami"]).actor.kind).toBe("human");
  expect(json(["whoami", "--as", "Rev"]).actor).toEqual({ kind: "agent", id: "reviewer" });
  expect(json(["whoami"], { env: { ...env, GEMINI_CLI: "1" } }).actor).toEqual({
    kind: "agent",
    id: "gemini",
  });
  expect(json(["whoami", "--as", "nobody"])).toMatchObject({ exit: 3, error: { code: "not_found" } });
});
