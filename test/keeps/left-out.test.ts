import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectSettled, machine, newRemote, newShop, syncAll } from "../support/machines.js";
import { git, repository } from "../support/scratch.js";
import { failureOf } from "./world.js";

const TRACES = /zqx|shop|employer|secret-branch/;

async function atWork(remote, project) {
  const one = await machine(remote, { project });
  git(one.root, "remote", "add", "origin", "git@employer.example:corp/shop.git");
  git(one.root, "checkout", "-b", "secret-branch");
  return one;
}

test("nothing of a left-out project reaches the remote, from any machine, until it is let in again", async () => {
  const [remote, project] = [newRemote(), newShop()];
  const [a, b] = [await atWork(undefined, project), await atWork(remote, project)];
  const id = await a.remember("The zqx contract", { idempotencyKey: "one" });
  await a.remember("zqx hand-off", { kind: "handoff", visibility: "personal" });
  await a.rookery.todos.add({ title: "zqx todo", pool: true });
  await a.rookery.project.on();
  a.write("STATE.md", "# State\n\nzqx\n");
  await a.remember("I like tea", { global: true });
  await a.rookery.reinforce([id]);
  // It has committed before it can know.
  await b.remember("zqx on the other machine");
  await remote.away(() => failureOf(b.sync()));

  const made = await a.rookery.keeps.init({ remote: remote.path, removeProjects: ["."] });
  expect(made.leftOut).toEqual(["shop"]);
  await syncAll(a, b, a);
  await b.remember("zqx later");
  await syncAll(b, a);
  expect(remote.everything()).not.toMatch(TRACES);
  expect(remote.everything()).not.toContain(id);
  expect(await b.texts()).toEqual(["I like tea", "zqx later", "zqx on the other machine"]);
  expect((await b.rookery.keeps.status())["items"][0]).toMatchObject({ saved: true, leftOut: ["shop"] });
  await expectSettled(remote, a, b);

  await a.revise(id, { global: true });
  await syncAll(a, b);
  expect(await b.texts()).toContain("The zqx contract");

  await b.rookery.keeps.set({ addProjects: ["shop"] });
  await syncAll(b, a, b);
  expect(await a.texts()).toEqual(await b.texts());
  expect(await a.texts()).toHaveLength(5);
  expect(b.read("STATE.md")).toContain("zqx");
});

test("other machines still learn that a record was purged, or moved into the project", async () => {
  const [remote, project] = [newRemote(), newShop()];
  const [a, b] = [await machine(remote, { project }), await machine(remote, { project })];
  const [purged, moved] = [await a.remember("Pushed"), await a.remember("Global", { global: true })];
  await syncAll(a, b);
  await a.rookery.keeps.set({ removeProjects: ["."] });
  await a.rookery.purge(purged);
  await a.revise(moved, { project: ".", text: "zqx" });
  await syncAll(a, b);
  expect((await b.rookery.get(purged)).status).toBe("purged");
  expect(await b.rookery.get(moved)).toMatchObject({ project: "shop", text: "Global" });
  expect(remote.everything()).not.toContain("zqx");

  await a.rookery.keeps.rewrite({ yes: true });
  const joined = await machine(remote);
  await joined.sync();
  expect((await joined.rookery.doctor()).ok).toBe(true);
});

test("an agent's keep leaves out what the home's does, and only a human lets it in", async () => {
  const [own, agents] = [newRemote(), newRemote()];
  const a = await atWork(own, newShop());
  const scout = await a.agent("scout");
  await scout.remember({ text: "The zqx contract" });
  await scout.remember({ text: "I like tea", global: true });
  await a.rookery.keeps.set({ removeProjects: ["."] });
  await scout.keeps.init({ folder: join(a.folder, "scout"), agent: "scout", remote: agents.path });
  await scout.sync();
  expect(agents.everything()).toContain("I like tea");
  expect(agents.everything()).not.toMatch(TRACES);

  const input = { keep: "scout", addProjects: ["shop"] };
  expect((await failureOf(scout.keeps.set(input))).code).toBe("forbidden");
  await a.rookery.keeps.set(input);
  await scout.sync();
  expect(agents.everything()).toContain("zqx");
  expect(own.everything()).not.toMatch(TRACES);
});

test("a left-out project reaches one's other machine through the team's keep", async () => {
  const [own, team, project] = [newRemote(), newRemote(), newShop()];
  const [a, b] = [await machine(own, { project }), await machine(own, { project })];
  await a.rookery.keeps.set({ removeProjects: ["."] });
  await a.remember("The zqx contract");
  for (const one of [a, b]) {
    await one.rookery.keeps.init({ remote: team.path, shared: true });
    await one.sync({ yes: true });
  }
  expect(await b.texts()).toEqual(["The zqx contract"]);
  expect(own.everything()).not.toMatch(TRACES);
});

test("a submodule is left out with its project, also one that is added later and then removed", async () => {
  const remote = newRemote();
  const a = await atWork(undefined, newShop());
  await a.rookery.keeps.init({ remote: remote.path, removeProjects: ["."] });
  const library = repository(join(a.folder, "core"));
  git(a.root, "-c", "protocol.file.allow=always", "submodule", "add", library, "libs/core");
  await (await a.human({ cwd: join(a.root, "libs/core") })).remember({ text: "The zqx parser" });
  await a.sync();
  rmSync(a.root, { recursive: true });
  rmSync(join(a.home, "keeps/home/.git/rookery-ledger.json"));
  await (await a.human()).sync();
  expect(remote.everything()).not.toContain("zqx");
});
