import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { expect, test } from "vitest";
import { handOffs, talk } from "../harnesses/hook/talk.js";
import { connect } from "../support/mcp.js";
import { put } from "../support/project.js";
import { exported, git, jsonLines, repository } from "../support/scratch.js";
import { newPlaces } from "./places.js";

test("a folder is a project, apart from its siblings, the folder above and repositories", async () => {
  const { dir, say, seen, json, human } = newPlaces();
  const [clients, heron, ibis] = [dir("clients"), dir("clients", "heron"), dir("clients", "ibis")];
  await say(clients, "note clients");
  expect(await say(heron, "note heron")).toMatchObject({ project: "heron" });
  await say(ibis, "note ibis");
  await say(heron, "note global", { global: true });
  await say(undefined, "note nowhere");
  const everywhere = ["note global", "note nowhere"];
  for (const [cwd, own] of [
    [clients, ["note clients"]],
    [heron, ["note heron"]],
    [dir("clients", "heron", "docs", "2026"), ["note heron"]],
    [ibis, ["note ibis"]],
    [repository(dir("clients", "heron", "site")), []],
    [dir("other", "heron"), []],
  ] as const)
    expect([cwd, await seen(cwd)]).toEqual([cwd, [...own, ...everywhere].toSorted()]);
  const { items } = json(["project", "list"]);
  expect((await (await human()).project.list()).items).toEqual(items);
  expect(items.map(({ name }) => name)).toEqual(["clients", "heron", "ibis"]);
});

test("the home folder and a root are no project", () => {
  const { folder, json } = newPlaces();
  for (const cwd of [folder, parse(folder).root]) {
    expect(json(["remember", `note ${cwd}`], { cwd })).not.toHaveProperty("project");
    expect(json(["project", "status"], { cwd }).exit).toBe(2);
  }
});

test("a harness's folder stands alone, and its shell stays in it", async () => {
  const place = newPlaces();
  const { dir, shell, say, seen, json, env } = place;
  talk(place, { cwd: dir("clients"), session: "earlier" }).start();
  await say(dir("clients"), "note clients");
  const [heron, docs] = [dir("clients", "heron"), dir("clients", "heron", "docs")];
  const conversation = talk(place, { cwd: heron });
  expect(conversation.start()).toBeUndefined();
  const mcp = await connect(place, "claude", { cwd: heron });
  expect(await mcp.call("recall", { query: "note" })).not.toContain("note clients");
  expect(await mcp.call("remember", { text: "note contract" })).toContain(" in heron.");

  expect(shell(docs, ["remember", "note shell"]).project).toBe("heron");
  // Claude Code's hooks get the folder that its shell has moved to.
  expect(talk(place, { cwd: docs }).prompt("what does the contract note say?")).toContain("note contract");
  talk(place, { cwd: heron, harness: "gemini", session: "g" }).start();
  expect(json(["remember", "note gemini"], { cwd: docs, env: { ...env, GEMINI_CLI: "1" } }).project).toBe(
    "heron",
  );
  expect(shell(heron, ["remember", "note from above"], "earlier").project).toBe("heron");
  expect(await seen(heron)).toHaveLength(4);
  expect(talk(place, { cwd: dir("clients", "ibis"), session: "two" }).start()).toBeUndefined();
});

test("a renamed folder keeps its memories, and a new one in a deleted one's place gets none", async () => {
  const { dir, say, seen, folder } = newPlaces();
  await say(dir("draft"), "note");
  renameSync(join(folder, "draft"), join(folder, "heron"));
  expect([await seen(dir("heron")), await seen(dir("draft"))]).toEqual([["note"], []]);
  rmSync(dir("heron"), { recursive: true });
  expect([await seen(dir("ibis")), await seen(dir("heron"))]).toEqual([[], []]);
});

test("on another machine, the folder at the same path is the same project", async () => {
  const [laptop, desktop] = [newPlaces(), newPlaces()];
  await laptop.say(laptop.dir("heron"), "note");
  const file = join(desktop.folder, "export.jsonl");
  writeFileSync(file, jsonLines(await exported(await laptop.human())));
  await (await desktop.human()).restore(file);
  rmSync(laptop.dir("heron"), { recursive: true });
  expect([await desktop.seen(laptop.dir("heron")), await desktop.seen(desktop.dir("heron"))]).toEqual([
    ["note"],
    [],
  ]);
});

