import { spawnSync } from "node:child_process";
import { split } from "shlex";
import { expect, test } from "vitest";
import { shortId } from "../../src/core/ids.js";
import { CLI, exported, newHome, texts } from "../support/scratch.js";
import { codeOf, newTeam } from "../work/team.js";

const DAY = 24 * 60;
const found = async (rookery, input = {}) =>
  (await rookery.scan(input)).findings.map(({ kind, records }) => [kind, ...records.map(({ text }) => text)]);
const store = (rookery, all) => rookery.rememberMany(all.map((text) => (text.text ? text : { text })));

test("statements that only look alike are no duplicates, and all stay (fault 51)", async () => {
  const { ann } = await newTeam();
  const all = [
    "Run migrations on deploy",
    "Never run migrations on deploy",
    "Web uses port 3000",
    "Admin uses port 3001",
  ];
  await store(ann, [
    ...all,
    "Retry from 1 to 2",
    "Retry from 2 to 1",
    { text: "on", key: "a" },
    { text: "on", key: "b" },
  ]);
  expect(await found(ann, { only: "duplicate" })).toEqual([]);
  expect(await found(ann)).toContainEqual(["conflict", all[1], all[0]]);
  expect(JSON.stringify(await found(ann))).not.toContain("port");
  expect((await ann.list()).items).toHaveLength(8);
});

test("copies that differ in punctuation are merged into one, and history keeps the others (fault 52)", async () => {
  const { ann } = await newTeam();
  await store(ann, ["发布前先运行检查。", "发布前，先运行检查", "发布前先运行检查！"]);
  const [{ kind, remedy }, ...others] = (await ann.scan()).findings;
  expect([kind, others]).toEqual(["duplicate", []]);
  const { id } = await ann.merge(remedy.input.ids);
  expect(await texts(ann, "发布")).toHaveLength(1);
  expect((await ann.history(id)).lineage).toHaveLength(3);
});

test.each([true, undefined])(
  "the winner of a conflict takes the key and no evidence (outdated: %s)",
  async (outdated) => {
    const { ann } = await newTeam();
    const evidence = {
      rationale: "Load",
      source: "ci.yml",
      confidence: "high",
      constraints: ["Warm"],
      pin: true,
    };
    const [old, next] = await store(ann, [
      { text: "Cache ttl is 5 minutes", key: "ttl", at: "2026-01-01", ...evidence },
      { text: "Cache ttl is 9 minutes", at: "2026-09-01" },
    ]);
    const [{ command, remedy }] = (await ann.scan()).findings;
    expect(command).toMatch(/^rookery merge \w+ \w+ --outdated$/);
    await ann.merge(remedy.input.ids, { outdated });
    const winner = await ann.get(next.id);
    expect([winner.key, Object.keys(evidence).filter((field) => field in winner)]).toEqual(["ttl", []]);
    expect(await ann.get(old.id)).toMatchObject({ ...evidence, supersededBy: next.id });
    for (const [asOf, minutes] of [
      ["2026-06-01", 5],
      ["2026-10-01", 9],
    ])
      expect(await texts(ann, "cache", { asOf })).toEqual([`Cache ttl is ${minutes} minutes`]);

    const [older] = await store(ann, [{ text: "Cache ttl is 7 minutes", at: "2025-01-01" }]);
    await ann.merge([older.id, next.id], { outdated });
    expect(await texts(ann, "cache")).toEqual(["Cache ttl is 7 minutes"]);
  },
);

test("a pattern is paired and merged only with those of its own persona", async () => {
  const { ann, agent } = await newTeam();
  const pattern = (text, persona?) => ({ text, kind: "pattern", persona });
  const [first, ...others] = await store(ann, [
    pattern("Ask before you deploy", "conductor"),
    pattern("Never ask before you deploy", "memory-keeper"),
    pattern("Ask before you deploy"),
    "Ask before you deploy",
  ]);
  expect(await found(ann)).toEqual([]);
  for (const { id } of others) expect(await codeOf(ann.merge([id, first.id]))).toBe("wrong_state");
  await store(await agent("conductor"), [pattern("ask before you deploy.")]);
  expect((await ann.scan()).counts).toEqual({ duplicate: 1 });
});

