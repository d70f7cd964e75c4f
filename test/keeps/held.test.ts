import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { talk } from "../harnesses/hook/talk.js";
import { machine, newRemote, newShop, syncAll } from "../support/machines.js";
import { git } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { HAS_TERMINAL, onTerminal } from "../support/terminal.js";
import { failureOf } from "./world.js";

async function team() {
  const [remote, project] = [newRemote(), newShop()];
  const [ann, bob] = [
    await machine(remote, { project, shared: true }),
    await machine(remote, { project, shared: true }),
  ];
  for (const one of [ann, bob]) await one.sync({ yes: true });
  const claude = await ann.agent("claude");
  const reword = async (id, fields) =>
    claude.revise(id, { ...fields, expectVersion: (await claude.get(id)).version });
  return { remote, ann, bob, claude, reword };
}

const wordsOf = ({ held }) => held.map(({ words }) => words);

test("what an agent saved without naming the team waits for a human's yes, while the rest syncs", async () => {
  const { remote, ann, bob, claude, reword } = await team();
  const { id } = await claude.remember({ text: "The user is zqx interviewing" });
  await reword(id, { text: "The user is away on Friday" });
  await claude.forget((await claude.remember({ text: "zqx slip" })).id);
  await claude.todos.add({ title: "Book the zqy room", pool: true });
  await claude.todos.add({ title: "For the team", pool: true, visibility: "workspace" });
  await claude.remember({ text: "Staging is on 6432", visibility: "workspace" });
  await claude.remember({ text: "zqx answers", kind: "preference" });
  await ann.remember("From a human");

  const waiting = ["The user is away on Friday", "Book the zqy room"];
  expect(wordsOf((await claude.sync({ yes: true })).keeps[0])).toEqual(waiting);
  expect(wordsOf(await ann.sync())).toEqual(waiting);
  expect((await ann.rookery.keeps.status())["items"][0].held).toBe(2);
  expect((await failureOf(claude.sync({ passOn: [id] }))).code).toBe("forbidden");
  expect(remote.everything()).not.toMatch(/zq[xy]|Friday/);
  expect((await bob.sync()).arrived.map(({ text }) => text)).toEqual([
    "For the team",
    "Staging is on 6432",
    "From a human",
  ]);

  // The yes outlasts a push that failed.
  await remote.away(() => failureOf(ann.sync({ yes: true })));
  expect((await claude.sync()).keeps[0].held).toEqual([]);
  await bob.sync();
  expect(await bob.texts()).toContain("The user is away on Friday");
  expect(remote.everything()).toContain("zqy");
  expect(remote.everything()).not.toContain("zqx");
});

test("an agent's yes does not share a project", async () => {
  const remote = newRemote();
  const ann = await machine(remote, { project: newShop(), shared: true });
  const claude = await ann.agent("claude");
  await claude.remember({ text: "Unnamed" });
  const error = await failureOf(claude.sync({ yes: true }));
  expect(error).toMatchObject({ code: "unconfirmed", message: expect.stringContaining("Unnamed") });
  expect(remote.everything()).toBe("");
});

test("a rewording, a replacement and a link wait too, and the team keeps what it had", async () => {
  const { remote, ann, bob, claude, reword } = await team();
  const ids = [
    await ann.remember("One"),
    await ann.remember("Two"),
    await ann.remember("Three", { key: "k" }),
  ];
  const named = await claude.remember({ text: "Four", visibility: "workspace" });
  await ann.sync();
  await reword(ids[0], { text: "zqx one" });
  const two = await claude.remember({ text: "zqx two", supersedes: ids[1] });
  await claude.remember({ text: "zqx three", key: "k" });
  await reword(named.id, { rationale: "zqx why" });
  await claude.link([ids[0], two.id]);
  expect((await ann.sync()).held).toHaveLength(4);
  await bob.sync();
  expect(remote.everything()).not.toContain("zqx");
  expect(remote.everything()).not.toContain(two.id);
  expect(await bob.texts()).toEqual(["Four", "One", "Three", "Two"]);

  await reword(ids[0], { text: "First", visibility: "workspace" });
  expect((await ann.sync({ passOn: [`${named.id}@1`] })).held).toHaveLength(3);
  expect(remote.everything()).not.toContain("zqx");
  await ann.sync({ yes: true });
  const { retired } = await bob.sync();
  expect(retired.map(({ text, how }) => [text, how]).toSorted()).toEqual([
    ["Three", "superseded"],
    ["Two", "superseded"],
  ]);
  expect(await bob.texts()).toEqual(await ann.texts());
  expect(JSON.stringify(await bob.rookery.links(ids[0]))).toContain(two.id);
  expect(remote.everything()).not.toContain("zqx one");
});

