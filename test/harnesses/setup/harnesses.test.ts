import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { evaluate, parse as parseJson5 } from "@humanwhocodes/momoa";
import { split } from "shlex";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { parse as parseYaml, stringify as toYaml } from "yaml";
import { HARNESS_NAMES, harnessNamed } from "../../../src/harnesses/list.js";
import { CLI } from "../../support/scratch.js";
import { machine } from "./machine.js";
import { ALL_FILES, LIVED_IN } from "./samples.js";

/** The server's file and place, the hooks' file, and the folder of skills. */
const PLACES = {
  claude: [".claude.json", "mcpServers.rookery", ".claude/settings.json", ".claude"],
  codex: [".codex/config.toml", "mcp_servers.rookery", ".codex/hooks.json", ".agents"],
  gemini: [".gemini/settings.json", "mcpServers.rookery", ".gemini/settings.json", ".agents"],
  opencode: [
    ".config/opencode/opencode.jsonc",
    "mcp.rookery",
    ".config/opencode/plugins/rookery.js",
    ".agents",
  ],
  cursor: [".cursor/mcp.json", "mcpServers.rookery", ".cursor/hooks.json", ".agents"],
  openclaw: [
    ".openclaw/openclaw.json",
    "mcp.servers.rookery",
    ".openclaw/extensions/rookery/index.js",
    ".agents",
  ],
  hermes: [".hermes/config.yaml", "mcp_servers.rookery", ".hermes/config.yaml", ".hermes"],
  grok: [".grok/config.toml", "mcp_servers.rookery", ".grok/hooks/rookery.json", ".agents"],
  letta: [".letta/settings.json", "agents.0.mcpServers.0", ".letta/settings.json", ".letta"],
};

function parse(name, text) {
  if (name.endsWith(".toml")) return parseToml(text);
  if (name.endsWith(".yaml")) return parseYaml(text, { version: "1.1" });
  return evaluate(parseJson5(text, { mode: "json5" }));
}

/** The words of Rookery's hook, for each time that an event runs it. */
function hooksIn(name, text, harness) {
  if (name.endsWith(".js")) {
    const words = JSON.parse(/^const COMMAND = (.*);$/m.exec(text)[1]);
    return Object.keys(harnessNamed(harness).events).map((event) => [event, words]);
  }
  const { hooks } = parse(name, text);
  return Object.keys(hooks).flatMap((event) =>
    hooks[event]
      .flatMap((item) => item.hooks ?? [item])
      .filter(({ command }) => command !== "notify --all")
      .map(({ command }) => [event, split(command)]),
  );
}

describe.each(HARNESS_NAMES)("%s", (harness) => {
  test("is shown first, set up once, and removed to the byte", () => {
    const { home, snapshot, json, setup, read } = machine([harness], LIVED_IN[harness]);
    const [serverFile, place, hooksFile, skills] = PLACES[harness];
    const before = snapshot();

    const shown = json(["setup"]);
    expect(shown).toMatchObject({ exit: 0, applied: false });
    expect([snapshot(), existsSync(home)]).toEqual([before, false]);
    expect(setup()).toMatchObject({ exit: 0, applied: true, changes: shown.changes });

    const command = (...words) => [process.execPath, CLI, ...words, harness, "--home", home];
    const entry = place.split(".").reduce((value, key) => value[key], parse(serverFile, read(serverFile)));
    expect([entry.command, entry.args ?? []].flat()).toEqual(command("mcp", "--as"));
    const hooks = hooksIn(hooksFile, read(hooksFile), harness);
    expect(hooks.map(([event]) => event).toSorted()).toEqual(
      Object.keys(harnessNamed(harness).events).toSorted(),
    );
    for (const [, words] of hooks) expect(words).toEqual(command("hook", "--harness"));
    for (const name of ["rookery-memory/SKILL.md", "rookery-memory/references/saving.md"])
      expect(read(`${skills}/skills/${name}`)).toBe(readFileSync(`skill/${name}`, "utf8"));
    expect(json(["agent", "show", harness])).toMatchObject({ exit: 0, id: harness });

    const after = snapshot();
    expect(setup()).toMatchObject({ exit: 0, changes: [] });
    expect(snapshot()).toEqual(after);
    expect(json(["setup", "--remove"]).changes).not.toEqual([]);
    expect(snapshot()).toEqual(after);
    expect(setup("--remove").exit).toBe(0);
    expect(snapshot()).toEqual(before);
    expect(existsSync(join(home, "setup/manifest.json"))).toBe(false);
  });
});

