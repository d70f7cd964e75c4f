import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { HOMES, machine } from "../harnesses/setup/machine.js";
import { repository } from "../support/scratch.js";

const WITH_SUBAGENTS = ["claude", "codex", "gemini", "opencode", "cursor", "grok", "letta"];
const actions = ({ files }) =>
  Object.fromEntries(files.map(({ file, action }) => [file.split("/").at(-1), action]));

function put(home, name, text = `---\nname: ${name}\n---\n`) {
  mkdirSync(join(home, "personas"), { recursive: true });
  writeFileSync(join(home, "personas", `${name}.md`), text);
}

test("each harness with subagents gets files that parse; twice changes nothing; --remove takes them out", () => {
  const { json, read, path, snapshot, folder, home } = machine(Object.keys(HOMES));
  const [description, context] = ['Use when: "tests" fail # often', "Say \"\"\" and ''' and C:\\new\n---"];
  json([
    "persona",
    "new",
    "2048",
    "--description",
    `${description}.`,
    "--triggers",
    "ci",
    "--context",
    context,
  ]);
  for (const name of ["Ревизор", "校对员"]) put(home, name);
  repository(folder);
  expect(json(["persona", "new", "Local", "--project"]).exit).toBe(0);
  const before = snapshot();

  expect([...new Set(json(["persona", "export"]).files.map(({ harness }) => harness))]).toEqual(
    WITH_SUBAGENTS,
  );
  for (const harness of WITH_SUBAGENTS) {
    const agents = `${HOMES[harness]}/agents`;
    expect(readdirSync(path(agents)).map((name) => name.replace(/(?<=persona)-\w+|\.\w+$/g, ""))).toEqual([
      "2048",
      "domain-researcher",
      "memory-keeper",
      "persona",
      "persona",
    ]);
    const text = read(`${agents}/2048.${harness === "codex" ? "toml" : "md"}`);
    const [, front, body] = /^---\n(.*?)\n---\n(.*)/s.exec(text) ?? [];
    expect(
      harness === "codex" ? { ...parseToml(text) } : { ...parse(front), developer_instructions: body },
    ).toEqual({
      ...(harness === "opencode" ? { mode: "subagent" } : { name: "2048" }),
      description: `${description}. Use for: ci.`,
      developer_instructions: expect.stringContaining(context),
    });
  }
  const written = snapshot();
  expect(new Set(Object.values(actions(json(["persona", "export"]))))).toEqual(new Set(["unchanged"]));
  expect(snapshot()).toEqual(written);
  json(["persona", "export", "--remove"]);
  expect(snapshot()).toEqual(before);
});

test("it follows the personas, and leaves the files that the user wrote or changed", () => {
  const { json, read, write, home } = machine(["claude"], {
    ".claude/agents/memory-keeper.md": Buffer.from("caf\xe9", "latin1"),
    ".claude/agents/mine.md": "Mine",
  });
  for (const name of ["baker", "cook", "smith"]) put(home, name);
  json(["persona", "export"]);
  write(".claude/agents/domain-researcher.md", "Edited");
  rmSync(join(home, "personas/cook.md"));
  put(home, "baker", "---\nname: baker\n---\nRye");
  put(home, "smith", "Broken");
  const kept = { "memory-keeper.md": "kept", "domain-researcher.md": "kept" };
  const result = json(["persona", "export", "claude"]);
  expect(actions(result)).toEqual({
    ...kept,
    "baker.md": "written",
    "cook.md": "removed",
    "smith.md": "removed",
  });
  expect(result.warnings).toEqual([expect.stringContaining("smith.md, line 1")]);
  expect(actions(json(["persona", "export", "--remove"]))).toEqual({
    "domain-researcher.md": "kept",
    "baker.md": "removed",
  });
  expect(
    ["mine", "domain-researcher", "memory-keeper"].map((name) => read(`.claude/agents/${name}.md`)),
  ).toEqual(["Mine", "Edited", "caf\ufffd"]);
});

test("it creates no harness's home", () => {
  const { json, snapshot } = machine(["hermes"]);
  const before = snapshot();
  expect(json(["persona", "export"])).toMatchObject({ exit: 0, files: [] });
  expect(["codex", "hermes", "emacs"].map((name) => json(["persona", "export", name]).exit)).toEqual([
    3, 2, 2,
  ]);
  expect(snapshot()).toEqual(before);
});

test("setup and export each take out only their own files", () => {
  const { json, setup, snapshot, path, run } = machine(["claude"]);
  const before = snapshot();
  setup();
  json(["persona", "export"]);
  expect(run(["setup", "claude", "--status"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("current"),
  });
  expect(setup("--remove").exit).toBe(0);
  expect([".claude/skills", ".claude/agents/memory-keeper.md"].map((name) => existsSync(path(name)))).toEqual(
    [false, true],
  );
  json(["persona", "export", "--remove"]);
  expect(snapshot()).toEqual(before);
});