test("what is kept back stays back, whatever is agreed to later", async () => {
  const { remote, ann, bob, claude, reword } = await team();
  const [old, shared] = [await ann.remember("Old"), await ann.remember("Shared")];
  await ann.sync();
  const { id } = await claude.remember({ text: "zqx new", supersedes: old });
  await reword(shared, { text: "zqx reworded" });
  expect((await ann.sync({ keepBack: [id, shared] })).held).toEqual([]);
  await ann.revise(shared, { tags: ["by-hand"] });
  await ann.sync({ yes: true });
  await bob.sync();
  expect(await ann.rookery.get(id)).toMatchObject({ visibility: "personal" });
  expect(remote.everything()).not.toContain("zqx");
  expect(await bob.texts()).toEqual(["Old", "Shared"]);
  expect(await bob.rookery.get(shared)).toMatchObject({ tags: ["by-hand"] });

  await ann.sync({ passOn: [shared] });
  await bob.sync();
  expect(await bob.texts()).toEqual(["Old", "zqx reworded"]);
});

test("an agent's lines in a page wait, also in a human's later version and in an entry of DECISIONS.md", async () => {
  const { remote, ann, bob, claude } = await team();
  const long = Array.from({ length: 200 }, (_, line) => `Line ${line} of the state\n`).join("");
  await ann.rookery.project.on();
  await bob.rookery.project.on();
  ann.write("STATE.md", long);
  await syncAll(ann, bob, ann);

  const write = async (text) =>
    claude.pages.write("STATE", text, { expectVersion: (await claude.pages.show("STATE")).version });
  await write(`${long}zqx interviewing\n`);
  await claude.remember({ text: "Leave for zqx", kind: "decision" });
  await ann.sync();
  ann.write("STATE.md", `${long}zqx interviewing\nBy hand\n`);
  ann.write("DECISIONS.md", ann.read("DECISIONS.md").replace("TBD", "more pay"));
  const { held } = await ann.sync();
  expect(held.map(({ text }) => text).toSorted()).toEqual(["DECISIONS.md", "Leave for zqx", "STATE.md"]);
  expect(remote.everything()).not.toContain("zqx");

  await write(`${long}By hand\nTests pass\n`);
  await ann.sync({ keepBack: [held.find(({ type }) => type === "memory")!.id] });
  await ann.sync({ yes: true });
  expect((await bob.sync()).conflicts).toEqual([]);
  expect(bob.read("STATE.md")).toBe(`${long}By hand\nTests pass\n`);
  expect(remote.everything()).not.toContain("zqx");

  // Merging a teammate's edit adds no words of the agent's.
  bob.write("STATE.md", `From Bob\n${bob.read("STATE.md")}`);
  await bob.sync();
  expect((await claude.sync()).keeps[0].held).toEqual([]);
  await write(`${ann.read("STATE.md")}zqx again\n`);
  expect((await ann.sync({ keepBack: ["STATE"], yes: true })).held).toEqual([]);
  expect(remote.everything()).not.toContain("zqx");
});

test("a page that an agent edits as a file is the agent's, once its turn has ended", async () => {
  const { remote, ann } = await team();
  await ann.rookery.project.on();
  await ann.sync();
  ann.write("NEXT.md", "# Next\n\nPrepare the zqx interview\n");
  talk(ann).stop();
  expect((await ann.sync()).held).toMatchObject([{ text: "NEXT.md", by: { id: "claude" } }]);
  expect(remote.everything()).not.toContain("zqx");
});