test("homes with no files are left empty again", () => {
  const { snapshot, setup } = machine([...HARNESS_NAMES]);
  const before = snapshot();
  expect(setup().harnesses.map(({ harness, error }) => error ?? harness)).toEqual(HARNESS_NAMES);
  expect(setup().changes).toEqual([]);
  setup("--remove");
  expect(snapshot()).toEqual(before);
});

test("while set up, every setting and comment stays, and instruction files are not touched", () => {
  const { setup, read } = machine([...HARNESS_NAMES], ALL_FILES);
  expect(setup().exit).toBe(0);
  for (const [name, text] of Object.entries<string>(ALL_FILES)) {
    // The old text is still there, character for character and in order.
    const rest = Array.from(read(name)).reduce(
      (left, character) => (left[0] === character ? left.slice(1) : left),
      text,
    );
    expect([name, rest]).toEqual([name, ""]);
  }
  for (const name of [".claude/CLAUDE.md", ".codex/AGENTS.md"]) expect(read(name)).toBe(ALL_FILES[name]);
  const { mcp_servers: servers, ...others } = parseToml(read(".codex/config.toml"));
  expect([Object.keys(servers), others]).toEqual([
    ["other", "rookery"],
    { model: "x", features: { memories: true } },
  ]);
});

test("files from Windows keep their byte order mark and line breaks", () => {
  const files = Object.entries<string>(ALL_FILES).map(([name, text]) => [
    name,
    `\ufeff${text.replaceAll("\n", "\r\n")}`,
  ]);
  const { snapshot, setup, read } = machine([...HARNESS_NAMES], Object.fromEntries(files));
  const before = snapshot();
  expect(setup().exit).toBe(0);
  expect(files.filter(([name]) => !read(name).startsWith("\ufeff") || /(?<!\r)\n/.test(read(name)))).toEqual(
    [],
  );
  setup("--remove");
  expect(snapshot()).toEqual(before);
});

test("each harness gets its own units and fields, and no record of consent", () => {
  const { setup, parsed, snapshot } = machine([...HARNESS_NAMES]);
  const { harnesses } = setup();
  const timeout = (name, event) => parsed(name).hooks[event][0].hooks[0].timeout;
  expect(timeout(".claude/settings.json", "Stop")).toBe(10);
  expect(timeout(".codex/hooks.json", "SessionEnd")).toBe(3);
  expect(timeout(".gemini/settings.json", "AfterAgent")).toBe(10_000);
  expect(timeout(".letta/settings.json", "Stop")).toBe(10_000);
  expect(parsed(".claude/settings.json").hooks.PreToolUse[0].matcher).toBe(
    harnessNamed("claude").events.PreToolUse.matcher,
  );
  expect(parsed(".cursor/hooks.json").version).toBe(1);
  expect(parsed(".cursor/mcp.json").mcpServers.rookery.env).toEqual({
    ROOKERY_WORKSPACE: "${workspaceFolder}",
  });

  const consent = /trusted_hash|"trust"|approval_mode|hasTrust|allowlist|auto_accept|allowConversationAccess/;
  expect(JSON.stringify(snapshot()).replaceAll("\\", "")).not.toMatch(consent);
  const steps = Object.fromEntries(harnesses.map((report) => [report.harness, report.steps.join(" ")]));
  expect(steps).toMatchObject({
    codex: expect.stringContaining("/hooks"),
    hermes: expect.stringContaining("approve each hook"),
    openclaw: expect.stringContaining("allowConversationAccess"),
  });
});

