import { appendFileSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../support/project.js";
import { git, repository, scratch } from "../support/scratch.js";
import { gitSettings, keptHome, newKeep } from "./world.js";

const JUNK = {
  "big.bin": Buffer.alloc(11 * 1024 * 1024),
  "node_modules/a/index.js": "a",
  "tool/dist/out.js": "out",
  "tool/x.pyc": "x",
};

test("everything that is not ignored is saved, deletions too, under a message that names it", async () => {
  const keep = await newKeep({
    ...JUNK,
    ".env": "A=1",
    ".gitignore": "*.log\n",
    "a.log": "",
    "new/kind.xyz": "",
  });
  expect(await keep.sync()).toMatchObject({ committed: true, pushed: true, skipped: [], warnings: [] });
  expect(keep.remote.files()).toEqual(
    [".env", ".gitignore", "new/kind.xyz", ...Object.keys(JUNK)].toSorted(),
  );
  keep.remove(".env");
  await keep.scout.remember({ text: "a fact" });
  await keep.sync();
  expect(keep.remote.files()).not.toContain(".env");
  expect(git(keep.root, "log", "-1", "--format=%s")).toBe("Save .env, 1 event\n");
});

test("a global ignore rule drops no capped file and none of Rookery's, and the keep's own rule is warned of", async () => {
  const memfs = repository(join(scratch(), "memfs"));
  put(memfs, { "AGENTS.md": "", ".env": "", "../ignore": "AGENTS*\n.*\n" });
  gitSettings({ "core.excludesFile": join(memfs, "../ignore") });
  const files = {
    "AGENTS.md": "",
    "SOUL.md": "",
    ".gitignore": "SOUL.md\n",
    ".env": "",
    "archive/.DS_Store": "",
  };
  const keep = await newKeep({ ...files, "archive/AGENTS-1.md": "" }, { memfs });
  expect(await keep.why("AGENTS.md")).toContain("the next one saves it");
  const told = expect.stringMatching(/Not saved.*SOUL\.md/);
  expect((await keep.sync()).warnings).toEqual([told]);
  expect(keep.remote.files()).toEqual([".memory/AGENTS.md", "AGENTS.md", "archive/AGENTS-1.md"]);
  expect(await keep.status()).toMatchObject({ ignored: ["SOUL.md"], problems: [told] });
  expect((await keep.owner.doctor()).checks).toContainEqual(
    expect.objectContaining({ warning: true, detail: told }),
  );
});

test("a folder that became a link is saved as one, and a file that was untracked and ignored stays out", async () => {
  const keep = await newKeep({ "old/a.md": "a", "new/a.md": "a", "a.log": "" });
  await keep.sync();
  keep.remove("old");
  symlinkSync("new", keep.path("old"));
  keep.write({ ".gitignore": "*.log\n" });
  git(keep.root, "rm", "--cached", "a.log");
  await keep.sync();
  expect(keep.remote.files()).toEqual([".gitignore", "new/a.md", "old"]);
});

test("the junk filter says what it skips, and goes on saving what was saved before", async () => {
  const keep = await newKeep({ "build/plan.md": "one", "build/old.md": "old" });
  await keep.sync();
  await keep.scout.keeps.set({ skipJunk: true });
  keep.write({ ...JUNK, "build/plan.md": "two", "build/a.js": "", "distance.md": "far" });
  keep.remove("build/old.md");
  expect((await keep.sync()).skipped).toEqual([
    { path: "big.bin", reason: "a large binary" },
    { path: "build/", reason: "build debris" },
    { path: "node_modules/", reason: "a cache" },
    { path: "tool/dist/", reason: "build debris" },
    { path: "tool/x.pyc", reason: "build debris" },
  ]);
  expect(keep.remote.files()).toEqual(["build/plan.md", "distance.md"]);
  expect(keep.remote.read("build/plan.md")).toBe("two");
  expect(await keep.why("build/plan.md")).toBe("It is saved and pushed.");
  expect(await keep.why("build/a.js")).toContain("junk filter");
  expect(keep.cli(["sync", "scout"]).stdout).toMatch(
    /up to date.*Skipped as junk: big.bin \(a large binary\)/s,
  );
});

test("a nested repository is warned of, with a commit, without one, and when git has a pointer to it", async () => {
  const keep = await newKeep({ "a.md": "a", "full/x.md": "x", "empty/x.md": "x", "pointer/x.md": "x" });
  for (const name of ["full", "pointer"]) repository(keep.path(name));
  repository(keep.path("empty"), "");
  git(keep.root, "add", "pointer");
  const nested = ["empty/", "full/", "pointer/"];
  expect((await keep.sync()).warnings).toEqual(nested.map((path) => expect.stringContaining(path)));
  expect(keep.remote.files()).toEqual(["a.md", "pointer"]);
  expect((await keep.status()).nested).toEqual(nested);
  for (const path of nested) expect(await keep.why(`${path}x.md`)).toContain(`nested repository ${path}`);
});

test("keep status says why a file is not saved", async () => {
  const keep = await newKeep({
    ".gitignore": "# logs\n*.log\n",
    "a.log": "",
    "saved.md": "a",
    "[s]aved.md": "a",
  });
  put(keep.folder, { "outside.md": "" });
  symlinkSync(join(keep.folder, "outside.md"), keep.path("link.md"));
  mkdirSync(keep.path("hollow"));
  await keep.sync();
  expect(await keep.status()).toMatchObject({ saved: true });
  keep.write({ "[s]aved.md": "b" });
  keep.remote.unplug();
  await keep.sync().catch(() => {});
  keep.write({ "new.md": "" });
  const reasons = {
    "saved.md": "saved and pushed",
    "[s]aved.md": "committed, and the next sync pushes",
    "new.md": "changed since the last sync",
    "a.log": '"*.log" in .gitignore, line 2',
    "gone.md": "no such file",
    hollow: "no empty folder",
    "link.md": "a link",
    ".git/config": "git's own",
    "../outside.md": "in no keep",
  };
  for (const [file, reason] of Object.entries(reasons)) expect(await keep.why(file)).toContain(reason);
  expect(await keep.status()).toMatchObject({ saved: false, unsavedFiles: ["new.md"], unpushedCommits: 1 });
  keep.write({ "SOUL.md": "x".repeat(4001) });
  expect(keep.cli(["keep", "status", "new.md"]).stdout).toMatch(/not saved. The size gate.*SOUL.md/);
});

test("the human's notes on an agent travel in the home's keep, and a conflict in them is shown", async () => {
  const notes = ({ home }) => join(home, "agents/scout/NOTES.md");
  const a = await keptHome();
  await a.owner.agents.create("scout");
  appendFileSync(notes(a), "Prefers short tasks.\n");
  await a.owner.sync();
  const b = await keptHome(a.remote);
  await b.owner.sync();
  expect(readFileSync(notes(b), "utf8")).toBe(readFileSync(notes(a), "utf8"));

  put(a.home, { "agents/scout/NOTES.md": "From A.\n" });
  put(b.home, { "agents/scout/NOTES.md": "From B.\n" });
  await a.owner.sync();
  const [{ conflicts }] = (await b.owner.sync()).keeps;
  expect(conflicts).toHaveLength(1);
  expect([readFileSync(notes(b), "utf8"), a.remote.read(conflicts[0].copy)]).toEqual([
    "From A.\n",
    "From B.\n",
  ]);
});

test("notes that a joining home had already are kept beside the keep's, and that is shown", async () => {
  const a = await keptHome();
  await a.owner.agents.create("scout");
  put(a.home, { "agents/scout/NOTES.md": "From A.\n" });
  await a.owner.sync();
  const b = await keptHome(a.remote);
  await b.owner.agents.create("scout");
  put(b.home, { "agents/scout/NOTES.md": "From B.\n" });
  const [{ conflicts }] = (await b.owner.sync()).keeps;
  expect(conflicts.flatMap(({ file, copy }) => [file, copy].map(a.remote.read)).toSorted()).toEqual([
    "From A.\n",
    "From B.\n",
  ]);
});
