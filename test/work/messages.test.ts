import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { exported, texts } from "../support/scratch.js";
import { codeOf, minute, named, newTeam, titles } from "./team.js";

const MEMO = { to: "bob", subject: "Schema changed", body: "Totals are in cents." };
const KUDOS = { to: "bob", title: "Caught the race", reason: "It would have lost orders" };

describe("memos", () => {
  test("go from sent to read to archived, and never back", async () => {
    const { ann, bob } = await newTeam();
    const { id } = await ann.memos.send(MEMO);
    const { subject, body } = MEMO;
    expect(await bob.get(id)).toMatchObject({ status: "sent", visibility: "direct", subject, body });
    expect(await bob.memos.read(id)).toMatchObject({ status: "read", author: named("ann"), subject, body });
    expect(await bob.memos.read(id)).toMatchObject({ status: "read", version: 2 });
    expect(await bob.memos.archive(id)).toMatchObject({ status: "archived" });
    expect(await bob.memos.read(id)).toMatchObject({ status: "archived", version: 3, body });
  });

  test("replies go to the other side, form one thread, and mark only the recipient's memo as read", async () => {
    const { ann, bob } = await newTeam();
    const first = await ann.memos.send(MEMO);
    await ann.memos.send({ ...MEMO, subject: "Unrelated" });
    await ann.memos.reply(first.id, { body: "Refunds too." });
    expect(await ann.get(first.id)).toMatchObject({ status: "sent" });
    const answer = await bob.memos.reply(first.id, { body: "Since when?" });
    const last = await ann.memos.reply(answer.id, { body: "Today." });
    expect(await bob.get(last.id)).toMatchObject({
      replyTo: answer.id,
      thread: first.id,
      visibility: "direct",
    });
    const { items } = await bob.memos.thread(answer.id);
    expect(items.map(({ to, status, title, body }) => [to.id, status, title, body])).toEqual([
      ["bob", "sent", "Re: Schema changed", "Today."],
      ["ann", "read", "Re: Schema changed", "Since when?"],
      ["bob", "sent", "Re: Schema changed", "Refunds too."],
      ["bob", "read", "Schema changed", "Totals are in cents."],
    ]);
  });

  test("one to oneself for later stays out of the inbox, lists, recall and the brief until then", async () => {
    const { ann, pass } = await newTeam();
    const sent = await ann.memos.send({ ...MEMO, to: "me", notBefore: minute(60) });
    expect(sent).toMatchObject({ status: "scheduled", to: named("ann") });
    const shown = async () => [
      (await ann.inbox()).counts.unread,
      (await ann.inbox()).items.length,
      (await ann.list()).items.length,
      (await texts(ann, "cents")).length,
      (await ann.brief()).text.split(MEMO.subject).length - 1,
    ];
    pass(59);
    expect(await shown()).toEqual([0, 0, 0, 0, 0]);
    expect(await titles(ann.list({ status: "scheduled" }))).toEqual([MEMO.subject]);
    pass(1);
    expect(await shown()).toEqual([1, 1, 1, 1, 1]);
  });

  test("a misspelt recipient gives exit 3 and the near name, and creates nothing", async () => {
    const { user, cli, home } = await newTeam();
    await user.agents.create("reviewer");
    const before = await exported(user);
    expect(cli(["memo", "send", "reveiwer", "--subject", "Hi", "--body", "There"])).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/Did you mean .?reviewer/),
    });
    expect(await exported(user)).toEqual(before);
    expect(readdirSync(home, { recursive: true }).join()).not.toContain("reveiwer");
  });
});

describe("kudos", () => {
  test("hold references as evidence, never output", async () => {
    const { ann, bob } = await newTeam();
    const details = { tags: ["review"], evidence: ["4f2a91c", "https://example.invalid/pull/7?a=1,2"] };
    const { id } = await ann.kudos.give({ ...KUDOS, ...details });
    expect(await bob.get(id)).toMatchObject({ ...KUDOS, ...details, to: named("bob"), status: "given" });
    for (const output of ["PASS a.test.ts\nPASS b.test.ts", "ok ".repeat(20), "x".repeat(600)])
      expect(await codeOf(ann.kudos.give({ ...KUDOS, evidence: [output] }))).toBe("invalid_input");
  });

  test("cannot go to oneself under any name", async () => {
    const { ann, user } = await newTeam();
    await ann.agents.update("ann", { aliases: "annie" });
    for (const to of ["ann", "ANN", "me", "annie", "agent:ann"])
      expect(await codeOf(ann.kudos.give({ ...KUDOS, to }))).toBe("invalid_input");
    expect(await codeOf(user.kudos.give({ ...KUDOS, to: "human" }))).toBe("invalid_input");
  });

  test("are tallied by agent, and count no more once revoked with a reason", async () => {
    const { ann, bob, cat } = await newTeam();
    const kept = await cat.kudos.give({ ...KUDOS, title: "Quick" });
    const { id } = await ann.kudos.give(KUDOS);
    await ann.kudos.give({ ...KUDOS, title: "Thorough" });
    await bob.kudos.acknowledge(kept.id);
    await bob.kudos.acknowledge(id);
    expect(await codeOf(ann.kudos.revoke(id, {}))).toBe("invalid_input");
    await ann.kudos.revoke(id, { reason: "Wrong agent" });
    expect(await bob.get(id)).toMatchObject({ status: "revoked", revokedBecause: "Wrong agent" });
    expect(await codeOf(bob.kudos.acknowledge(id))).toBe("wrong_state");
    expect(await texts(bob, "race")).toEqual([]);
    expect((await cat.kudos.tally()).items).toEqual([
      { agent: "bob", received: 2, acknowledged: 1, given: 0 },
      { agent: "ann", received: 0, acknowledged: 0, given: 1 },
      { agent: "cat", received: 0, acknowledged: 0, given: 1 },
    ]);
    expect((await cat.kudos.tally({ agent: "ann" })).items).toMatchObject([{ agent: "ann" }]);
  });
});