test("an agent's proposal for a shared pin leaves when it is passed on or accepted, and never once rejected", async () => {
  const { remote, ann, bob, reword } = await team();
  const id = await bob.remember("Never push to main", { pin: true, visibility: "workspace" });
  await syncAll(bob, ann);
  await failureOf(reword(id, { text: "zqx freely" }));
  expect(wordsOf(await ann.sync())).toEqual(["zqx freely"]);
  await ann.rookery.proposal.reject(id);
  await failureOf(reword(id, { text: "Push on Fridays" }));
  await ann.rookery.proposal.accept(id);
  expect((await ann.sync()).held).toEqual([]);
  await ann.sync({ yes: true });
  await bob.sync();
  expect(await bob.texts()).toEqual(["Push on Fridays"]);
  expect(remote.everything()).not.toContain("zqx");
});

test("a pin stands in a teammate's brief only if it was shared on purpose", async () => {
  const { ann, bob } = await team();
  await ann.remember("Answer me in German", { pin: true });
  await ann.remember("Never push to main", { pin: true, visibility: "workspace" });
  const fact = await ann.remember("Staging listens on 6432");
  await syncAll(ann, bob);
  await bob.revise(fact, { pin: true });
  await syncAll(bob, ann);
  expect(await pinsOf(bob)).toEqual(["Never push to main", "Staging listens on 6432"]);
  expect(await pinsOf(ann)).toEqual(["Answer me in German", "Never push to main"]);
  expect((await ann.rookery.brief()).text).toContain("6432");
});

async function pinsOf({ rookery }) {
  const { text } = await rookery.brief();
  return [...text.matchAll(/, pinned: (.*)/g)].map(([, pin]) => pin).toSorted();
}

test("a pin that 0.1.0 put in the workspace by default neither leaves nor enters a teammate's brief", async () => {
  const stored = (name) => fileURLToPath(new URL(`../release/team-pins/${name}`, import.meta.url));
  const joined = async (remote) => {
    const one = await machine(undefined, { project: newShop() });
    git(one.root, "remote", "add", "origin", "git@example.com:team/shop.git");
    await one.rookery.keeps.init({ remote: remote.path, shared: true });
    return one;
  };
  const pushed = newRemote();
  pushed.change({ ".rookery/events/ann/000001.jsonl": readFileSync(stored("segment.jsonl"), "utf8") });
  const bob = await joined(pushed);
  await bob.sync({ yes: true });
  expect(await bob.texts()).toContain("Answer me in German");
  expect((await bob.rookery.brief({ query: "answer in German" })).text).not.toContain("Answer me");
  expect(await pinsOf(bob)).toEqual(["Never push to main"]);

  const unpushed = newRemote();
  const ann = await joined(unpushed);
  await ann.rookery.import(stored("export.jsonl"));
  expect((await ann.sync({ yes: true })).warnings.join()).toContain("1 pin stayed here");
  expect(unpushed.everything()).toContain("Never push");
  expect(unpushed.everything()).not.toContain("German");
  expect(await pinsOf(ann)).toEqual(["Answer me in German", "Never push to main"]);
});

test.skipIf(!HAS_TERMINAL)("on a terminal, sync lists what is held and asks", async () => {
  const { remote, ann, claude } = await team();
  await claude.remember({ text: "The user is away on Friday" });
  const place = { env: ann.env, cwd: ann.root };
  const refused = await onTerminal(["sync"], "n\n", place);
  expect(refused.stdout).toMatch(/by claude: The user is away on Friday[^]*\[y\/N\]/);
  expect(remote.everything()).not.toContain("Friday");
  expect((await onTerminal(["sync"], "y\n", place)).stdout).toContain("Shared with the team");
  expect(remote.everything()).toContain("Friday");
});

test("on a server too, pins and preferences are their member's unless shared on purpose", async () => {
  const [server, cwd] = [await newServer(), newShop()];
  const [ann, bob] = [await server.agent("ann", "claude", { cwd }), await server.human("bob", { cwd })];
  await ann.remember({ text: "Answer me in German", pin: true });
  await ann.remember({ text: "Short answers", kind: "preference" });
  await ann.remember({ text: "Never push to main", pin: true, visibility: "workspace" });
  await bob.remember({ text: "The port is 1", key: "port" });
  await ann.remember({ text: "The port is 2", key: "port", pin: true });
  expect((await bob.list()).items.map(({ text }) => text)).toEqual(["The port is 1", "Never push to main"]);
  expect(await pinsOf({ rookery: bob })).toEqual(["Never push to main"]);
});
