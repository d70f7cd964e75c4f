import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withoutCredentials } from "../../src/features/keeps/git/git.js";
import { put } from "../support/project.js";
import { git, newHome, repository } from "../support/scratch.js";
import { failureOf, gitSettings, keptHome, memoriesOf, newKeep, newRemote } from "./world.js";

test("a new machine gets an agent's folder and its own records, and no other agent's", async () => {
  const odd = `-it's "ö" $HOME [a]*:b`;
  const remote = newRemote({ name: `${odd}.git` });
  const a = await newKeep(
    { "SOUL.md": "Be curious.", [`:(top)${odd}/a\nb.md`]: "odd" },
    { remote, name: odd },
  );
  await a.owner.agents.create("herald");
  await a.scout.remember({ text: "scout's own", private: true });
  await (await a.agent("herald")).remember({ text: "herald's own" });
  await a.owner.remember({ text: "the human's own" });
  expect([a.made.joined, remote.commits()]).toEqual([false, 0]);
  await a.sync();
  expect(remote.history()).not.toMatch(/herald|human's own/);

  const b = await newKeep({}, { remote });
  await b.sync();
  expect(b.made.joined).toBe(true);
  expect([b.read("SOUL.md"), b.read(`:(top)${odd}/a\nb.md`)]).toEqual(["Be curious.", "odd"]);
  expect(await memoriesOf(b.scout)).toEqual(["scout's own"]);
});

test("a folder that has files joins, and loses none of them", async () => {
  const a = await newKeep({ "SOUL.md": "theirs\n", "same.md": "same\n", "a.md": "a" });
  a.configure({ capped: { "a.md": 50 } });
  await a.sync();
  const b = await newKeep({ "SOUL.md": "mine\n", "same.md": "same\n", "b.md": "b" }, { remote: a.remote });
  const { conflicts } = await b.sync();
  expect(conflicts.map(({ file, copy }) => [b.read(file), b.read(copy)])).toEqual([["theirs\n", "mine\n"]]);
  expect(a.remote.files()).toEqual([conflicts[0].copy, "SOUL.md", "a.md", "b.md", "same.md"]);
  expect((await b.status()).capped).toContainEqual({ file: "a.md", characters: 1, limit: 50 });
});

test("a repository keeps its history, its branch and its own origin, which gets nothing", async () => {
  const [place, origin, remote] = [newHome(), newRemote(), newRemote()];
  const folder = repository(join(place.folder, "scout"), "Before Rookery");
  git(folder, "switch", "-c", "mine");
  git(folder, "remote", "add", "origin", origin.address);
  const owner = await place.human();
  await owner.keeps.init({ folder, remote: remote.address, agent: "scout" });
  await owner.sync({ keep: "scout" });
  expect(git(folder, "remote", "get-url", "origin").trim()).toBe(origin.address);
  expect(git(folder, "branch", "--show-current").trim()).toBe("mine");
  expect(origin.commits()).toBe(0);
  expect(remote.history()).toContain("Before Rookery");
});

test("a branch that has an upstream is pushed there, and not onto the remote's default branch", async () => {
  const [place, remote] = [newHome(), newRemote()];
  const folder = repository(join(place.folder, "scout"));
  git(folder, "remote", "add", "origin", remote.address);
  git(folder, "push", "origin", "main");
  git(folder, "switch", "-c", "mine");
  git(folder, "push", "-u", "origin", "mine");
  const owner = await place.human();
  const { warnings } = await owner.keeps.init({ folder, remote: remote.address, agent: "scout" });
  await owner.sync({ keep: "scout" });
  expect([warnings, remote.paths()]).toEqual([undefined, []]);
  expect(git(remote.address, "rev-parse", "mine")).toBe(git(folder, "rev-parse", "HEAD"));
});

test("a remote that holds something else than a keep is warned of", async () => {
  const remote = newRemote();
  git(repository(join(remote.address, "..", "shop")), "push", remote.address, "main");
  expect((await keptHome(remote)).made.warnings).toEqual([expect.stringMatching(/has commits and no keep/)]);
});

test("the home's log never goes to a remote that holds another keep, also if that was unreachable at init", async () => {
  const { remote, sync } = await newKeep({ "SOUL.md": "soul" });
  await sync();
  const before = remote.history();

  const { owner: joiner, made } = await keptHome(remote);
  await joiner.remember({ text: "my salary", private: true });
  expect(made).toMatchObject({ audience: "agent", agent: "scout", joined: true });
  await joiner.sync({ all: true });
  expect(remote.history()).not.toContain("my salary");

  const after = remote.history();
  remote.unplug();
  const blind = await keptHome(remote);
  expect(blind.made.warnings[0]).toContain("cannot be reached");
  await blind.owner.remember({ text: "my salary", private: true });
  expect((await failureOf(blind.owner.sync())).code).toBe("unreachable");
  remote.plugIn();
  expect((await failureOf(blind.owner.sync())).message).toContain(
    "the keep of the agent scout, not a home's",
  );
  expect(remote.history()).toBe(after);
  expect(after).toContain(before);

  const right = newRemote();
  await blind.owner.keeps.init({ remote: right.address });
  await blind.owner.sync();
  expect(right.history()).toContain("my salary");
  expect(right.files()).not.toContain("SOUL.md");
});

test("a refused init leaves the folder and the list of keeps as they were", async () => {
  const { remote, owner: first } = await keptHome();
  await first.sync();
  const place = newHome();
  const [owner, folder] = [await place.human(), join(place.folder, "scout")];
  put(folder, { "SOUL.md": "soul" });
  const refused = async (input) =>
    (await failureOf(owner.keeps.init({ folder, remote: newRemote().address, agent: "scout", ...input })))
      .code;
  expect(await refused({ remote: remote.address })).toBe("wrong_state");
  expect(await refused({ removeProjects: ["shop"] })).toBe("not_found");
  expect(await refused({ memfs: join(place.folder, "missing") })).toBe("git_failed");
  for (const input of [
    { folder: place.home },
    { folder: join(folder, "SOUL.md") },
    { remote: "--upload-pack=x" },
    { shared: true },
  ])
    expect([input, await refused(input)]).toEqual([input, "invalid_input"]);
  expect(readdirSync(folder)).toEqual(["SOUL.md"]);
  expect((await owner.keeps.list()).items).toEqual([]);
});

test("a keep that is given a new address is not saved until it has been pushed there", async () => {
  const keep = await newKeep({ "a.md": "a" });
  await keep.sync();
  const next = newRemote();
  next.unplug();
  await keep.owner.keeps.init({ remote: next.address, agent: "scout" });
  expect(await keep.status()).toMatchObject({ saved: false, remote: next.address });
  next.plugIn();
  await keep.sync();
  expect(next.files()).toEqual(["a.md"]);
});

test("an agent manages its own keep, and neither the home's nor another agent's", async () => {
  const { owner, scout, agent, root, remote } = await newKeep({ "SOUL.md": "soul" });
  await owner.agents.create("herald");
  await owner.keeps.init({ remote: newRemote().address });
  const [herald, address] = [await agent("herald"), newRemote().address];
  const codes = [
    () => herald.keeps.init({ remote: address }),
    () => herald.keeps.init({ remote: address, agent: "scout" }),
    () => herald.keeps.set({ keep: "home", atEnd: true }),
    () => herald.keeps.remove("home"),
    () => herald.keeps.remove("scout"),
    () => herald.keeps.archive(join(root, "SOUL.md")),
    () => herald.sync({ keep: root }),
    () => herald.keeps.init({ folder: root, remote: address, agent: "herald" }),
  ].map(async (call) => (await failureOf(call())).code);
  expect(await Promise.all(codes)).toEqual([
    ...Array(4).fill("forbidden"),
    ...Array(3).fill("not_found"),
    "wrong_state",
  ]);
  const names = async (result) => (await result).keeps.map(({ keep }) => keep);
  expect((await herald.keeps.list()).items.map(({ name }) => name)).toEqual(["home"]);
  expect(await names(herald.sync({ all: true }))).toEqual(["home"]);
  expect((await owner.sync()).others).toEqual(["scout"]);
  expect(remote.commits()).toBe(0);
  expect(await names(scout.sync())).toEqual(["home", "scout"]);

  expect(await scout.keeps.set({ atEnd: true })).toMatchObject({ name: "scout", atEnd: true });
  await scout.keeps.remove();
  expect((await owner.keeps.list()).items.map(({ name }) => name)).toEqual(["home"]);
  expect([existsSync(join(root, "SOUL.md")), remote.files()]).toEqual([true, ["SOUL.md"]]);
});

test("a deleted folder is an error and no deletion, and init brings it back", async () => {
  const keep = await newKeep({ "SOUL.md": "soul" });
  await keep.sync();
  rmSync(keep.root, { recursive: true });
  await keep.scout.remember({ text: "meanwhile" });
  const missing = /is missing.*keep init/s;
  expect((await failureOf(keep.sync())).message).toMatch(missing);
  expect((await failureOf(keep.scout.keeps.set({ skipJunk: true }))).message).toMatch(missing);
  expect((await failureOf(keep.why("SOUL.md"))).message).toMatch(missing);
  expect((await keep.status()).problems[0]).toMatch(missing);
  expect((await keep.scout.brief()).text).toMatch(missing);
  expect((await keep.owner.doctor()).ok).toBe(false);

  await keep.owner.keeps.init({ remote: keep.remote.address, agent: "scout" });
  await keep.sync();
  expect(keep.read("SOUL.md")).toBe("soul");
  expect(keep.remote.history()).toContain("meanwhile");
});

test.each([
  [".rookery", ""],
  ["state", "state/\n"],
])(
  "a home at %s in the keep's folder stays out of git, and its records travel (ignored: %j)",
  async (at, rules) => {
    const [place, remote] = [newHome(), newRemote()];
    const home = join(place.folder, at);
    put(place.folder, { ".gitignore": rules });
    await (await place.human({ home })).keeps.init({
      folder: place.folder,
      remote: remote.address,
      agent: "scout",
    });
    const scout = await place.agent("scout", { home });
    for (const text of ["first fact", "second fact"]) {
      await scout.remember({ text });
      await scout.sync();
      expect(remote.history()).toContain(text);
    }
    expect(remote.paths().filter((path) => !path.startsWith(".rookery/events/"))).toEqual([
      ".gitignore",
      ".rookery/.gitattributes",
      ".rookery/keep.json",
    ]);
    expect((await scout.keeps.status({ path: join(home, "rookery.db") }))["reason"]).toContain(
      "Rookery's home",
    );
  },
);

test("credentials in an address are never printed, listed or pushed", async () => {
  const [remote, address] = [newRemote(), "https://me:hunter@2hunter@keeps.invalid/keep.git"];
  gitSettings({ [`url.${remote.address}.insteadOf`]: address, "protocol.https.allow": "never" });
  const keep = await newKeep({}, { remote: { ...remote, address } });
  const told = [keep.made, await keep.sync(), await keep.status(), remote.history()];
  remote.unplug();
  const { message, details } = await failureOf(keep.sync());
  told.push(details, await keep.owner.doctor(), readFileSync(join(keep.home, "keeps/keeps.json"), "utf8"));
  expect(message).toContain("https://keeps.invalid/keep.git");
  expect(JSON.stringify([message, told])).not.toContain("hunter");
  expect(["HTTPS://token@h/a@b", "ssh://me:pw@h/a", "ssh://git@h/a"].map(withoutCredentials)).toEqual([
    "HTTPS://h/a@b",
    "ssh://h/a",
    "ssh://git@h/a",
  ]);
});
