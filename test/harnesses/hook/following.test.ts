import { join } from "node:path";
import { expect, test } from "vitest";
import { newPlaces } from "../../memory/places.js";
import { connect } from "../../support/mcp.js";
import { put } from "../../support/project.js";
import { repository } from "../../support/scratch.js";
import { talk } from "./talk.js";

async function newCode() {
  const place = newPlaces();
  const [code, app, lib] = [
    place.dir("code"),
    ...["app", "lib"].map((name) => repository(place.dir("code", name))),
  ];
  for (const root of [app, lib]) put(root, { "x.ts": "one" });
  await place.say(app, "The staging database listens on 6432");
  await place.say(lib, "Parser fixtures are regenerated nightly");
  const start = (options = {}) => {
    const one = talk(place, { cwd: code, ...options });
    const tool = (tool_name, tool_input) => one.send("PreToolUse", { tool_name, tool_input });
    return { ...one, tool, read: (file_path) => tool("Read", { file_path }) };
  };
  const savesTo = (session = "one", cwd = code) =>
    place.shell(cwd, ["remember", `note ${crypto.randomUUID()}`], session).project;
  return { ...place, code, app, lib, start, savesTo };
}

const STAGING = "where does the staging database listen?";
const FIXTURES = "when are parser fixtures regenerated?";

test("prompts, MCP, the shell and the hand-off follow the repository that a conversation works in", async () => {
  const place = await newCode();
  const { code, app, start, savesTo, human } = place;
  const [one, mcp] = [start(), await connect(place, "claude", { cwd: code })];
  expect(one.prompt(STAGING)).toBeUndefined();
  expect(one.read(join(app, "x.ts"))).toBeUndefined();
  expect([one.prompt(STAGING), one.prompt(FIXTURES)]).toEqual([expect.stringContaining("6432"), undefined]);
  expect(await mcp.call("remember", { text: "Builds need Node 22" })).toContain(" in app.");
  expect([savesTo(), savesTo("another")]).toEqual(["app", "code"]);

  expect([one.edit("app/x.ts"), one.edit("app/x.ts")]).toEqual([
    expect.stringContaining("brief for app"),
    undefined,
  ]);
  put(app, { "x.ts": "two" });
  one.stop();
  one.end();
  const { items } = await (await human()).list({ kind: ["handoff"], allProjects: true });
  expect(items).toMatchObject([{ project: "app", text: expect.stringContaining("Files changed: x.ts") }]);
  const next = start({ session: "two" }).start();
  expect([next.includes("Hand-off"), next.includes("6432")]).toEqual([true, false]);
});

test("of two repositories it reads both, saves where it last worked, and hands off in each that it changed", async () => {
  const { app, lib, start, savesTo, human } = await newCode();
  const one = start();
  one.prompt("Rename the helper in both packages");
  one.edit(join(app, "x.ts"));
  put(app, { "a.ts": "new" });
  one.read(join(lib, "x.ts"));
  expect(savesTo()).toBe("app");
  one.stop();
  expect(one.prompt(FIXTURES)).toContain("nightly");
  one.read(join(lib, "x.ts"));
  expect(savesTo()).toBe("lib");
  put(lib, { "b.ts": "new" });
  one.edit("plan.md");
  expect(savesTo()).toBe("code");
  one.end();
  const { items } = await (await human()).list({ kind: ["handoff"], allProjects: true });
  expect(items.map(({ project, text }) => `${project} ${text.split(": ").at(-1)}`).toSorted()).toEqual([
    "app a.ts",
    "lib b.ts",
  ]);
});

test("shell commands and patches count as touches, also from the home folder", async () => {
  const { folder, start, savesTo } = await newCode();
  const one = start({ harness: "codex", cwd: folder });
  one.tool("Bash", { command: "echo library && ls" });
  one.tool("Bash", { command: `cat ${repository(join(folder, ".tools", "plugin"))}` });
  expect(savesTo("one", folder)).toBeUndefined();
  one.tool("Bash", { command: "sed -n 1,5p 'code/lib/x.ts'|head" });
  expect(savesTo("one", folder)).toBe("lib");
  one.tool("apply_patch", { command: "*** Begin Patch\n*** Add File: code/app/new/y.ts\n+y\n*** End Patch" });
  expect(savesTo("one", folder)).toBe("app");
});

test("a conversation that has moved on still releases what it reserved", async () => {
  const { code, app, lib, start, shell } = await newCode();
  const one = start();
  one.read(join(app, "x.ts"));
  shell(code, ["reserve", "app/x.ts", "--reason", "Renaming"]);
  expect(start({ session: "two" }).edit("app/x.ts")).toContain("has reserved this");
  one.read(join(lib, "x.ts"));
  expect(shell(code, ["release"]).released).toMatchObject([{ paths: ["x.ts"] }]);
});

test("--file names the repository, with or without a conversation", async () => {
  const { code, app, json, human } = await newCode();
  expect(json(["remember", "x is generated", "--file", "app/x.ts"], { cwd: code }).project).toBe("app");
  for (const [cwd, file] of [
    [app, "x.ts"],
    [code, "app/x.ts"],
  ])
    expect((await (await human({ cwd })).about([file])).items).toMatchObject([{ files: ["x.ts"] }]);
});

test("a conversation in one repository never saves in another, and reads it only after an edit", async () => {
  const { app, lib, start, savesTo } = await newCode();
  const one = start({ cwd: app });
  one.read(join(lib, "x.ts"));
  expect([savesTo("one", app), one.prompt(FIXTURES)]).toEqual(["app", undefined]);
  one.edit(join(lib, "x.ts"));
  expect([savesTo("one", app), one.prompt(FIXTURES)]).toEqual(["app", expect.stringContaining("nightly")]);
});

test("an MCP server with no conversation id takes the one in mid-turn, and between two it picks neither", async () => {
  const place = await newCode();
  const { code, app, lib, start } = place;
  const [one, two, mcp] = [start(), start({ session: "two" }), await connect(place, "claude", { cwd: code })];
  one.read(join(app, "x.ts"));
  two.read(join(lib, "x.ts"));
  expect(await mcp.call("remember", { text: "First" })).toContain(" in code.");
  two.stop();
  expect(await mcp.call("remember", { text: "Second" })).toContain(" in app.");
  expect(await mcp.call("remember", { text: "Third" }, { threadId: "two" })).toContain(" in lib.");
});
