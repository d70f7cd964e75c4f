import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { split } from "shlex";
import { describe, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { allCommands } from "../src/adapters/cli/commands.js";
import { flagsOf } from "../src/adapters/cli/flags.js";
import { loadOperation } from "../src/app.js";
import { connect } from "./support/mcp.js";
import { newProject, put } from "./support/project.js";
import { git, newHome } from "./support/scratch.js";

const COMMANDS = await allCommands();

const SKILL = "skill/rookery-memory/SKILL.md";
const PAGES = readdirSync("skill", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => join("skill", name));

/**
 * What each word in capitals stands for. A command that is quoted with a new one needs a line here.
 * Each use gets a new value, made with `run`, which runs the command line as the skill's reader.
 */
const PLACEHOLDERS = {
  ID: (run, n) => run("remember", `The replica of shard ${n} is in Cork`).id,
  TODO: (run, n) => run("todo", "add", `Part ${n}`, "--pool").id,
  OFFER: (run, n) => run("--as", "codex", "todo", "add", `Part ${n}`, "--to", "claude").id,
  COUNCIL: (run) => run("convene", "Shard it?", "--personas", "data-steward,conductor").id,
  MEMO: (run) => run("--as", "codex", "memo", "send", "claude", "--subject", "Hello", "--body", "Ready?").id,
};
/** Words in capitals that mean themselves. */
const LITERALS = new Set(["INDEX", "STATE", "NEXT", "PROJECT", "DECISIONS", "CONVENTIONS", "GLOSSARY"]);

const read = (page) => readFileSync(page, "utf8");
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
const everywhere = (pattern) => PAGES.flatMap((page) => matches(read(page), pattern));

/** In the order of the page: lines of code blocks, and code within sentences. */
function commandsIn(page) {
  const text = read(page).replaceAll("\\\n", "");
  return matches(text, /((?<=^[ $]*)rookery .+|(?<=`)rookery\s[^`]+(?=`))/gm);
}

describe("the commands that the skill quotes", () => {
  test("are all found, however they are written", () => {
    expect(PAGES.flatMap(commandsIn)).toHaveLength(everywhere(/\b(rookery)\s/g).length);
    expect(commandsIn(SKILL)).toContain("rookery project on");
  });

  test.each(PAGES)("run in order, in an agent's shell: %s", async (page) => {
    const { json, env, root, folder } = await newProject({ "README.md": "# Shop\n" });
    const run = (...args) => json(args, { cwd: root, env: { ...env, CLAUDECODE: "1" } });
    run("agent", "create", "codex");
    if (page.endsWith("sync.md")) {
      git(folder, "init", "--bare", "remote.git");
      put(folder, { "claude/MEMORY.md": "Short.\n" });
      run(
        "keep",
        "init",
        join(folder, "claude"),
        "--agent",
        "claude",
        "--remote",
        join(folder, "remote.git"),
      );
    }
    let uses = 0;
    const filled = (word) => {
      if (!/^[A-Z][A-Z_]+$/.test(word) || LITERALS.has(word)) return word;
      if (!(word in PLACEHOLDERS)) throw new Error(`Add ${word} to PLACEHOLDERS or LITERALS.`);
      return PLACEHOLDERS[word](run, ++uses);
    };
    for (const line of commandsIn(page)) {
      // So that a command which waits finds something at once.
      if (line.includes("--wait")) for (const name of ["TODO", "MEMO"]) filled(name);
      const { exit, error } = run(...split(line).slice(1).map(filled));
      expect({ line, exit, error }).toEqual({ line, exit: 0 });
    }
  });

  test("have every flag that is named without its command", async () => {
    const known = [];
    for (const { load, positionals } of Object.values(COMMANDS))
      known.push(
        ...flagsOf((await load(loadOperation)).fields, positionals).flatMap(({ spellings }) => spellings),
      );
    const named = everywhere(/`--([a-z-]+)/g);
    expect(named).toContain("rationale");
    expect(named.filter((flag) => !known.includes(flag))).toEqual([]);
  });
});

test("the front matter is that of a portable Agent Skill", () => {
  const { name, description, ...others } = parseYaml(/^---\n(.*?)\n---\n/s.exec(read(SKILL))[1]);
  expect([name, others]).toEqual([basename(dirname(SKILL)), {}]);
  expect(name).toMatch(/^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/);
  expect(description).toMatch(/^[^<>\n]{1,1024}$/);
  expect(description).toMatch(/Use .*"memory on".*"memory off"/);
});

test("every link leads to a page, and SKILL.md links to all the others", () => {
  const linksOf = (page) => matches(read(page), /\]\(([^)#]+)/g).map((link) => join(dirname(page), link));
  expect(PAGES.flatMap(linksOf).filter((path) => !existsSync(path))).toEqual([]);
  expect(new Set([SKILL, ...linksOf(SKILL)])).toEqual(new Set(PAGES));
});

test("each MCP tool that it names exists", async () => {
  const { tools } = await (await connect(newHome(), "ann")).client.listTools();
  // A command's name alone, such as `remember`, is offered to those who have only the tools as well.
  const bare = everywhere(/`([a-z_]+)`/g).filter((word) => Object.hasOwn(COMMANDS, word));
  const named = [...everywhere(/`([a-z_]+)`\s+tool/g), ...bare];
  expect(named).toEqual(expect.arrayContaining(["page", "remember"]));
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named));
});
