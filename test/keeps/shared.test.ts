import { join } from "node:path";
import { ulid } from "ulid";
import { expect, test } from "vitest";
import { pageRecordId } from "../../src/features/pages/rules/page.js";
import {
  eventsIn,
  expectSettled,
  holders,
  logOf,
  machine,
  newRemote,
  newShop,
  segmentsOf,
  syncAll,
} from "../support/machines.js";
import { jsonLines, repository } from "../support/scratch.js";

async function team() {
  const [remote, project] = [newRemote(), newShop()];
  const [ann, bob] = [
    await machine(remote, { project, shared: true }),
    await machine(remote, { project, shared: true }),
  ];
  return { remote, project, ann, bob };
}

async function confirm(...machines) {
  for (const one of machines) await one.sync({ yes: true });
}

test("only the project's workspace and public records leave, after a preview and a yes", async () => {
  const { remote, ann, bob } = await team();
  const [codex, gemini] = [await ann.agent("codex"), await ann.agent("gemini")];
  const other = await ann.human({ cwd: repository(join(ann.folder, "hidden-repository")) });
  await ann.rookery.project.on();
  await ann.rookery.profile.set("city", "hidden profile");
  const hidden = [
    await ann.remember("hidden private", { visibility: "private", kind: "decision" }),
    await ann.remember("hidden personal", { visibility: "personal", kind: "decision" }),
    await ann.remember("hidden global", { global: true, visibility: "public" }),
    (await other.remember({ text: "hidden project" })).id,
    (await codex.memos.send({ to: "gemini", subject: "hidden memo", body: "hidden body" })).id,
    (await gemini.todos.add({ title: "hidden todo", to: "codex", visibility: "direct" })).id,
  ];
  await ann.remember("Open to all", { visibility: "public" });
  const late = await ann.remember("hidden draft", { visibility: "private", tags: ["hidden-tag"] });
  await ann.revise(late, { text: "Shared late", clear: ["tags"], visibility: "workspace" });
  hidden.push(await ann.remember("hidden replacement", { supersedes: await ann.remember("Replaced") }));
  await ann.revise(hidden.at(-1), { visibility: "private" });
  const back = await ann.remember("hidden slip");
  await ann.revise(back, { visibility: "private" });
  await ann.revise(back, { text: "Shared again", visibility: "workspace" });
  const todo = await ann.rookery.todos.add({
    title: "Linked",
    pool: true,
    memories: [hidden[0], late],
  });

  await expect(ann.sync()).rejects.toMatchObject({
    code: "unconfirmed",
    message: expect.stringContaining("Open to all"),
  });
  expect(remote.everything()).toBe("");
  await confirm(ann);
  for (const word of ["hidden", ann.folder, ...hidden]) expect(remote.everything()).not.toContain(word);
  expect((await bob.sync({ yes: true })).warnings).toEqual([]);
  expect(await bob.texts()).toEqual(["Open to all", "Shared again", "Shared late"]);
  expect(await bob.rookery.get(todo.id)).toMatchObject({ title: "Linked" });
  expect((await bob.rookery.doctor()).ok).toBe(true);
});

test("a record that is made private is withdrawn, beyond a teammate's edits, and can be shared again", async () => {
  const { remote, ann, bob } = await team();
  const id = await ann.remember("Port 1");
  await confirm(ann, bob);
  await bob.revise(id, { tags: ["ports"] });
  await expect(bob.revise(id, { visibility: "private" })).rejects.toMatchObject({ code: "forbidden" });
  await ann.revise(id, { text: "hidden port", visibility: "private" });
  const before = await ann.rookery.get(id);
  await syncAll(bob, ann, bob);
  expect(await ann.rookery.get(id)).toEqual(before);
  await expect(bob.rookery.get(id)).rejects.toMatchObject({ code: "not_found" });
  await ann.revise(id, { text: "Port 2", visibility: "workspace" });
  await syncAll(ann, bob);
  for (const one of [ann, bob])
    expect(await one.rookery.get(id)).toMatchObject({ text: "Port 2", tags: ["ports"] });
  expect(remote.everything()).not.toContain("hidden");

  await ann.revise(id, { visibility: "private" });
  await ann.rookery.purge(id);
  await syncAll(ann, bob);
  for (const one of [ann, bob]) expect(holders(one.home, "Port ")).toEqual([]);
  await expectSettled(remote, ann, bob);
});

test("what was committed offline and then purged or made private does not leave", async () => {
  const { remote, ann, bob } = await team();
  await confirm(ann);
  const ids = [
    await ann.remember("hidden one"),
    await ann.remember("hidden two"),
    await ann.remember("Stays"),
  ];
  await remote.away(() => expect(ann.sync()).rejects.toMatchObject({ code: "unreachable" }));
  await bob.remember("Meanwhile");
  await confirm(bob);
  await ann.rookery.purge(ids[0]);
  await ann.revise(ids[1], { visibility: "private" });
  await syncAll(ann, bob);
  for (const word of ["hidden", ids[0], ids[1]]) expect(remote.everything()).not.toContain(word);
  expect(await bob.texts()).toEqual(["Meanwhile", "Stays"]);
});