test("memories last through git init, a first commit and an origin, and reach a clone", async () => {
  const { dir, say, seen, folder, json } = newPlaces();
  const heron = dir("heron");
  await say(heron, "note old", { key: "value" });
  await say(dir("heron", "docs"), "note docs");
  for (const step of [
    ["init"],
    ["commit", "--allow-empty", "-m", "first"],
    ["remote", "add", "origin", "git@example.invalid:acme/heron.git"],
  ]) {
    git(heron, ...step);
    expect([step, await seen(heron)]).toEqual([step, ["note old"]]);
  }
  expect(await seen(dir("heron", "docs"))).toEqual(["note docs", "note old"]);
  git(folder, "clone", heron, "clone");
  git(dir("clone"), "remote", "set-url", "origin", "https://example.invalid/acme/heron");
  expect(await seen(dir("clone"))).toEqual(["note old"]);
  await say(heron, "note new", { key: "value" });
  rmSync(heron, { recursive: true });
  expect(await seen(dir("clone"))).toEqual(["note new"]);
  expect(json(["project", "list"]).items).toHaveLength(2);
});

test("a template whose .git is made anew is a project of its own", async () => {
  const { dir, say, seen } = newPlaces();
  const app = repository(dir("app"), "template");
  await say(app, "note template");
  rmSync(join(app, ".git"), { recursive: true });
  expect(await seen(repository(app, "own"))).toEqual([]);
});

test("reading makes no project, and project memory works without git", async () => {
  const { dir, human } = newPlaces();
  const heron = dir("heron");
  const rookery = await human({ cwd: heron });
  await rookery.recall({ query: "contract" });
  await rookery.brief();
  expect(await rookery.project.status()).toMatchObject({ project: "heron", on: false, tracked: false });
  expect(await exported(rookery)).toEqual([]);

  const { folder } = await rookery.project.on();
  expect([folder, existsSync(join(heron, ".git"))]).toEqual([join(heron, ".rookery", "memory"), false]);
  await rookery.remember({ text: "We bill monthly", kind: "decision" });
  expect((await rookery.pages.show("DECISIONS")).text).toContain("We bill monthly");

  git(heron, "init");
  expect([git(heron, "status", "--porcelain"), (await rookery.project.status()).on]).toEqual(["", true]);
  await rookery.project.on({ track: true });
  expect(git(heron, "status", "--porcelain")).toContain(".rookery/");
});

test("without git, the reminder and the hand-off go by the files that the agent edited", async () => {
  const place = newPlaces();
  const heron = place.dir("heron");
  const rookery = await place.human({ cwd: heron });
  await rookery.project.on();
  const conversation = talk(place, { cwd: heron });
  conversation.prompt("Draft the terms");
  conversation.edit("docs/terms.md");
  conversation.edit("refused.md");
  put(heron, { "docs/terms.md": "Terms" });
  expect(conversation.stop()).toContain("STATE.md");
  conversation.end();
  expect(await handOffs(rookery)).toMatchObject([
    { project: "heron", text: expect.stringMatching(/Files changed: docs\/terms.md$/) },
  ]);
});

test("a folder's memories may name its own files and any other", async () => {
  const { dir, say, human } = newPlaces();
  put(dir("heron"), { "terms.md": "a", "../rates.md": "b" });
  await say(dir("heron"), "note", { files: ["terms.md", "../rates.md"] });
  put(dir("heron"), { "terms.md": "changed" });
  const { items } = await (await human({ cwd: dir("heron") })).about(["terms.md", "../rates.md"]);
  expect(items).toMatchObject([{ files: ["terms.md", join(dir(), "rates.md")], stale: true }]);
});

test("an imported conversation goes to its folder, and one whose folder is gone not to the folder above", async () => {
  const { dir, human, seen, json } = newPlaces();
  for (const [name, cwd] of [
    ["heron", dir("clients", "heron")],
    ["gone", join(dir("clients"), "gone")],
  ]) {
    const message = { role: "user", content: `note ${name}` };
    const line = {
      type: "user",
      uuid: name,
      sessionId: name,
      cwd,
      timestamp: "2026-03-01T10:00:00Z",
      message,
    };
    writeFileSync(join(dir("transcripts"), `${name}.jsonl`), jsonLines([line]));
  }
  const rookery = await human({ cwd: dir("transcripts") });
  await rookery.import(dir("transcripts"), { from: "claude-code" });
  expect(json(["project", "list"]).items.map(({ name }) => name)).toEqual(["heron"]);
  expect(await seen(dir("clients", "heron"))).toContain("note heron");
  expect(await seen(dir("clients", "ibis"))).not.toContain("note heron");
});
