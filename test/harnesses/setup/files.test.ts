import {
  chmodSync,
  cpSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HARNESS_NAMES } from "../../../src/harnesses/list.js";
import { JSONC } from "../../../src/harnesses/setup/formats/json.js";
import { installAt, machine } from "./machine.js";
import { ALL_FILES } from "./samples.js";

const GEMINI = ".gemini/settings.json";
const SKILL = ".agents/skills/rookery-memory/SKILL.md";

test.each([
  ["claude", ".claude/settings.json", '{\n  "hooks": {"Stop": [', /not valid JSON/],
  ["claude", ".claude.json", '{"a": 1}\n{"b": 2}\n', /not valid JSON/],
  ["codex", ".codex/config.toml", '[mcp_servers.other]\ncommand = "np', /not valid TOML/],
  ["hermes", ".hermes/config.yaml", "hooks: [a,\nmodel: }", /not valid YAML/],
  ["hermes", ".hermes/config.yaml", "a: 1\n---\nb: 2\n", /not valid YAML/],
  ["openclaw", ".openclaw/openclaw.json", "{ a: 'b", /not valid JSON5/],
  ["gemini", GEMINI, '{"hooks": "none"}', /"hooks", which should be an object/],
  ["gemini", GEMINI, '{"hooks": {"AfterAgent": {}}}', /should be a list/],
  ["gemini", GEMINI, Buffer.from("\ufeff{}", "utf16le"), /not UTF-8/],
])("%s: %s is named and left alone, and other harnesses go on (%#)", (harness, name, text, problem) => {
  const { path, setup, snapshot } = machine([harness, "cursor"], { [name]: text });
  const before = snapshot();
  const { exit, error, changes } = setup("--force");
  expect([exit, error.file]).toEqual([2, path(name)]);
  expect(error.message).toMatch(problem);
  expect(error.message).toContain(path(name));
  expect([...new Set(changes.map((change) => change.harness))]).toEqual(["cursor"]);
  setup("cursor", "--remove");
  expect(snapshot()).toEqual(before);
});

function linked(mode, text = '{ "theme": "dark" }\n') {
  const computer = machine(["gemini"], { "dotfiles/gemini.json": text });
  chmodSync(computer.path("dotfiles/gemini.json"), mode);
  symlinkSync("../dotfiles/gemini.json", computer.path(GEMINI));
  return computer;
}

test.each([0o600, 0o664])("a link stays a link, and its target keeps the mode %d", (mode) => {
  const { path, setup, snapshot, parsed } = linked(mode);
  const before = snapshot();
  setup();
  expect(lstatSync(path(GEMINI)).isSymbolicLink()).toBe(true);
  expect(statSync(path(GEMINI)).mode & 0o777).toBe(mode);
  expect(Object.keys(parsed("dotfiles/gemini.json"))).toEqual(["theme", "mcpServers", "hooks"]);
  setup("--remove");
  expect(snapshot()).toEqual(before);
});

test("a read-only target stays, and the error says what to add by hand", () => {
  const { path, setup, snapshot } = linked(0o444);
  const before = snapshot();
  const { exit, error } = setup();
  expect(exit).toBe(5);
  expect(error.message).toContain(path(GEMINI));
  expect(error.message).toMatch(/by hand.*"rookery".*hook --harness gemini/s);
  expect(snapshot()).toEqual(before);
});

test("a link that leads nowhere is not replaced", () => {
  const { path, setup } = linked(0o600);
  rmSync(path("dotfiles"), { recursive: true });
  expect(setup().error.message).toMatch(/settings.json is a link to a file that does not exist/);
  expect(lstatSync(path(GEMINI)).isSymbolicLink()).toBe(true);
});

test("a new settings file is private", () => {
  const { path, setup } = machine(["gemini"]);
  setup();
  expect(statSync(path(GEMINI)).mode & 0o777).toBe(0o600);
});

test("a write that fails takes back the harness's other edits", () => {
  const { path, setup, snapshot } = machine(["grok"]);
  symlinkSync("gone", path(".grok/hooks"));
  const before = snapshot();
  expect(setup()).toMatchObject({ exit: 1, error: { code: "storage" }, changes: [] });
  expect(snapshot()).toEqual(before);
});

test.each([
  ["server", { mcpServers: { rookery: { command: "mine", env: { ROOKERY_TOKEN: "hunter2" } } } }],
  ["hook", { hooks: { AfterAgent: [{ hooks: [{ command: "mine && rookery hook --harness gemini" }] }] } }],
])("a %s that setup did not write is replaced only by --force, which saves it", (_part, settings) => {
  const { setup, snapshot, read } = machine(["gemini"], { [GEMINI]: settings });
  const [before, text] = [snapshot(), read(GEMINI)];
  expect(setup()).toMatchObject({ exit: 4, error: { message: expect.stringContaining("--force") } });
  expect(setup("--remove", "--force")).toMatchObject({ exit: 0, changes: [] });
  expect(snapshot()).toEqual(before);

  const { exit, changes } = setup("--force");
  expect(exit).toBe(0);
  expect(read(GEMINI)).not.toContain("mine");
  expect(readFileSync(changes.find(({ backup }) => backup).backup, "utf8")).toBe(text);
  expect(JSON.stringify(changes)).not.toContain("hunter2");
  expect(setup().changes).toEqual([]);
});

