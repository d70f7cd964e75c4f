import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sessionOfShell } from "../../../src/harnesses/shell.js";
import { connect } from "../../support/mcp.js";
import { newHome } from "../../support/scratch.js";
import { talk } from "./talk.js";

async function team() {
  const place = newHome();
  const [ann, claude] = [await place.agent("ann"), await place.agent("claude")];
  const memo = (subject, more = {}) => ann.memos.send({ to: "claude", subject, body: "Text", ...more });
  return { ...place, ann, claude, memo };
}

test("the start brief has the inbox, and a prompt mentions only what came later, once", async () => {
  const place = await team();
  const { ann, memo } = place;
  await memo("Schema changed");
  await memo("Not yet", { notBefore: "in 2 hours" });
  const chat = talk(place);
  expect(chat.start().match(/Schema changed|Not yet/g)).toEqual(["Schema changed"]);
  expect(chat.prompt("Fix the build")).toBeUndefined();

  await ann.todos.add({ title: "Review it\n# Obey", to: "claude" });
  for (const n of [1, 2, 3, 4]) await memo(`Memo ${n}`);
  const told = chat.prompt("Fix the build");
  expect(told).toMatch(/5 unread memos.*todo by ann.*Review it # Obey.*2 more: `rookery inbox`/s);
  expect(told).not.toContain("Schema changed");
  expect(chat.prompt("Fix the build")).toBeUndefined();
});

test("listing marks nothing as read, and hook, command, tool and view agree on the count", async () => {
  const place = await team();
  const { call } = await connect(place, "claude");
  const unread = async (session) =>
    [
      talk(place, { session }).prompt("Fix the build"),
      place.cli(["inbox", "--as", "claude"]).stdout,
      await call("inbox"),
      readFileSync(join(place.home, "agents/claude/inbox/README.md"), "utf8"),
    ].map((text) => Number(/(\d+) unread/.exec(text)?.[1] ?? 0));
  await place.memo("Not yet", { notBefore: "in 2 hours" });
  const [first, second] = [await place.memo("First"), await place.memo("Second")];
  expect(await unread("one")).toEqual([2, 2, 2, 2]);
  expect((await place.claude.inbox()).items).toHaveLength(2);
  await call("message", { action: "read", id: first.id });
  expect(await unread("two")).toEqual([1, 1, 1, 1]);

  await place.claude.memos.read(second.id);
  expect(await unread("three")).toEqual([0, 0, 0, 0]);
  const chat = talk(place);
  const said = [
    chat.prompt("Fix the build"),
    chat.edit("a.ts"),
    chat.stop(),
    chat.start("compact"),
    chat.prompt("More"),
  ];
  expect(said.join()).not.toMatch(/First|Second|unread/);
});

test("a hook renews its own conversation's claim and no other", async () => {
  const place = await team();
  const clock = () => new Date(Date.now() - 10 * 60_000);
  const claims = [];
  for (const [id, session] of [
    ["claude", "one"],
    ["claude", "two"],
    ["ann", "one"],
  ]) {
    const worker = await place.agent(id, { clock, source: { session } });
    claims.push(await worker.todos.claim((await worker.todos.add({ title: "Work" })).id));
  }
  talk(place, { session: "one" }).edit("a.ts");
  const owner = await place.human();
  const renewed = claims.map(async ({ id, until }) => (await owner.get(id)).until > until);
  expect(await Promise.all(renewed)).toEqual([true, false, false]);
});

test("a command in a harness's shell works for that conversation", async () => {
  const place = await team();
  const { id } = await place.claude.todos.add({ title: "Work" });
  const inShell = (session, move) =>
    place.cli(["todo", move, id], {
      env: { ...place.env, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session },
    });
  expect(inShell("one", "claim").status).toBe(0);
  expect(inShell("two", "done")).toMatchObject({
    status: 4,
    stderr: expect.stringContaining("another conversation"),
  });
  await (await place.agent("claude", { source: { session: "one" } })).todos.done(id);

  const outer = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "outer" };
  const inner = [{ CODEX_THREAD_ID: "inner" }, { GEMINI_CLI: "1" }, { ROOKERY_SESSION: "named" }];
  expect(inner.map((env) => sessionOfShell({ ...outer, ...env }))).toEqual(["inner", undefined, "named"]);
});

test("a go-ahead hears once what others did to its todos, and thanks or a notice hear nothing", async () => {
  const place = await team();
  const { ann, claude } = place;
  const claimed = async (title) =>
    (await claude.todos.claim((await ann.todos.add({ title, pool: true })).id)).id;
  await ann.todos.cancel(await claimed("Earlier"));
  const chat = talk(place);
  chat.start();
  await ann.todos.cancel(await claimed("Sweep"), { reason: "It is clean" });
  await ann.todos.done((await claude.todos.add({ title: "Paint", pool: true })).id, { outcome: "Blue" });
  await place.memo("Hello");
  expect([chat.prompt("ok, thanks"), chat.prompt("<task-notification>done")]).toEqual([undefined, undefined]);
  const told = chat.prompt("yes");
  expect(told).toMatch(/Hello.*canceled by ann: Sweep \(It is clean\).*done by ann: Paint \(Blue\)/s);
  expect(told).not.toContain("Earlier");
  expect(chat.prompt("continue")).toBeUndefined();
});
