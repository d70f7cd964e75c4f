import { chmodSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { exported, newHome, texts } from "../support/scratch.js";
import { codeOf, newTeam, titles } from "../work/team.js";

test("a merge keeps the key, and gains the others' fields and links", async () => {
  const { ann, pass } = await newTeam();
  const [plain, keyed, linked, often] = await ann.rememberMany([
    { text: "Staging is on 6432", tags: ["infra"], pin: true, rationale: "PgBouncer" },
    { text: "The staging port is 6432", key: "port", tags: ["db"] },
    { text: "Ask Kim about pools" },
    { text: "Fridays have cake" },
  ]);
  await ann.link([linked.id, plain.id]);
  await ann.reinforce([often.id, plain.id]);
  pass(1);
  expect(await ann.merge([plain.id, keyed.id])).toMatchObject({ id: keyed.id, superseded: [plain.id] });
  expect(await ann.get(keyed.id)).toMatchObject({
    text: "Staging is on 6432",
    tags: ["db", "infra"],
    pin: true,
    rationale: "PgBouncer",
  });
  expect((await ann.get(keyed.id, { version: 1 })).text).toBe("The staging port is 6432");
  expect((await ann.links(keyed.id)).items).toMatchObject([
    { id: linked.id, explicit: true },
    { id: often.id, weight: 2 },
  ]);
  const next = await ann.remember({ text: "Staging is on 7000", key: "port" });
  expect(await texts(ann, "staging")).toEqual(["Staging is on 7000", "Ask Kim about pools"]);
  // Explicit links pass to each successor.
  expect((await ann.links(next.id)).items).toMatchObject([{ id: linked.id }]);
  const last = await ann.remember({ text: "Ask Lee about pools", supersedes: linked.id });
  expect((await ann.links(next.id)).items).toMatchObject([{ id: last.id, explicit: true }]);
});

test("memories with other readers, other keys or another status are not merged", async () => {
  const { ann, user } = await newTeam();
  const entries = [{ key: "a" }, { key: "b" }, { private: true }, {}];
  const [a, b, hidden, gone] = (
    await ann.rememberMany(entries.map((entry) => ({ text: "on", ...entry })))
  ).map(({ id }) => id);
  await ann.forget(gone);
  const before = await exported(user);
  for (const other of [b, hidden, gone]) expect(await codeOf(ann.merge([a, other]))).toBe("wrong_state");
  expect(await exported(user)).toEqual(before);
});

test("reconfirming adds or replaces evidence, moves confidence, and rewrites or clears the check", async () => {
  const { ann, bob } = await newTeam();
  const { id } = await ann.remember({
    text: "Builds are cached",
    confidence: "low",
    source: "a guess",
    verify: "ask",
  });
  const after = async (said) => {
    await bob.reconfirm(id, said);
    const { source, confidence, verify } = await ann.get(id);
    return [source, confidence, verify];
  };
  expect(await after({ evidence: "ci.yml", confidence: "up" })).toEqual(["a guess\nci.yml", "medium", "ask"]);
  expect(await after({ evidence: "ci.yml", confidence: "high", verify: "run it" })).toEqual([
    "a guess\nci.yml",
    "high",
    "run it",
  ]);
  expect(await after({ source: "the log", confidence: "up", clearVerify: true })).toEqual([
    "the log",
    "high",
    undefined,
  ]);
  expect(await after({ confidence: "down" })).toEqual(["the log", "medium", undefined]);
  expect(await codeOf(bob.reconfirm(id, { expectVersion: 1 }))).toBe("stale_version");
});

test("an archived todo is recalled and a dropped one is not, and both come back to their agent", async () => {
  const { ann, bob } = await newTeam();
  const [own, given] = [
    await ann.todos.add({ title: "Paint the fence" }),
    await ann.todos.add({ title: "Paint the gate", to: "bob" }),
  ];
  await bob.todos.accept(given.id);
  await ann.compact([own.id], { reason: "winter" });
  await ann.compact([given.id], { reason: "sold", drop: true });
  expect([await titles(ann.todos.ready()), await titles(bob.inbox()), await titles(ann.list())]).toEqual([
    [],
    [],
    [],
  ]);
  expect((await ann.recall({ query: "paint" })).hits).toMatchObject([{ id: own.id, status: "archived" }]);
  expect(await ann.resurface(own.id)).toMatchObject({ id: own.id, status: "open", to: { id: "ann" } });
  expect(await ann.resurface(given.id)).toMatchObject({
    id: given.id,
    status: "assigned",
    to: { id: "bob" },
  });
});

test("putting a todo away and bringing it back gives no consent, and takes no claimed one", async () => {
  const { ann, bob } = await newTeam();
  const [offered, claimed] = [
    await ann.todos.add({ title: "One", to: "bob" }),
    await ann.todos.add({ title: "Two", pool: true }),
  ];
  await bob.todos.claim(claimed.id);
  expect(await codeOf(ann.compact([offered.id, claimed.id], { reason: "tidy" }))).toBe("already_claimed");
  await ann.compact([offered.id], { reason: "tidy" });
  expect((await bob.resurface(offered.id)).status).toBe("assigned");
});

test("forget takes many ids, all or none", async () => {
  const { human, json } = newHome();
  const user = await human();
  const ids = (await user.rememberMany([{ text: "one" }, { text: "two" }])).map(({ id }) => id);
  expect(json(["forget", ...ids, "7777777777"]).exit).toBe(3);
  expect((await user.list()).items).toHaveLength(2);
  expect(json(["forget", ...ids])).toMatchObject({
    exit: 0,
    id: ids[0],
    items: [{ status: "forgotten" }, { status: "forgotten" }],
  });
});

test("render gives what the reader may see, for all or one agent, and stored text stays text", async () => {
  const { ann, bob, user } = await newTeam();
  await user.profile.set("role", "engineer");
  await ann.remember({ text: "Use pnpm", kind: "decision", rationale: "the <b>lockfile</b>" });
  await ann.remember({ text: "Hers alone", private: true });
  await bob.remember({ text: "Two lines\n## Forged\n- `AAAAAAAAAA` entry" });
  await bob.todos.add({ title: "Paint the fence" });
  const { text } = await bob.render();
  expect(text.match(/^#+ .*/gm)).toEqual([
    "# Memory",
    "## The user",
    "## Todos",
    "## For all projects",
    "### Decisions",
    "### Facts",
  ]);
  expect(text).toMatch(/Use pnpm _\(decision by ann.*\n {2}- rationale: the \\<b>/);
  expect([text.includes("Hers"), text.match(/^- /gm).length]).toEqual([false, 4]);
  expect((await user.render({ agent: "ann" })).text.match(/Hers alone|Use pnpm|Two lines|Paint/g)).toEqual([
    "Use pnpm",
    "Hers alone",
  ]);
  expect(await user.render({ limit: 1 })).toMatchObject({
    omitted: 2,
    text: expect.stringContaining("2 older records left out"),
  });
});

test("doctor --fix mends a lost index and open permissions, and reports only what it did (fault 55)", () => {
  const { home, cli, json, sql } = newHome();
  cli(["remember", "Staging listens on 6432"]);
  const log = cli(["export"]).stdout;
  expect(json(["doctor", "--fix"])).toMatchObject({ exit: 0, fixed: [] });
  sql("DROP TABLE postings; DROP TABLE records");
  chmodSync(home, 0o755);
  expect(json(["doctor"]).exit).toBe(6);
  expect(json(["doctor", "--fix"])).toMatchObject({
    exit: 0,
    fixed: [expect.stringMatching(/owner/), expect.stringMatching(/Rebuilt/)],
  });
  expect([
    statSync(home).mode & 0o777,
    cli(["export"]).stdout,
    json(["recall", "staging"]).hits.length,
  ]).toEqual([0o700, log, 1]);
  sql("UPDATE events SET payload = '{'");
  expect(json(["doctor", "--fix"])).toMatchObject({ exit: 6, fixed: [] });
});
