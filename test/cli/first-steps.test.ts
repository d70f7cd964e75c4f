import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { allCommands, commandGroups } from "../../src/adapters/cli/commands.js";
import { helpOn } from "../../src/adapters/cli/help.js";
import { unknownCommand } from "../../src/adapters/cli/unknown-command.js";
import { machine } from "../harnesses/setup/machine.js";
import { put } from "../support/project.js";
import { listening } from "../support/provider.js";
import { newHome, repository, scratch } from "../support/scratch.js";
import { newServer } from "../support/server.js";

describe("help", () => {
  test("is one screen, of real commands and every group", async () => {
    const help = newHome().cli(["--help"]).stdout;
    expect(help.split("\n").length).toBeLessThanOrEqual(40);
    expect(help.split("\n").filter((line) => line.length > 100)).toEqual([]);
    const named = [...help.matchAll(/^ {2}(\w+) /gm)].map(([, name]) => name);
    expect(Object.keys(await allCommands())).toEqual(expect.arrayContaining(named.slice(0, 12)));
    expect(named.slice(12)).toEqual((await commandGroups()).map(({ name }) => name));
  });

  test("for a group lists its commands, and no command hides the group", async () => {
    const all = await allCommands();
    for (const { name, summary, commands } of await commandGroups()) {
      expect([name, summary === "", name in all]).toEqual([name, false, false]);
      const listed = [...(await helpOn(name)).matchAll(/^ {2}(\S.*?) {2}/gm)].map(([, command]) => command);
      expect(listed).toEqual(Object.keys(commands));
    }
    const { json } = newHome();
    expect(json(["help", "work"]).help).toContain("todo claim");
    expect(json(["help", "nonsense"])).toMatchObject({ exit: 2, error: { code: "invalid_input" } });
  });
});

describe("a word that is no command", () => {
  test.each([
    ["search", '"recall"'],
    ["add", '"remember"'],
    ["RM", '"forget"'],
    ["status", '"rookery"? By itself'],
    ["install", '"setup"'],
    ["memory", "`rookery help memory`"],
    ["todo create", 'mean "add"'],
    ["todo rm", 'mean "cancel"'],
    ["agent add", 'mean "create"'],
    ["todo show", "`rookery get ID`"],
  ])("%s leads to %s", async (typed, hint) => {
    const [first, second] = typed.split(" ");
    expect((await unknownCommand(first, second)).nextStep).toContain(hint);
  });

  test("does nothing but suggest", () => {
    const { cli, folder } = newHome();
    const refused = { status: 2, stdout: "", stderr: expect.stringContaining('Did you mean "remember"') };
    expect(cli(["add", "Lunch is at noon"])).toMatchObject(refused);
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe("with no command", () => {
  test("it follows a new user's steps, and creates no home", () => {
    const { cli, json, folder } = newHome();
    const here = { cwd: repository(join(scratch(), "shop")) };
    expect(json([], here)).toMatchObject({ exit: 0, holds: { memories: 0 }, harnesses: [] });
    expect(cli([], here).stdout).toMatch(/no memories yet.*shop.*Next +Save something/s);
    expect(readdirSync(folder)).toEqual([]);

    cli(["remember", "Prices are cents"], here);
    cli(["todo", "add", "Show cents"], here);
    cli(["remember", "Posts are Markdown"], { cwd: scratch() });
    expect(json([], here)).toMatchObject({
      holds: { memories: 2, todos: 1 },
      project: { name: "shop", holds: { memories: 1, todos: 1 }, hasPages: false },
      next: expect.stringContaining("rookery project on"),
    });
    cli(["project", "on"], here);
    expect(json([], here).next).toContain("rookery brief");
    expect(json(["--as", "nobody"])).toMatchObject({ exit: 3 });
    expect(json(["--nonsense"])).toMatchObject({ exit: 2 });
  });

  test("it says that a clone's pages wait for trust", () => {
    const { json, home } = newHome();
    const cwd = repository(join(scratch(), "shop"));
    put(cwd, { ".rookery/memory/STATE.md": "# State\n" });
    expect(json([], { cwd }).next).toContain("rookery project trust");
    expect(existsSync(home)).toBe(false);
  });

  test("it tells which harnesses are wired", () => {
    const { json, write, folder } = machine(["claude", "gemini"]);
    const states = (...args) => json(args).harnesses.map(({ harness, state }) => `${harness}: ${state}`);
    expect(json([]).next).toContain("rookery setup");
    json(["setup", "claude", "--yes"]);
    expect(states()).toEqual(["claude: wired", "gemini: not wired"]);
    write(".gemini/settings.json", "{ broken");
    expect(states("--home", join(folder, "other"))).toEqual([
      "claude: wired to another home",
      "gemini: unreadable settings",
    ]);
  });

  test.each([
    ["rookery.db", "rookery repair"],
    ["needs-repair", "rookery repair"],
    ["backend.json", "rookery backend use"],
  ])("it names the way out of a bad %s", (file, step) => {
    const { cli, json, home } = newHome();
    cli(["remember", "Lunch is at noon"]);
    writeFileSync(join(home, file), "garbage");
    const next = expect.stringContaining(step);
    expect(json([])).toMatchObject({ exit: 0, problem: expect.stringContaining(home), next });
  });

  test("it counts on a server, and gives up on one that is silent", async () => {
    const team = await newServer();
    const token = await team.tokenOf("ann");
    const { json } = await team.machine(token);
    await json(["remember", "Lunch is at noon"]);
    expect(await json([])).toMatchObject({ server: { workspace: team.workspace }, holds: { memories: 1 } });

    const silent = await team.through(await listening(() => undefined)).machine(token);
    expect(await silent.json([])).toMatchObject({
      exit: 0,
      problem: expect.stringContaining("did not answer"),
    });
  });
});