test("a server of the user's is seen in either of OpenCode's files", () => {
  const { setup } = machine(["opencode"], {
    ".config/opencode/opencode.jsonc": {},
    ".config/opencode/opencode.json": { mcp: { rookery: { command: ["mine"] } } },
  });
  expect(setup().exit).toBe(4);
});

test("what the user tuned in Rookery's entries stays, and a doubled or retired hook goes", () => {
  const { setup, parsed, write } = machine(["gemini"]);
  setup();
  const tuned = parsed(GEMINI);
  tuned.mcpServers.rookery.trust = true;
  tuned.hooks.AfterAgent[0].hooks[0].timeout = 99_000;
  tuned.hooks.AfterAgent[0].hooks.push({ type: "command", command: "notify" });
  const own = tuned.hooks.SessionStart;
  write(GEMINI, { ...tuned, hooks: { ...tuned.hooks, SessionStart: [...own, ...own], Notification: own } });
  setup();
  expect(parsed(GEMINI)).toEqual(tuned);
  setup("--remove");
  expect(parsed(GEMINI)).toEqual({
    hooks: { AfterAgent: [{ hooks: [{ type: "command", command: "notify" }] }] },
  });
});

test("a skill that the user reworded stays, unless forced", () => {
  const { setup, read, write } = machine(["gemini"]);
  setup();
  write(SKILL, "My words.\n");
  expect(setup()).toMatchObject({
    exit: 0,
    changes: [],
    harnesses: [{ notes: [expect.stringContaining("stays")] }],
  });
  setup("--remove");
  expect(read(SKILL)).toBe("My words.\n");
  setup("--force");
  expect(read(SKILL)).toBe(readFileSync("skill/rookery-memory/SKILL.md", "utf8"));
});

test("a plugin of the user's by the same name is a conflict", () => {
  const name = ".config/opencode/plugins/rookery.js";
  const { setup, read } = machine(["opencode"], { [name]: "// mine\n" });
  expect([setup().exit, setup("--remove").changes, read(name)]).toEqual([4, [], "// mine\n"]);
});

test("--remove leaves a skill that came some other way", () => {
  const { path, setup } = machine(["claude"]);
  cpSync("skill", path(".claude/skills"), { recursive: true });
  expect(setup("--remove")).toMatchObject({ exit: 0, changes: [] });
});

test("a new release replaces the files of the old one, and drops those it lacks", () => {
  const { folder, json, setup, snapshot } = machine(["gemini"]);
  const cli = installAt(join(folder, "copy"));
  const skill = join(folder, "copy/skill/rookery-memory");
  writeFileSync(join(skill, ".DS_Store"), Buffer.from([0xff, 0]));
  writeFileSync(join(skill, "SKILL.md"), "Older.\n");
  mkdirSync(join(skill, "older"));
  writeFileSync(join(skill, "older/page.md"), "Older.\n");
  const before = snapshot();
  expect(json(["setup", "--yes"], { cli }).exit).toBe(0);
  const changes = setup().changes.filter(({ kind }) => kind === "skill");
  expect(changes.map(({ action, path }) => [action, path.split("/").at(-1)])).toEqual([
    ["edit", "SKILL.md"],
    ["delete", "page.md"],
  ]);
  setup("--remove");
  expect(snapshot()).toEqual(before);
});

test("with a damaged manifest, removal still finds every entry", () => {
  const { home, setup, snapshot } = machine([...HARNESS_NAMES], ALL_FILES);
  const files = () => Object.entries(snapshot()).filter(([, { text }]) => text !== undefined);
  const before = files();
  setup();
  writeFileSync(join(home, "setup/manifest.json"), "{");
  expect(setup("--remove").exit).toBe(0);
  expect(files()).toEqual(before);
});

test.each([
  ["codex", ".codex/config.toml", '[mcp_servers.rookery]\ncommand = "mine"\n', /^\s*$/],
  ["gemini", GEMINI, { mcpServers: { rookery: { command: "mine" } } }, /^\{\s*\}\s*$/],
])("%s: a file that held only what --force replaced outlasts --remove", (harness, name, text, left) => {
  const { setup, read } = machine([harness], { [name]: text });
  expect([setup("--force").exit, setup("--remove").exit]).toEqual([0, 0]);
  expect(read(name)).toMatch(left);
});

test("JSON that is cut off is reported at its end, and another fault where it is", () => {
  const whole = '{\n  "a": [1, {"b": true}],\n  "c": {\n    "d": "e"\n  }\n}';
  for (let length = 1; length < whole.length; length++) {
    const text = whole.slice(0, length);
    const line = text.trimEnd().split("\n").length;
    expect(() => JSONC.parse(text)).toThrow(new RegExp(`cut off at line ${line}$|\\(${line}:(?!1\\))`));
  }
  expect(() => JSONC.parse(whole.replace("[1,", "[1"))).toThrow("(2:");
});

test("Codex's steps say how its shell reaches the home", () => {
  expect(machine(["codex"]).setup().harnesses[0].steps.join()).toContain("--add-dir");
});
