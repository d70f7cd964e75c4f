import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { remoteMark } from "../../src/features/projects/project.js";
import { git, newHome, repository, texts } from "../support/scratch.js";

function world() {
  const place = newHome();
  const at = (...parts) => join(place.folder, ...parts);
  return {
    ...place,
    at,
    say: async (cwd, text, extra = {}) => (await place.human({ cwd })).remember({ text, ...extra }),
    seen: async (cwd, options = {}) => (await texts(await place.human({ cwd }), "note", options)).toSorted(),
    /** A clone that looks as if it came from `url`. No network is involved. */
    clone(source, name, url, ...flags) {
      git(place.folder, "clone", ...flags, pathToFileURL(source).href, name);
      if (url) git(at(name), "remote", "set-url", "origin", url);
      return at(name);
    },
  };
}

test("recall sees this project and the global memories, and keys stay in their project", async () => {
  const { at, say, seen, folder, human } = world();
  const [acme, globex] = [repository(at("acme", "api")), repository(at("globex", "api"))];
  const { id } = await say(acme, "note acme", { key: "k" });
  await say(globex, "note globex", { key: "k" });
  const global = await say(globex, "note global", { global: true, key: "k" });
  expect(await seen(acme)).toEqual(["note acme", "note global"]);
  expect(await seen(folder)).toEqual(["note global"]);
  expect(await seen(undefined, { allProjects: true })).toHaveLength(3);
  const rookery = await human();
  expect(await rookery.get(id)).toMatchObject({ project: "api", visibility: "workspace" });
  expect(await rookery.get(global.id)).toMatchObject({ visibility: "personal" });
});

test("a subfolder, a worktree and clones share the project, and the repository stays clean", async () => {
  const { at, say, seen, clone } = world();
  const main = repository(at("app"));
  git(main, "commit", "--allow-empty", "-m", "second");
  mkdirSync(at("app", "src", "deep"), { recursive: true });
  git(main, "worktree", "add", at("tree"));
  await say(at("tree"), "note");
  git(main, "worktree", "remove", at("tree"));

  for (const cwd of [
    main,
    at("app", "src", "deep"),
    clone(main, "full"),
    clone(main, "shallow", undefined, "--depth=1"),
  ]) {
    expect([cwd, await seen(cwd)]).toEqual([cwd, ["note"]]);
  }
  expect(git(main, "status", "--porcelain", "--ignored")).toBe("");
});

test("the project lasts through its first commit, a move, and changes of origin", async () => {
  const { at, say, seen, clone } = world();
  const before = repository(at("draft"), "");
  await say(before, "note");
  git(before, "commit", "--allow-empty", "-m", "first");
  git(before, "commit", "--allow-empty", "-m", "second");
  const app = at("app");
  renameSync(before, app);
  expect(await seen(app)).toEqual(["note"]);
  expect(await seen(repository(before, ""))).toEqual([]);

  git(app, "remote", "add", "origin", "git@example.invalid:acme/app.git");
  expect(await seen(clone(app, "shallow", "https://example.invalid/Acme/app", "--depth=1"))).toEqual([
    "note",
  ]);
  for (const url of ["https://example.invalid/acme/app.git", "https://example.invalid/new-owner/renamed"]) {
    git(app, "remote", "set-url", "origin", url);
    expect(await seen(app)).toEqual(["note"]);
  }
});

test("a new clone finds the project after the first checkout is gone, also under a new owner", async () => {
  const { at, say, seen, clone } = world();
  const upstream = repository(at("upstream"));
  git(upstream, "commit", "--allow-empty", "-m", "second");
  const first = clone(upstream, "first", "git@example.invalid:acme/app.git");
  await say(first, "note");
  rmSync(first, { recursive: true });
  expect(await seen(clone(upstream, "shallow", "https://example.invalid/acme/app", "--depth=1"))).toEqual([
    "note",
  ]);
  expect(await seen(clone(upstream, "moved", "https://example.invalid/new-owner/app"))).toEqual(["note"]);
  expect(await seen(clone(upstream, "from-template", "https://example.invalid/acme/shop"))).toEqual([]);
});

test("a name in git's settings splits one project, or joins two", async () => {
  const { at, say, seen, clone } = world();
  const template = repository(at("template"));
  const [first, second, unrelated] = [
    clone(template, "first", undefined),
    clone(template, "second", undefined),
    repository(at("other")),
  ];
  await say(first, "note first");
  expect(await seen(second)).toEqual(["note first"]);
  for (const cwd of [second, unrelated]) git(cwd, "config", "rookery.project", "globex");
  await say(second, "note second");
  expect([await seen(first), await seen(second), await seen(unrelated)]).toEqual([
    ["note first"],
    ["note second"],
    ["note second"],
  ]);
});

test("a project's own value for a global key is an override, not a conflict", async () => {
  const { at, say } = world();
  const cwd = repository(at("app"));
  await say(cwd, "The editor is vim", { key: "editor", global: true });
  expect(await say(cwd, "The editor is emacs", { key: "editor" })).toMatchObject({
    project: "app",
    superseded: [],
    similar: [{ relation: "related" }],
  });
});

test("a user's home folder kept in git is not a project", async () => {
  const { at, json, env } = world();
  mkdirSync(join(repository(at("user")), "downloads"));
  const options = { cwd: at("user", "downloads"), env: { ...env, HOME: at("user") } };
  expect(json(["remember", "note"], options).project).toBe("downloads");
  expect(json(["remember", "note"], { ...options, cwd: at("user") })).not.toHaveProperty("project");
});

test("the owner moves a memory between projects", async () => {
  const { at, say, seen, human, folder } = world();
  const [shop, blog] = [repository(at("shop")), repository(at("blog"))];
  const { id } = await say(shop, "note");
  const rookery = await human({ cwd: blog });
  const where = async () => [
    (await seen(shop)).length,
    (await seen(blog)).length,
    (await seen(folder)).length,
  ];
  await rookery.revise(id, { project: ".", expectVersion: 1 });
  expect(await where()).toEqual([0, 1, 0]);
  await rookery.revise(id, { global: true, expectVersion: 2 });
  expect(await where()).toEqual([1, 1, 1]);
  await expect(rookery.revise(id, { project: "shp", expectVersion: 3 })).rejects.toThrow(
    'Did you mean "shop"',
  );
  await rookery.revise(id, { project: "shop", expectVersion: 3 });
  expect(await where()).toEqual([1, 0, 0]);
});

test.each([
  "git@example.invalid:acme/app.git",
  "example.invalid:/acme/app",
  "ssh://git@example.invalid:2222/acme/app.git/",
  "https://user:p@ss@Example.invalid/Acme/App.git?token=x",
])("%s is one remote, without credentials", (url) => {
  expect(remoteMark(url)).toBe("example.invalid/acme/app");
});

test.each(["/srv/app.git", "../app", "file:///srv/app", "C:\\code\\app"])(
  "%s is a path, not a remote",
  (url) => {
    expect(remoteMark(url)).toBeUndefined();
  },
);