test.each([
  ["claude", "CLAUDE_CONFIG_DIR", "", ".claude.json"],
  ["codex", "CODEX_HOME", "", "config.toml"],
  ["gemini", "GEMINI_CLI_HOME", ".gemini", "settings.json"],
  ["openclaw", "OPENCLAW_STATE_DIR", "", "openclaw.json"],
  ["openclaw", "OPENCLAW_HOME", ".openclaw", "openclaw.json"],
  ["hermes", "HERMES_HOME", "", "config.yaml"],
  ["grok", "GROK_HOME", "", "config.toml"],
])("%s follows %s, and nothing outside that folder changes", (harness, variable, below, file) => {
  const name = join("else where", below, file);
  const { env, setup, snapshot, read } = machine([harness], { ...LIVED_IN[harness], [name]: "" });
  const outside = () => Object.entries(snapshot()).filter(([path]) => !path.startsWith("else where"));
  const before = outside();
  env[variable] = "~/else where";
  expect(setup().exit).toBe(0);
  expect(read(name)).toContain("--as");
  expect(outside()).toEqual(before);
});

test("XDG_CONFIG_HOME and OPENCLAW_CONFIG_PATH are followed, and a blank variable is not", () => {
  const { env, path, setup, read } = machine(["openclaw", "codex"], {
    "xdg/opencode/opencode.json": {},
    "claw.json5": {},
  });
  Object.assign(env, {
    XDG_CONFIG_HOME: path("xdg"),
    OPENCLAW_CONFIG_PATH: path("claw.json5"),
    CODEX_HOME: "",
  });
  setup();
  for (const name of ["xdg/opencode/opencode.json", "claw.json5", ".codex/config.toml"])
    expect(read(name)).toContain("--as");
});

test("a skill that harnesses share goes with the last of them", () => {
  const { path, setup } = machine(["codex", "gemini"]);
  const skill = path(".agents/skills/rookery-memory/SKILL.md");
  expect(setup().changes.filter((change) => change.path === skill)).toHaveLength(1);
  setup("codex", "--remove");
  expect(existsSync(skill)).toBe(true);
  setup("gemini", "--remove");
  expect(existsSync(path(".agents"))).toBe(false);
});

test("entries are still known after a harness has rewritten its file and added to it", () => {
  const { setup, read, write } = machine(["codex", "hermes"], { ...LIVED_IN.codex, ...LIVED_IN.hermes });
  setup();
  const trust = '\n[hooks.state."hooks.json:stop:1:0"]\ntrusted_hash = "sha256:1"\n';
  write(
    ".codex/config.toml",
    `${read(".codex/config.toml")}${trust}\n[mcp_servers.rookery.tools.remember]\napproval_mode = "approve"\n`,
  );
  const folded = { lineWidth: 30, indentSeq: false, sortMapEntries: true };
  write(".hermes/config.yaml", toYaml(parseYaml(read(".hermes/config.yaml")), folded));
  expect(setup()).toMatchObject({ exit: 0, changes: [] });
  setup("--remove");
  expect(read(".codex/config.toml")).toBe(LIVED_IN.codex[".codex/config.toml"] + trust);
  expect(parseYaml(read(".hermes/config.yaml"))).toEqual(parseYaml(LIVED_IN.hermes[".hermes/config.yaml"]));
});

test("each Letta agent gets the server, also one that comes later", () => {
  const name = ".letta/settings.json";
  const { setup, parsed, write } = machine(["letta"], { [name]: { agents: [{ agentId: "a" }] } });
  setup();
  const later = { agentId: "b", mcpServers: [{ name: "other" }] };
  write(name, { ...parsed(name), agents: [...parsed(name).agents, later] });
  setup();
  expect(parsed(name).agents.map(({ mcpServers }) => mcpServers.map((server) => server.name))).toEqual([
    ["rookery"],
    ["other", "rookery"],
  ]);
  setup("--remove");
  expect(parsed(name)).toEqual({ agents: [{ agentId: "a" }, later] });
});
