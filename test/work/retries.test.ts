import { join } from "node:path";
import { expect, test } from "vitest";
import { loadOperation, operationNames } from "../../src/app.js";
import { exported, newHome, repository } from "../support/scratch.js";
import { codeOf, runner } from "./team.js";

const EXEMPT = {
  "page.merge": "A second one finds nothing to merge.",
  init: "It appends no event, and a second one finds the home there.",
  rebuild: "It appends no event, and always makes the same indexes.",
  backup: "It only copies the log, so it has no event to keep a receipt on.",
  restore: "Events carry their own ids, so a second one adds none.",
  repair: "It appends no event, and a second one finds nothing to repair.",
  import: "Its entries carry their own ids, so a second one adds none.",
  "import.undo": "A second one of the same import is refused.",
  "persona.renew": "It brings files to one state, however often it runs.",
  "skill.pack": "It only writes a file, so it has no event to keep a receipt on.",
  "semantic.on": "It changes this machine's settings, which are not in the log.",
  "semantic.off": "It changes this machine's settings, which are not in the log.",
  "semantic.catchUp": "It appends no event, and a second one finds nothing to embed.",
  sync: "It brings the keep and the log to one state, however often it runs.",
  "project.trust": "It changes this machine's settings, which are not in the log.",
  "keep.init": "It sets up this machine, and a second one finds the keep there.",
  "keep.set": "It changes this machine's settings, which are not in the log.",
  "keep.remove": "It changes this machine's settings, which are not in the log.",
  "keep.rewrite": "It brings the keep's history to one state, however often it runs.",
  "keep.archive": "It only copies a file, so it has no event to keep a receipt on.",
};

const MESSAGE = { to: "ann", subject: "Hello", body: "Text" };
const PRAISE = { to: "ann", title: "Good", reason: "Fast" };

/**
 * One story, in which later rows move on what earlier ones wrote. Each row has who acts, the operation,
 * its input and what another request changes in that. `$name` is the id that this operation gave last.
 */
const WRITES = [
  ["ann", "remember", { text: "Port 1" }, { text: "Port 2" }],
  ["ann", "rememberMany", { entries: [{ text: "One" }] }, { entries: [{ text: "Two" }] }],
  ["ann", "revise", { id: "$remember", text: "Port 3", expectVersion: 1 }, { text: "Port 4" }],
  ["ann", "revert", { id: "$remember", expectVersion: 2 }, { version: 2 }],
  ["ann", "forget", { id: "$remember" }, { reason: "Other" }],
  ["ann", "unforget", { id: "$remember" }, { id: "OTHER000" }],
  ["ann", "note.create", { title: "Habits", body: "One" }, { body: "Two" }],
  ["ann", "note.revise", { id: "$note.create", body: "Three", expectVersion: 1 }, { body: "Four" }],
  ["ann", "note.archive", { id: "$note.create" }, { expectVersion: 2 }],
  ["ann", "note.create", { title: "First", body: "Port 5" }, { body: "Two" }],
  ["ann", "reconfirm", { id: "$remember", evidence: "Seen" }, { evidence: "Other" }],
  ["ann", "link", { ids: ["$remember", "$note.create"] }, { ids: [] }],
  ["ann", "reinforce", { ids: ["$remember", "$note.create"] }, { ids: [] }],
  ["ann", "unlink", { ids: ["$remember", "$note.create"] }, { ids: [] }],
  ["ann", "remember", { text: "Port 5!", private: true }, { text: "Other" }],
  ["ann", "merge", { ids: ["$note.create", "$remember"] }, { text: "Other" }],
  ["ann", "thresholds", { staleDays: 7 }, { staleDays: 8 }],
  ["ann", "persona.new", { name: "Pilot" }, { emoji: "⚓" }],
  ["ann", "persona.script", { name: "pilot", script: "tides.py", purpose: "Tides" }, { purpose: "Other" }],
  ["ann", "persona.add", { path: "../home/personas/pilot.md", project: true }, { replace: true }],
  ["ann", "convene", { question: "Sail?", personas: "conductor,memory-keeper" }, { question: "Other" }],
  ["ann", "council.add", { id: "$convene", kind: "frame", text: "At stake" }, { text: "Other" }],
  ["user", "council.decide", { id: "$convene", choice: "Stay", reason: "Fog" }, { choice: "Other" }],
  [
    "ann",
    "learn",
    { title: "Wait", triggers: "mist", worked: "Anchoring", persona: "conductor" },
    { worked: "Other" },
  ],
  ["ann", "persona.remove", { name: "pilot" }, { name: "conductor" }],
  ["user", "agent.create", { id: "dan" }, { name: "Dan" }],
  ["user", "agent.update", { id: "dan", aliases: "danny" }, { aliases: "daniel" }],
  ["user", "agent.archive", { id: "danny" }, { id: "bob" }],
  ["user", "agent.restore", { id: "dan" }, { id: "bob" }],
  ["bob", "todo.add", { title: "Sweep", to: "ann", due: "tomorrow" }, { to: "dan" }],
  ["ann", "todo.reject", { id: "$todo.add" }, { reason: "Other" }],
  ["bob", "todo.assign", { id: "$todo.add", to: "ann" }, { to: "dan" }],
  ["ann", "todo.accept", { id: "$todo.add" }, { expectVersion: 3 }],
  ["ann", "todo.claim", {}, { lease: "1h" }],
  ["ann", "todo.renew", { id: "$todo.add" }, { lease: "1h" }],
  ["ann", "todo.release", { id: "$todo.add" }, { force: true }],
  ["ann", "todo.update", { id: "$todo.add", title: "Mop", expectVersion: 7 }, { title: "Dust" }],
  ["ann", "todo.done", { id: "$todo.add" }, { outcome: "Other" }],
  ["bob", "todo.reopen", { id: "$todo.add" }, { id: "OTHER000" }],
  ["bob", "revise", { id: "$todo.add", visibility: "public", expectVersion: 10 }, { visibility: "direct" }],
  ["bob", "todo.cancel", { id: "$todo.add" }, { reason: "Other" }],
  ["bob", "compact", { ids: ["$todo.add"], reason: "Over" }, { drop: true }],
  ["bob", "resurface", { id: "$todo.add" }, { id: "OTHER000" }],
  ["ann", "handoff", { to: "dan", summary: "Half of it", memories: "$note.create" }, { to: "bob" }],
  ["bob", "memo.send", { ...MESSAGE, notBefore: "in 2 hours" }, { body: "Other" }],
  ["ann", "memo.read", { id: "$memo.send" }, { id: "OTHER000" }],
  ["ann", "memo.reply", { id: "$memo.send", body: "Thanks" }, { body: "Other" }],
  ["ann", "memo.archive", { id: "$memo.send" }, { id: "OTHER000" }],
  ["bob", "kudos.give", PRAISE, { reason: "Other" }],
  ["ann", "kudos.acknowledge", { id: "$kudos.give" }, { id: "OTHER000" }],
  ["bob", "kudos.revoke", { id: "$kudos.give", reason: "Mistake" }, { reason: "Other" }],
  ["ann", "reserve", { paths: ["src"], reason: "Moving it" }, { for: "2h" }],
  ["ann", "release", { paths: ["src"] }, { force: true }],
  ["user", "profile.set", { key: "role", value: "engineer" }, { value: "other" }],
  ["user", "profile.unset", { key: "role" }, { key: "other" }],
  ["user", "profile.purge", { key: "role" }, { key: "other" }],
  ["user", "remember", { text: "Never push", pin: true }, { text: "Other" }],
  ["user", "proposal.reject", { id: "$remember" }, { proposal: "OTHER000" }],
  ["user", "proposal.accept", { id: "$remember" }, { proposal: "OTHER000" }],
  ["user", "hooks.off", {}, { project: true }],
  ["user", "hooks.on", {}, { project: true }],
  ["user", "project.on", {}, { track: true }],
  ["ann", "page.write", { name: "topics/a", text: "One" }, { text: "Other" }],
  ["ann", "page.write", { name: "topics/a", text: "Two", expectVersion: 1 }, { text: "Other" }],
  ["ann", "page.restore", { name: "topics/a" }, { version: 2 }],
  ["ann", "page.write", { name: "topics/b", text: "One" }, { text: "Other" }],
  ["user", "page.purge", { name: "topics/b" }, { name: "topics/a" }],
  ["user", "project.off", {}],
  ["ann", "remember", { text: "Half of it is known" }, { text: "Other" }],
  ["user", "purge", { id: "$handoff" }, { id: "$todo.add" }],
  ["user", "agent.update", { id: "dan", removeAliases: "danny" }, { name: "Dan" }],
  ["user", "agent.archive", { id: "ann" }, { id: "bob" }],
] as const;

