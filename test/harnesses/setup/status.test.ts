import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HARNESS_NAMES } from "../../../src/harnesses/list.js";
import { installAt, machine } from "./machine.js";
import { ALL_FILES } from "./samples.js";

const GEMINI = ".gemini/settings.json";
const AWKWARD = "My Tools (old)/it's $& $HOME";

/** What `setup --status` says of Gemini, once `doctor` is seen to agree. */
function verdict({ json }, how = {}) {
  const { exit, harnesses } = json(["setup", "gemini", "--status"], how);
  const { state, ok, detail } = harnesses[0];
  const doctor = json(["doctor"], how);
  expect(doctor.checks.at(-1)).toMatchObject({ name: "gemini", state, ok });
  expect([doctor.exit, doctor.ok]).toEqual([exit, ok]);
  return { exit, state, detail };
}

test("every harness is current after setup from an awkward path, and asking changes nothing", () => {
  const { folder, json, snapshot } = machine([...HARNESS_NAMES], ALL_FILES);
  const how = { cli: installAt(join(folder, AWKWARD)) };
  const home = ["--home", join(folder, AWKWARD, "home")];
  json(["setup", "--yes", ...home], how);
  const before = snapshot();
  const { exit, harnesses } = json(["setup", "--status", ...home], how);
  expect(harnesses.map(({ harness, state, detail }) => [harness, state, detail])).toEqual(
    HARNESS_NAMES.map((harness) => [harness, "current", "The server and the hook answer."]),
  );
  expect([exit, snapshot()]).toEqual([0, before]);
});

test("the written hook brings a memory in a shell with no PATH and no variables of Rookery's", () => {
  const { folder, user, json, parsed } = machine(["claude"]);
  json(["setup", "--yes"], { cli: installAt(join(folder, AWKWARD)) });
  json(["remember", "Staging listens on 6432", "--pin", "--global"]);
  const { command } = parsed(".claude/settings.json").hooks.SessionStart[0].hooks[0];
  const { stdout } = spawnSync("/bin/sh", ["-c", command], {
    env: { HOME: user, PATH: join(folder, "nothing") },
    input: JSON.stringify({
      hook_event_name: "SessionStart",
      source: "startup",
      session_id: "s",
      cwd: folder,
    }),
    encoding: "utf8",
  });
  expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toContain("6432");
});

test.each(["Node", "Rookery"])("when %s moves, doctor says so and setup mends it", (moved) => {
  const computer = machine(["gemini", "opencode"]);
  const [old, now] = [join(computer.folder, "old"), join(computer.folder, "now")];
  const from = (place) =>
    moved === "Node" ? { node: join(place, "node") } : { cli: join(place, "dist/cli.cjs") };
  mkdirSync(old);
  if (moved === "Node") copyFileSync(process.execPath, join(old, "node"));
  else installAt(old);
  computer.json(["setup", "--yes"], from(old));
  renameSync(old, now);

  const states = () => {
    const { exit, checks } = computer.json(["doctor"], from(now));
    return [exit, ...checks.slice(-2).map(({ detail }) => detail)];
  };
  const broken = expect.stringMatching(new RegExp(`^broken. ${moved} has moved: .* Run .rookery setup `));
  expect(states()).toEqual([6, broken, broken]);
  expect(computer.json(["setup", "--yes"], from(now)).exit).toBe(0);
  expect(states()).toEqual([0, expect.stringMatching(/^current/), expect.stringMatching(/^current/)]);
  expect(computer.parsed(GEMINI).hooks.AfterAgent).toHaveLength(1);
});