test("what a summon delivers is used but not associated, and what is yet to fall due is not unused", async () => {
  const { ann, pass } = await newTeam();
  const [{ id }] = await store(ann, [
    ...["Ask first", "Write it down"].map((text) => ({ text, kind: "pattern" })),
    { text: "Renew the lease", due: "2028-01-01" },
  ]);
  pass(61 * DAY);
  expect((await ann.scan()).counts).toEqual({ unused: 2 });
  await ann.summon("conductor");
  expect([await found(ann), (await ann.links(id)).items]).toEqual([[], []]);
});

test("the fuller of two todos stays, and putting a blocker away says whom it frees", async () => {
  const { ann } = await newTeam();
  const bare = await ann.todos.add({ title: "Renew the cert" });
  await ann.todos.add({ title: "Renew the cert", priority: "urgent", due: "2028-01-01" });
  const { id } = await ann.todos.add({ title: "Ship", blockedBy: [bare.id] });
  const frees = expect.stringContaining(`no longer holds up ${shortId(id)}`);
  expect((await ann.scan()).findings).toMatchObject([
    { reason: frees, remedy: { input: { ids: [bare.id] } } },
  ]);
  expect((await ann.compact([bare.id], { reason: "twice" })).warnings).toEqual([frees]);
});

test("age deletes nothing, and a scan reaches the oldest of many (fault 53)", async () => {
  const { user, pass } = await newTeam();
  await store(user, [
    { text: "Never deploy on Fridays", pin: true },
    "The vault code lies with Zephyrine",
    "Backups go to Cork nightly",
  ]);
  pass(730 * DAY);
  await store(
    user,
    Array.from({ length: 3000 }, (_, n) => `Shelf ${n} holds article ${7000 + n} for the vault`),
  );
  await store(user, ["backups go to Cork, nightly."]);
  expect(await found(user)).toEqual([
    ["duplicate", "backups go to Cork, nightly.", "Backups go to Cork nightly"],
    ["unused", "The vault code lies with Zephyrine"],
    ["unused", "Backups go to Cork nightly"],
  ]);
  for (const query of ["Never deploy on Fridays", "The vault code lies with Zephyrine"])
    expect((await texts(user, query))[0]).toBe(query);
});

test("a memory is not unused if it is recalled, pinned, reconfirmed or well linked, and the thresholds are settings", async () => {
  const { ann, bob, pass } = await newTeam();
  const words = ["idle", "recalled", "looked", "checked", "hub", "alpha", "beta", "gamma"];
  const ids = (await store(ann, [...words, { text: "pinned", pin: true }])).map(({ id }) => id);
  await ann.link(ids.slice(4, 8));
  pass(59 * DAY);
  expect(await found(ann)).toEqual([]);
  for (const query of ["recalled", "alpha", "beta", "gamma"]) await texts(bob, query);
  await texts(bob, "looked", { reinforce: false });
  await ann.reconfirm(ids[3]);
  pass(2 * DAY);
  expect((await found(ann)).flat()).toEqual(["unused", "idle", "unused", "looked"]);
  expect(await found(ann, { wellLinked: 4 })).toContainEqual(["unused", "hub"]);
  expect(await bob.thresholds({ unusedDays: 90 })).toEqual({ staleDays: 21, unusedDays: 90, wellLinked: 3 });
  expect(await found(ann)).toEqual([]);
});