test("teammates' agents of one id stay distinct", async () => {
  const { ann, bob } = await team();
  const [annCodex, bobCodex] = [await ann.agent("codex"), await bob.agent("codex")];
  const pool = await annCodex.todos.add({ title: "For anyone", pool: true });
  const own = await ann.rookery.todos.add({ title: "For Ann's", to: "codex", visibility: "workspace" });
  const note = await bobCodex.remember({ text: "By Bob's" });
  await confirm(ann, bob);
  expect(JSON.stringify((await bobCodex.inbox()).items)).not.toContain(own.id);
  await expect(bobCodex.todos.accept(own.id)).rejects.toMatchObject({ code: "forbidden" });
  await bobCodex.todos.claim(pool.id);
  await annCodex.todos.claim(pool.id);
  await syncAll(bob, ann);
  const { author } = await ann.rookery.get(note.id);
  expect(author.id).toMatch(/^codex@./);
  expect(await ann.rookery.get(pool.id)).toMatchObject({ claimedBy: author });
  await expect(annCodex.todos.renew(pool.id)).rejects.toThrow(author.id);

  const given = await annCodex.todos.add({ title: "For Bob's", to: author.id });
  await syncAll(ann, bob);
  expect(await bob.rookery.get(pool.id)).toMatchObject({ claimedBy: { id: "codex" } });
  expect((await bobCodex.inbox()).items.map(({ id }) => id)).toContain(given.id);
  await bobCodex.todos.accept(given.id);
  await syncAll(bob, ann);
  expect(await ann.rookery.get(given.id)).toMatchObject({ status: "open", to: author });
});

test("one person's two machines are one person, whichever keep a record takes first", async () => {
  const { remote, project, ann, bob } = await team();
  const own = newRemote();
  await ann.rookery.keeps.init({ remote: own.path });
  const first = await ann.remember("From the desk");
  await confirm(ann);
  const laptop = await machine(own, { project });
  const { folder } = await laptop.rookery.keeps.init({ remote: remote.path, shared: true });
  // Until the home's keep has told it who it is, it would take its own records for a teammate's.
  await expect(laptop.sync({ keep: folder, yes: true })).rejects.toMatchObject({ code: "wrong_state" });
  const second = await laptop.remember("From the laptop");
  const secret = await laptop.remember("hidden", { visibility: "private" });
  await bob.remember("From Bob");
  await confirm(laptop, bob);
  const authors = async ({ rookery }) => [
    (await rookery.get(first)).author.id,
    (await rookery.get(second)).author.id,
  ];
  expect(await authors(laptop)).toEqual(["user", "user"]);
  expect(new Set(await authors(bob)).size).toBe(1);

  await laptop.rookery.todos.add({ title: "Linked", pool: true, memories: [secret] });
  await laptop.revise(first, { visibility: "private" });
  await own.away(() => expect(laptop.sync()).rejects.toMatchObject({ code: "unreachable" }));
  await syncAll(ann, laptop, ann, bob);
  expect(await bob.texts()).toEqual(["From Bob", "From the laptop"]);
  expect(await logOf(laptop)).toEqual(await logOf(ann));
  expect(remote.everything()).not.toContain(secret);
});

test("nothing pulled changes a private record, the profile, settings, agents or another project", async () => {
  const { remote, ann } = await team();
  const other = await ann.human({ cwd: repository(join(ann.folder, "other")) });
  await other.project.on();
  await ann.agent("codex");
  await ann.rookery.profile.set("city", "Oslo");
  const open = await ann.remember("Open");
  const targets = [
    await ann.remember("Mine", { visibility: "private" }),
    (await other.remember({ text: "Elsewhere" })).id,
  ];
  await confirm(ann);
  const before = await logOf(ann);
  const sent = eventsIn(Object.values(segmentsOf(ann.keep)).join("")).find(({ record }) => record === open);
  const { project, payload: made } = sent;
  const elsewhere = before.find(({ record }) => record === targets[1]).payload.placement.project;
  const { content, placement } = made;
  const tombstone = {
    owner: sent.actor,
    placement,
    kind: "fact",
    at: sent.time,
    createdAt: sent.time,
    order: "0",
  };
  const page = { name: "NEW.md", text: "Forged", modifiedAt: sent.time, inFile: true };
  const forged = [
    ...targets.flatMap((id) => [
      [id, "memory.revised", { set: { text: "Forged" }, clear: [] }],
      [id, "memory.forgotten", {}],
      [id, "memory.moved", { placement }],
      [id, "memory.purged", tombstone],
      [id, "memory.created", made],
    ]),
    [open, "memory.moved", { placement: { visibility: "private" } }],
    [open, "memory.purged", null],
    [ulid(), "memory.created", { ...made, content, placement: { visibility: "private", project } }],
    [ulid(), "memory.created", { ...made, content, placement: { visibility: "workspace" } }],
    [ulid(), "memory.created", { ...made, content, placement: { ...placement, project: elsewhere } }],
    [pageRecordId(elsewhere, "NEW.md", 0), "page.saved", { ...page, project }],
    [pageRecordId(elsewhere, "STATE.md", 0), "page.purged", { project, name: "STATE.md" }],
    [pageRecordId(project, "../../NEW.md", 0), "page.saved", { ...page, project, name: "../../NEW.md" }],
    [project, "project.seen", null],
    [project, "project.seen", before.find(({ record }) => record === elsewhere).payload],
    ...before
      .filter(({ type }) => /^(?:profile|settings|agent|person)\./.test(type))
      .map(({ record, type, payload }) => [record, type, { ...payload, person: sent.actor.id }]),
  ];
  const origin = ulid();
  // As a teammate, as Ann by her name, and as the local human of every home.
  const lines = ["user@eve", sent.actor.id, "user"].flatMap((id) =>
    forged.map(([record, type, payload]) => ({
      ...sent,
      id: ulid(),
      origin,
      actor: { kind: "human", id },
      record,
      type,
      payload,
    })),
  );
  remote.change({ [`.rookery/events/${origin}/000001.jsonl`]: jsonLines(lines) });
  const { received, warnings } = await ann.sync();
  expect(warnings.join()).toContain("was refused");
  expect(await logOf(ann)).toEqual(before);
  expect(received).toBe(0);
});