test("a missing hook or skill is outdated, a server of the user's conflicts, and a cut file is broken", () => {
  const computer = machine(["gemini"]);
  const { setup, parsed, write, read, path } = computer;
  setup();
  const good = parsed(GEMINI);
  write(GEMINI, { ...good, hooks: { ...good.hooks, AfterAgent: [] } });
  expect(verdict(computer)).toMatchObject({
    exit: 6,
    state: "outdated",
    detail: expect.stringContaining(path(GEMINI)),
  });
  write(GEMINI, good);
  rmSync(path(".agents"), { recursive: true });
  expect(verdict(computer)).toMatchObject({
    exit: 6,
    state: "outdated",
    detail: expect.stringContaining("SKILL.md"),
  });
  write(GEMINI, { ...good, mcpServers: { rookery: { command: "mine" } } });
  expect(verdict(computer)).toMatchObject({
    exit: 6,
    state: "conflicting",
    detail: expect.stringContaining("--force"),
  });
  write(GEMINI, read(GEMINI).slice(0, -20));
  expect(verdict(computer)).toMatchObject({
    exit: 6,
    state: "broken",
    detail: expect.stringContaining("not valid JSON"),
  });
});

test.each([
  ["mcp", /The server fails: Cannot start/],
  ["hook", /The hook fails: Cannot start/],
])("an install whose %s command fails is broken, though every file is there", (word, detail) => {
  const computer = machine(["gemini"]);
  const cli = installAt(join(computer.folder, "copy"));
  computer.json(["setup", "--yes"], { cli });
  renameSync(cli, join(cli, "../real.cjs"));
  const failure = `{ console.error("Cannot start"); process.exit(1); }`;
  writeFileSync(cli, `if (process.argv[2] === "${word}") ${failure}\nrequire("./real.cjs");`);
  expect(verdict(computer, { cli })).toEqual({
    exit: 6,
    state: "broken",
    detail: expect.stringMatching(detail),
  });
});

test("a damaged store is broken, and setup is not offered as the cure", () => {
  const { home, setup, json } = machine(["gemini"]);
  setup();
  writeFileSync(join(home, "rookery.db"), "junk".repeat(2000));
  const { exit, harnesses } = json(["setup", "gemini", "--status"]);
  expect([exit, harnesses[0].state]).toEqual([6, "broken"]);
  expect(harnesses[0].detail).not.toContain("rookery setup");
});

test("a server connected by hand is reported, is no fault, and is not started", () => {
  const computer = machine(["gemini"]);
  const mark = computer.path("started");
  computer.write(GEMINI, { mcpServers: { rookery: { command: "touch", args: [mark] } } });
  expect(verdict(computer)).toMatchObject({ exit: 0, state: "conflicting" });
  expect(existsSync(mark)).toBe(false);
});

test("entries that use another home are no fault, and that home is not opened", () => {
  const computer = machine(["gemini"]);
  const other = join(computer.folder, "other");
  computer.setup("--home", other);
  rmSync(other, { recursive: true });
  expect(verdict(computer)).toEqual({ exit: 0, state: "outdated", detail: expect.stringContaining(other) });
  expect(existsSync(other)).toBe(false);
});

test("harnesses without Rookery are listed by status, and left out by doctor", () => {
  const { run, json } = machine(["gemini"], { [GEMINI]: {} });
  expect(run(["setup", "--status"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^gemini +not set up.*\n$/),
  });
  expect(run(["setup", "codex", "--status"]).stdout).toMatch(/^codex +not installed.*\n$/);
  expect(machine().run(["setup", "--status"]).stdout).toContain("No supported harness was found");
  expect(json(["doctor"]).checks.map(({ name }) => name)).not.toContain("gemini");
});

test.each([
  ["claude", ".claude/settings.json", (text) => text.replace("{", '{"disableAllHooks": true,')],
  ["codex", ".codex/config.toml", (text) => `${text}enabled = false\n`],
])("%s, switched off in its own settings, is a warning", (harness, name, switchOff) => {
  const { setup, write, read, run } = machine([harness]);
  setup();
  write(name, switchOff(read(name)));
  expect(run(["doctor"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`warn ${harness}: disabled`),
  });
  expect(run(["setup", harness, "--status"]).stdout).toMatch(/^\w+ +disabled .*\n.* sets /);
});
