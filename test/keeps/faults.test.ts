import { spawn, spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../support/project.js";
import { CLI, finished, git, newHome, repository, scratch } from "../support/scratch.js";
import {
  failureOf,
  gitSettings,
  keptHome,
  memoriesOf,
  newKeep,
  newRemote,
  script,
  twoMachines,
} from "./world.js";

test("an empty remote gets the branch that it expects, and a renamed branch is followed", async () => {
  const keep = await newKeep({ "a.md": "a" }, { remote: newRemote({ branch: "trunk" }) });
  const branches = () => git(keep.remote.address, "branch", "--format=%(refname:short)");
  await keep.sync();
  expect(branches()).toBe("trunk\n");
  git(keep.remote.address, "branch", "-m", "trunk", "stem");
  keep.write({ "b.md": "b" });
  await keep.sync();
  expect([branches(), keep.remote.files()]).toEqual(["stem\n", ["a.md", "b.md"]]);
});

test("offline the commit stays and the exit is 1, and the next sync pushes it", async () => {
  const keep = await newKeep({ "a.md": "a" });
  await keep.scout.remember({ text: "written offline" });
  keep.remote.unplug();
  expect(keep.json(["sync", "scout"])).toMatchObject({ exit: 1, error: { code: "unreachable" } });
  expect(git(keep.root, "show", "HEAD:a.md")).toBe("a");
  expect((await keep.status()).last.failure).toMatch(/cannot be reached: .*repository/);
  keep.remote.plugIn();
  expect(await keep.sync()).toMatchObject({ committed: false, pushed: true });
  expect(keep.remote.history()).toContain("written offline");
});

test("a remote that moves on just before the push is merged, never overwritten", async () => {
  const [a, b] = await twoMachines({ "a.md": "a" });
  a.write({ "late.md": "late" });
  git(a.root, "add", ".");
  git(a.root, "commit", "-m", "Late");
  script(
    b.path(".git/hooks/post-commit"),
    `rm "$0"; env -i PATH="$PATH" git -C '${a.root}' push -q origin main`,
  );
  git(b.root, "config", "remote.origin.push", "+refs/heads/*:refs/heads/*");
  b.write({ "b.md": "b" });
  expect((await b.sync()).pushed).toBe(true);
  expect(a.remote.files()).toEqual(["a.md", "b.md", "late.md"]);
});

test("a push that the remote refuses fails with its reason, and goes through later", async () => {
  const keep = await newKeep({ "a.md": "a" });
  const hook = script(join(keep.remote.address, "hooks/pre-receive"), "echo over quota >&2; exit 1");
  expect(await failureOf(keep.sync())).toMatchObject({
    code: "git_failed",
    message: expect.stringMatching(/over quota/),
  });
  expect(await keep.status()).toMatchObject({ saved: false, unpushedCommits: 1 });
  rmSync(hook);
  await keep.sync();
  expect(keep.remote.files()).toEqual(["a.md"]);
});

test("a repository around the home is untouched, also when the environment names it", async () => {
  const [place, remote] = [newHome(), newRemote()];
  const outer = repository(place.folder);
  put(outer, { "staged.md": "work" });
  git(outer, "add", "staged.md");
  const state = () => [
    ...["index", "config", "HEAD"].map((name) => readFileSync(join(outer, ".git", name), "latin1")),
    git(outer, "for-each-ref"),
    git(outer, "count-objects"),
  ];
  const before = state();
  const names = {
    GIT_DIR: join(outer, ".git"),
    GIT_INDEX_FILE: join(outer, ".git/index"),
    GIT_WORK_TREE: outer,
  };
  const run = (...args) => place.json(args, { env: { ...place.env, ...names } });
  await (await place.human()).remember({ text: "a fact" });
  const { folder } = run("keep", "init", "--remote", remote.address);
  expect(run("sync").exit).toBe(0);
  expect(remote.history()).toContain("a fact");
  expect(remote.files()).toEqual([]);
  rmSync(join(folder, ".git"), { recursive: true });
  expect(run("sync").exit).toBe(1);
  expect(state()).toEqual(before);
});

test("every event arrives whatever git is told about names, ignoring, line endings and merging", async () => {
  const folder = scratch();
  put(folder, { ignore: "*.jsonl\n*.json\n.*\n", attributes: "*.jsonl text eol=crlf\n" });
  gitSettings({
    "user.useConfigOnly": "true",
    "core.excludesFile": join(folder, "ignore"),
    "core.attributesFile": join(folder, "attributes"),
    "core.autocrlf": "true",
    "core.safecrlf": "true",
    "status.showUntrackedFiles": "no",
    "merge.ff": "false",
    "push.default": "nothing",
    "color.ui": "always",
  });
  const a = await keptHome();
  await a.owner.remember({ text: "one" });
  await a.owner.sync();
  const b = await keptHome(a.remote);
  await a.owner.remember({ text: "two" });
  await b.owner.remember({ text: "three" });
  for (const { owner } of [a, b, a]) expect((await owner.sync()).keeps[0].warnings).toEqual([]);
  for (const { owner } of [a, b]) expect(await memoriesOf(owner)).toEqual(["one", "three", "two"]);
});

test.each(["pre-commit", "pre-push"])(
  "the user's failing %s hook is named and never skipped",
  async (name) => {
    const hooks = scratch();
    const hook = script(join(hooks, name), "echo the linter says no; exit 1");
    gitSettings({ "core.hooksPath": hooks });
    const keep = await newKeep({ "a.md": "a" });
    await keep.scout.remember({ text: "a fact" });
    const { code, message } = await failureOf(keep.sync());
    expect([code, message, keep.remote.commits()]).toEqual([
      "git_failed",
      expect.stringMatching(/linter says no/),
      0,
    ]);
    rmSync(hook);
    await keep.sync();
    expect(keep.remote.history()).toContain("a fact");
  },
);

test("a lock that was left is removed in the home, and named in a folder where others run git", async () => {
  const [own, keep] = [await keptHome(), await newKeep()];
  for (const { root } of [own, keep]) put(root, { ".git/index.lock": "" });
  const [synced, { message }] = await Promise.all([own.owner.sync(), failureOf(keep.sync())]);
  expect(synced.keeps[0].pushed).toBe(true);
  expect(message).toContain(keep.path(".git/index.lock"));
  expect(keep.has(".git/index.lock")).toBe(true);
});

test("a half-done merge is named with the step that ends it, and no marker is committed", async () => {
  const [a, b] = await twoMachines({ "a.md": "base\n" });
  a.write({ "a.md": "from a\n" });
  await a.sync();
  b.write({ "a.md": "from b\n" });
  git(b.root, "commit", "-am", "By hand");
  expect(() => git(b.root, "pull", "--no-rebase", "origin", "main")).toThrow(/git/);
  expect((await failureOf(b.sync())).message).toContain("git merge --abort");
  git(b.root, "merge", "--abort");
  expect((await b.sync()).pushed).toBe(true);
  expect(a.remote.history()).not.toContain("<<<<<<<");
});

test("a conflict that git left outside a merge is named, and its markers are not committed", async () => {
  const keep = await newKeep({ "a.md": "base\n" });
  await keep.sync();
  keep.write({ "a.md": "stashed\n" });
  git(keep.root, "stash");
  keep.write({ "a.md": "later\n" });
  await keep.sync();
  expect(() => git(keep.root, "stash", "pop")).toThrow(/git/);
  expect((await failureOf(keep.sync())).message).toMatch(/a\.md.*git add/s);
});

test("a detached HEAD goes back on its branch with its commits, and another branch is named", async () => {
  const keep = await newKeep();
  await keep.sync();
  git(keep.root, "switch", "--detach");
  git(keep.root, "commit", "--allow-empty", "-m", "While detached");
  keep.write({ "a.md": "a" });
  await keep.sync();
  expect(keep.remote.history()).toMatch(/a\.md.*While detached/s);
  git(keep.root, "switch", "-c", "trial");
  expect((await failureOf(keep.sync())).message).toContain("git switch main");
});

test("a second sync makes no commit, and nothing of the machine is tracked", async () => {
  const a = await keptHome();
  await a.owner.agents.create("scout");
  await a.owner.remember({ text: "a fact" });
  await a.owner.sync();
  const b = await keptHome(a.remote);
  await b.owner.sync();
  await a.owner.sync();
  const commits = a.remote.commits();
  for (const { owner } of [a, b]) {
    await owner.recall({ query: "fact" });
    expect((await owner.sync()).keeps).toMatchObject([{ committed: false, pushed: false }]);
  }
  expect(a.remote.commits()).toBe(commits);
  expect(a.remote.paths().filter((path) => !path.endsWith(".jsonl"))).toEqual([
    ".rookery/.gitattributes",
    ".rookery/keep.json",
  ]);
  expect(a.remote.history()).not.toContain(a.folder);
});

test("syncs at once, on one machine and on two, all succeed and save everything once", async () => {
  const [a, b] = await twoMachines({});
  a.write({ "a.md": "a" });
  b.write({ "b.md": "b" });
  await a.scout.remember({ text: "said once" });
  const start = ({ env, folder }) =>
    finished(spawn(process.execPath, [CLI, "sync", "scout"], { env, cwd: folder }));
  expect(await Promise.all([a, a, b].map(start))).toMatchObject([
    { status: 0 },
    { status: 0 },
    { status: 0 },
  ]);
  expect(a.remote.files()).toEqual(["a.md", "b.md"]);
  expect(a.remote.history().match(/^\+.*said once/gm)).toHaveLength(1);
});

const hasScript = spawnSync("script", ["-qec", "true", "/dev/null"]).status === 0;

test.skipIf(!hasScript)(
  "with its input redirected, it lets nothing ask at the terminal or in a dialog",
  async () => {
    const keep = await newKeep({ "a.md": "a" });
    const [asked, ran] = [join(keep.folder, "asked"), join(keep.folder, "ran")];
    const ssh = script(
      join(keep.folder, "ssh"),
      `: > '${ran}'
    (: < /dev/tty) 2> /dev/null && : > '${asked}'
    printf 'protocol=https\\nhost=keeps.invalid\\n\\n' | git credential fill > /dev/null
    exit 255`,
    );
    git(keep.root, "remote", "set-url", "origin", "keeps.invalid:keep.git");
    const SSH_ASKPASS = script(join(keep.folder, "dialog"), `: > '${asked}'; echo word`);
    const env = { ...keep.env, GIT_SSH_COMMAND: ssh, SSH_ASKPASS, NODE: process.execPath, CLI };
    const { status } = spawnSync("script", ["-qec", '"$NODE" "$CLI" sync scout < /dev/null', "/dev/null"], {
      env,
      cwd: keep.folder,
    });
    expect([status, existsSync(ran), existsSync(asked)]).toEqual([1, true, false]);
    expect(git(keep.root, "show", "HEAD:a.md")).toBe("a");
  },
);