test("unverified memories come the most relied on first, and reconfirming both settles a conflict", async () => {
  const { ann, pass } = await newTeam();
  const claims = ["Builds are cached", "Logs rotate weekly"].map((text) => ({ text, verify: "look" }));
  const ids = (await store(ann, [...claims, "The cache holds 5 GB", "The cache holds 9 GB"])).map(
    ({ id }) => id,
  );
  await texts(ann, "logs");
  expect((await found(ann, { only: "unverified" })).map(([, text]) => text)).toEqual([
    "Logs rotate weekly",
    "Builds are cached",
  ]);
  pass(1);
  for (const id of ids.slice(0, 3)) await ann.reconfirm(id);
  expect((await ann.scan()).counts).toEqual({ conflict: 1 });
  await ann.reconfirm(ids[3]);
  expect(await found(ann)).toEqual([]);
});

test("it finds overdue, finished, doubled and stale todos, of those that the actor may put away", async () => {
  const { ann, bob, pass } = await newTeam();
  for (const title of ["Sweep the yard", "sweep the yard!", "Paint the fence"])
    await ann.todos.add({ title });
  await ann.todos.add({ title: "Sweep the yard", to: "cat", due: "2028-01-01" });
  await ann.todos.add({ title: "File taxes", due: "2027-03-05" });
  await ann.todos.done((await ann.todos.add({ title: "Feed the hens" })).id);
  expect((await ann.scan()).counts).toEqual({ "duplicate-todo": 1, "finished-todo": 1 });
  pass(21 * DAY);
  expect(await found(ann, { only: ["overdue-todo", "stale-todo"] })).toEqual([
    ["overdue-todo", "File taxes"],
    ["stale-todo", "Sweep the yard"],
    ["stale-todo", "sweep the yard!"],
    ["stale-todo", "Paint the fence"],
  ]);
  expect(await found(bob)).toEqual([]);
  expect(await ann.scan({ limit: 4 })).toMatchObject({ omitted: 2, findings: [{}, {}, {}, {}] });
});

test("it writes nothing, tells nothing of hidden records, and each command that it gives settles its finding", async () => {
  const { agent, human, cli } = newHome();
  const past = { clock: () => new Date("2020-01-01") };
  const [ann, bob, user] = [await agent("ann", past), await agent("bob", past), await human()];
  await store(
    ann,
    ["Staging listens on 5432", "Staging listens on 6432", "Use pnpm $(x)", "use pnpm $(x)."].map((text) => ({
      text,
      pin: true,
    })),
  );
  await store(ann, [{ text: "Builds are cached", verify: "look" }, "Old news"]);
  await store(bob, [{ text: "Use pnpm $(x)", private: true }]);
  await ann.todos.add({ title: "Paint the fence" });
  const before = await exported(user);
  const { findings } = await (await agent("ann")).scan();
  expect(await exported(user)).toEqual(before);
  expect(findings.map(({ kind, records }) => [kind, records.length])).toEqual([
    ["conflict", 2],
    ["unverified", 1],
    ["duplicate", 2],
    ["unused", 1],
    ["stale-todo", 1],
  ]);
  for (const { command } of findings)
    expect([command, cli(["--as", "ann", ...split(command).slice(1)]).status]).toEqual([command, 0]);
  expect(await found(await agent("ann"))).toEqual([]);
  expect(await texts(ann, "staging")).toEqual(["Staging listens on 6432"]);
  expect(await codeOf(ann.scan({ only: "dupes" }))).toBe("invalid_input");
});

test.skipIf(spawnSync("script", ["--version"]).status !== 0)(
  "a review settles what is answered with yes, on a terminal only",
  async () => {
    const { human, env, cli } = newHome();
    const user = await human();
    await store(user, [
      "Tea is at 4",
      "Tea is at 5",
      "Use pnpm",
      "use pnpm.",
      { text: "Builds are cached", verify: "look" },
    ]);
    expect(cli(["review"]).status).toBe(2);
    const { stdout } = spawnSync("script", ["-qec", '"$NODE" "$CLI" review', "/dev/null"], {
      env: { ...env, NODE: process.execPath, CLI },
      input: "k\n\nYes\n",
      encoding: "utf8",
    });
    expect(stdout).toContain("Settled 2 of 3.");
    expect([(await user.scan()).counts, (await user.list()).items.length]).toEqual([{ unverified: 1 }, 4]);
  },
);
