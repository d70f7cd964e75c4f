import { join } from "node:path";
import { expect, test } from "vitest";
import { talk } from "../harnesses/hook/talk.js";
import { put } from "../support/project.js";
import { git, repository } from "../support/scratch.js";
import { newPlaces } from "./places.js";

function newApp() {
  const place = newPlaces();
  const [app, core, deep] = ["app", "core", "deep"].map((name) => repository(place.dir(name)));
  const submodule = (cwd, ...args) => git(cwd, "-c", "protocol.file.allow=always", "submodule", ...args);
  for (const [outer, inner, path] of [
    [core, deep, "deep one"],
    [app, core, "libs/core"],
  ]) {
    submodule(outer, "add", inner, path);
    git(outer, "commit", "-m", "Add a submodule");
  }
  submodule(app, "update", "--init", "--recursive");
  return { ...place, app, submodule, core: join(app, "libs/core"), alone: core };
}

test("a submodule reads its superprojects' memories and saves its own, also nested and in worktrees", async () => {
  const { app, core, alone, dir, say, seen, submodule } = newApp();
  await say(app, "note app");
  expect(await say(core, "note core")).toMatchObject({ project: "core" });
  git(app, "worktree", "add", dir("app-tree"));
  submodule(dir("app-tree"), "update", "--init");
  git(core, "worktree", "add", dir("core-tree"));
  for (const cwd of [core, join(core, "deep one"), dir("app-tree", "libs", "core"), dir("core-tree")])
    expect([cwd, await seen(cwd)]).toEqual([cwd, ["note app", "note core"]]);
  expect([await seen(app), await seen(alone)]).toEqual([["note app"], ["note core"]]);
  expect(await seen(repository(dir("app", "vendor", "stranger")))).toEqual([]);
});

test("the brief, list, about and hooks see the superproject, whose paths start at its own top", async () => {
  const place = newApp();
  const { app, core, say, human } = place;
  put(app, { "index.ts": "app", "libs/core/index.ts": "core" });
  await say(app, "The gateway entry is generated", { files: ["index.ts"] });
  await say(app, "Core exports stay sorted", { files: ["libs/core/index.ts"] });
  const rookery = await human({ cwd: core });
  const { text } = await rookery.brief();
  expect([text.includes("gateway entry"), text.includes("stale")]).toEqual([true, false]);
  expect((await rookery.list()).items).toHaveLength(2);
  expect((await rookery.about(["index.ts"])).items.map((one) => one.text)).toEqual([
    "Core exports stay sorted",
  ]);
  expect(talk(place, { cwd: core }).prompt("is the gateway entry generated?")).toContain("gateway entry");
});

test("recall and the brief in a submodule give what the superproject's pages say now", async () => {
  const { app, core, human, seen } = newApp();
  const { folder } = await (await human({ cwd: app })).project.on();
  put(folder, { "NEXT.md": "# Next\n\nWrite the release note\n" });
  expect((await seen(core)).join()).toContain("Write the release note");
  expect((await (await human({ cwd: core })).brief()).text).toContain("Write the release note");
});
