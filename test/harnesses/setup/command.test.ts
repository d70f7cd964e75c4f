import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI, finished } from "../../support/scratch.js";
import { machine } from "./machine.js";

const GEMINI = ".gemini/settings.json";

test("without --yes the changes are shown as lines, with the steps that are the user's", () => {
  const { path, run } = machine(["codex"], { ".codex/config.toml": 'model = "x"\n' });
  const { status, stdout } = run(["setup"]);
  expect(status).toBe(0);
  expect(stdout).toContain(`edit ${path(".codex/config.toml")}`);
  expect(stdout).toMatch(
    /create the agent codex.*\+\[mcp_servers\.rookery\].*Your step: Open \/hooks.*none made/s,
  );
});

test.each([
  ['{\n  "password": "hunter2"\n}\n'],
  ['{"mcpServers":{"db":{"command":"npx","args":["postgres://me:hunter2@db"]}},"pin":"hunter2"}'],
])("the changes do not show the user's own values (%#)", (text) => {
  const { stdout } = machine(["gemini"], { [GEMINI]: text }).run(["setup"]);
  expect(stdout).toContain("hook --harness gemini");
  expect(stdout).not.toContain("hunter2");
});

test("a harness that is not installed gets no home", () => {
  const { home, run, setup, snapshot } = machine();
  expect(run(["setup", "--yes"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("No supported harness"),
  });
  expect(setup("codex")).toMatchObject({
    exit: 3,
    error: { message: expect.stringContaining("Codex is not installed") },
  });
  expect(setup("codex", "--remove")).toMatchObject({ exit: 0, changes: [] });
  expect([snapshot(), existsSync(home)]).toEqual([{}, false]);
});

test("names are read in any case, by alias and with commas, and only those harnesses change", () => {
  const { harnesses } = machine(["grok", "claude", "cursor", "codex"]).setup(
    "GrokBot",
    "claude,cursor",
    "grok",
  );
  expect(harnesses.map(({ harness }) => harness)).toEqual(["grok", "claude", "cursor"]);
});

test.each([
  [["claude", "codx"], /no harness "codx".*codex/],
  [[""], /no harness ""/],
  [["--status", "--remove"], /--status changes nothing/],
])("setup %j is bad input, and changes nothing", (args, message) => {
  const { setup, snapshot } = machine(["claude"]);
  const before = snapshot();
  expect(setup(...args)).toMatchObject({ exit: 2, error: { message: expect.stringMatching(message) } });
  expect(snapshot()).toEqual(before);
});

test("an agent that exists is reused, a dry run creates none, and removal keeps them", () => {
  const { json, setup } = machine(["claude", "codex"]);
  json(["agent", "create", "claude"]);
  const agents = () =>
    json(["agent", "list"])
      .items.map(({ id }) => id)
      .toSorted();
  expect(json(["setup"]).changes.filter(({ kind }) => kind === "agent")).toMatchObject([
    { harness: "codex" },
  ]);
  expect(agents()).toEqual(["claude"]);
  setup();
  setup("--remove");
  expect(agents()).toEqual(["claude", "codex"]);
});

test("the default home is not written into the commands", () => {
  const { env, setup, parsed } = machine(["gemini"]);
  delete env.ROOKERY_HOME;
  setup();
  expect(parsed(GEMINI).mcpServers.rookery.args).toEqual([CLI, "mcp", "--as", "gemini"]);
});

test("a setting that keeps Rookery from running is named and left", () => {
  const { setup, parsed } = machine(["claude"], { ".claude/settings.json": { disableAllHooks: true } });
  expect(setup().harnesses[0].notes).toEqual([
    expect.stringMatching(/disableAllHooks to true, so no hook runs/),
  ]);
  expect(parsed(".claude/settings.json").disableAllHooks).toBe(true);
});

/** Runs setup on a terminal, and types what `answer` gives once the question is there. */
function asked({ env }, answer) {
  const child = spawn("script", ["-qec", '"$NODE" "$CLI" setup', "/dev/null"], {
    env: { ...env, NODE: process.execPath, CLI },
  });
  let [shown, answered] = ["", false];
  child.stdout.on("data", (chunk) => {
    shown += chunk;
    if (answered || !shown.includes("[y/N]")) return;
    answered = true;
    child.stdin.write(answer());
  });
  return finished(child);
}

const noTerminal = spawnSync("script", ["--version"]).status !== 0;

test.skipIf(noTerminal).each([
  ["y\n", true],
  ["\n", false],
  ["\x04", false],
])("a terminal asks, and %j makes the changes: %s", async (typed, made) => {
  const computer = machine(["gemini"]);
  const { status, stdout } = await asked(computer, () => typed);
  expect(stdout).toMatch(/hook --harness gemini.*Go ahead\?/s);
  expect([status, existsSync(computer.path(GEMINI))]).toEqual([0, made]);
});

test.skipIf(noTerminal)("a file that changes while the question is open is not overwritten", async () => {
  const computer = machine(["gemini"], { [GEMINI]: {} });
  const { status, stdout } = await asked(computer, () => {
    computer.write(GEMINI, { theme: "dark" });
    return "y\n";
  });
  expect(stdout).toContain("changed after setup read it");
  expect([status, computer.parsed(GEMINI), existsSync(computer.path(".agents"))]).toEqual([
    4,
    { theme: "dark" },
    false,
  ]);
});