test("a note is its owner's private memory, revised and archived with version checks", async () => {
  const { ann, bob } = await newTeam();
  const { id } = await ann.notes.create({ title: "Habits", body: "Check migrations first" });
  const fact = await ann.remember({ text: "Staging is slow" });
  await ann.notes.revise(id, { body: "Check tests first", expectVersion: 1 });
  expect(await ann.get(id)).toMatchObject({ type: "memory", visibility: "private", title: "Habits" });
  expect([await texts(ann, "tests"), await texts(bob, "tests")]).toEqual([["Check tests first"], []]);
  expect(await codeOf(ann.notes.revise(id, { title: "Late", expectVersion: 1 }))).toBe("stale_version");
  expect(await codeOf(ann.notes.archive(id, { expectVersion: 1 }))).toBe("stale_version");
  expect(await codeOf(ann.notes.archive(fact.id))).toBe("wrong_state");
  expect(await titles(ann.notes.list())).toEqual(["Habits"]);
  await ann.notes.archive(id, { expectVersion: 2 });
  expect(await titles(ann.notes.list())).toEqual([]);
  expect(await titles(ann.notes.list({ archived: true }))).toEqual(["Habits"]);
});

describe("the inbox", () => {
  test("holds what needs this actor, says why, and empties as it is dealt with", async () => {
    const { ann, bob } = await newTeam();
    const assigned = await ann.todos.add({ title: "assigned", to: "bob" });
    const memo = await ann.memos.send({ ...MEMO, subject: "unread" });
    const rejected = await ann.todos.reject((await bob.todos.add({ title: "rejected", to: "ann" })).id);
    const kudos = await ann.kudos.give({ ...KUDOS, title: "kudos" });
    const claimed = await bob.todos.claim((await ann.todos.add({ title: "claimed", pool: true })).id);
    const due = await bob.todos.add({ title: "due", due: minute(5) });
    const open = await bob.todos.add({ title: "open" });
    await ann.todos.add({ title: "anyone's", pool: true });
    await bob.memos.send({ ...MEMO, to: "ann" });

    const inbox = await bob.inbox();
    const reasons = ["assigned", "unread", "rejected", "kudos", "claimed", "due", "open"];
    expect(inbox).toMatchObject({
      items: reasons.map((why) => ({ why, title: why })),
      counts: { assigned: 1, unread: 1, rejected: 1, kudos: 1, open: 3 },
      omitted: 0,
    });
    expect((await bob.brief()).text).toMatch(/Your inbox\n.*todo by ann for bob.*: assigned\n.*memo by ann/);
    expect(await bob.inbox()).toEqual(inbox);
    expect(await bob.inbox({ arrivals: true })).toMatchObject({ items: inbox.items.slice(0, 4), omitted: 0 });

    await bob.todos.reject(assigned.id);
    await bob.memos.read(memo.id);
    await bob.todos.cancel(rejected.id);
    await bob.kudos.acknowledge(kudos.id);
    for (const { id } of [claimed, due, open]) await bob.todos.done(id);
    expect(await bob.inbox()).toMatchObject({ items: [], omitted: 0 });
  });

  test("is bounded in items and bytes, and a flood of one sort hides no other", async () => {
    const { ann, bob } = await newTeam();
    await ann.kudos.give(KUDOS);
    await bob.todos.add({ title: "Own" });
    for (let n = 0; n < 40; n++) await ann.memos.send({ ...MEMO, subject: "鳥".repeat(300) });
    const whys = ["unread", "unread", "kudos", "open"].map((why) => ({ why }));
    expect(await bob.inbox({ limit: 4 })).toMatchObject({ items: whys, counts: { unread: 40 }, omitted: 38 });
    const widest = await bob.inbox({ limit: 50 });
    expect(Buffer.byteLength(JSON.stringify(widest))).toBeLessThanOrEqual(24 * 1024);
    expect(widest.items.length + widest.omitted).toBe(42);
    expect(widest.items.slice(-2)).toMatchObject(whys.slice(-2));
  });
});