test("every operation that writes has a row or a reason", async () => {
  const writes = [];
  for (const name of operationNames()) if (!(await loadOperation(name)).readOnly) writes.push(name);
  expect(new Set([...WRITES.map(([, name]) => name), ...Object.keys(EXEMPT)])).toEqual(new Set(writes));
});

test("a retry gives the first result and writes nothing, at once and after all has moved on", async () => {
  const { home, folder, human } = newHome();
  const cwd = repository(join(folder, "shop"));
  const actors = { ann: "agent", bob: "agent", user: "human" };
  const as = Object.fromEntries(
    Object.entries(actors).map(([id, kind]) => [id, runner(home, kind, id, cwd)]),
  );
  const user = await human();
  const ids = {};
  const filled = (input) => JSON.parse(JSON.stringify(input), (_, value) => ids[value] ?? value);

  const retries = [];
  for (const [n, [actor, name, input, other]] of WRITES.entries()) {
    if (name.startsWith("proposal.")) await codeOf(as.ann("forget", filled(input)));
    const request = { ...filled(input), idempotencyKey: `key ${n}` };
    // A council's packages hold stored text, which no receipt may, so they are made anew.
    const answer = () =>
      as[actor](name, request).then((result) => ({ ...result, members: result.members?.length }));
    const first = await answer();
    const retry = async () => expect.soft(await answer().catch(String), name).toEqual(first);
    retries.push(retry);
    ids[`$${name}`] = first.id;
    // The purged page's file stays, and the next look at the pages logs it anew.
    if (name === "page.purge") await as.user("project.status");
    const { length } = await exported(user);
    await retry();
    // An operation without fields can differ only from another operation.
    const clash = other
      ? as[actor](name, { ...request, ...filled(other) })
      : as[actor]("project.on", request);
    expect.soft(await codeOf(clash), name).toBe("idempotency_conflict");
    expect.soft((await exported(user)).slice(length), name).toEqual([]);
  }

  await user.rebuild();
  const before = await exported(user);
  for (const retry of retries) await retry();
  expect(await exported(user)).toEqual(before);
});
