import { join } from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/scratch.js";
import { codeOf, minute, named, newTeam, titles } from "./team.js";

const memo = (to, subject = "Hello") => ({ to, subject, body: "Text" });

test("an agent is addressed and acts by an alias, and is stored by its id", async () => {
  const { ann, user, agent } = await newTeam();
  await user.agents.create("reviewer", { name: "Reviewer", description: "Reads diffs", aliases: "Rev" });
  const { id, to } = await ann.todos.add({ title: "Review", to: "rev" });
  expect(to).toEqual(named("reviewer"));
  await (await agent("rev")).todos.accept(id);
  expect((await ann.history(id)).items[0].actor).toEqual(named("reviewer"));
  expect((await ann.agents.list()).items.map((one) => one.id)).toEqual(["ann", "bob", "cat", "reviewer"]);

  await user.agents.update("rev", { aliases: "critic", removeAliases: "rev", clear: "description" });
  const { name, description, aliases } = await ann.agents.show("critic");
  expect([name, description, aliases]).toEqual(["Reviewer", undefined, ["critic"]]);
  expect(await codeOf(ann.memos.send(memo("rev")))).toBe("not_found");
});

test("an alias never joins two identities, and an id is valid as a folder's name", async () => {
  const { agents } = (await newTeam()).user;
  await agents.update("ann", { aliases: "annie" });
  for (const taken of ["ann", "ANNIE"]) {
    expect(await codeOf(agents.update("bob", { aliases: taken }))).toBe("already_exists");
    expect(await codeOf(agents.create(taken))).toBe("already_exists");
    expect(await codeOf(agents.create("dan", { aliases: taken }))).toBe("already_exists");
  }
  for (const aliases of ["me", "human", "../ann"])
    expect(await codeOf(agents.update("bob", { aliases }))).toBe("invalid_input");
  for (const id of ["..", "a/b", "a b", "x".repeat(65)])
    expect(await codeOf(agents.create(id))).toBe("invalid_input");
  expect((await agents.list()).items.map(({ aliases }) => aliases)).toEqual([
    ["annie"],
    undefined,
    undefined,
  ]);
});

test("an archived agent reads, but writes nothing and gets nothing new until a human restores it", async () => {
  const { ann, bob, user } = await newTeam();
  const { id } = await bob.memos.send(memo("ann"));
  expect(await codeOf(ann.agents.archive("bob"))).toBe("forbidden");
  await user.agents.archive("bob");
  expect(await titles(bob.list())).toEqual(["Hello"]);
  expect(await codeOf(bob.remember({ text: "Still here" }))).toBe("forbidden");
  expect(await codeOf(bob.agents.restore("bob"))).toBe("forbidden");
  expect(await codeOf(ann.todos.add({ title: "More", to: "bob" }))).toBe("wrong_state");
  expect(await codeOf(ann.memos.reply(id, { body: "Bye" }))).toBe("wrong_state");
  expect(await codeOf(user.agents.create("bob"))).toBe("already_exists");
  const statuses = async (all) => (await ann.agents.list({ all })).items.map(({ status }) => status);
  expect([await statuses(false), await statuses(true)]).toEqual([
    ["active", "active"],
    ["active", "archived", "active"],
  ]);
  await user.agents.restore("bob");
  expect(await codeOf(bob.remember({ text: "Back" }))).toBe("ok");
});

test("the list shows what each agent holds now, and when it was last active", async () => {
  const { ann, user, agent, folder, pass } = await newTeam();
  const bob = await agent("bob", { cwd: repository(join(folder, "shop")) });
  await ann.todos.add({ title: "Offered", to: "bob" });
  await ann.todos.add({ title: "Anyone's", pool: true });
  await ann.memos.send(memo("bob"));
  await ann.kudos.give({ to: "bob", title: "Good", reason: "Fast" });
  pass(5);
  await bob.todos.claim();
  await bob.todos.claim((await bob.todos.add({ title: "Own" })).id);
  await bob.reserve({ paths: ["src"], reason: "Moving it" });
  await bob.remember({ text: "A fact" });
  const holds = { memories: 1, assigned: 1, open: 2, claims: 2, reservations: 1, unread: 1, kudos: 1 };
  const { items } = await user.agents.list();
  expect(items.map(({ lastActive }) => lastActive)).toEqual([minute(0), minute(5), undefined]);
  expect(items[1].holds).toEqual(holds);
  pass(60);
  expect((await user.agents.show("bob")).holds).toEqual({ ...holds, open: 1, claims: 0, reservations: 0 });
});

test("a human and an agent with the same id share no rights", async () => {
  const { ann, user, agent } = await newTeam();
  const namesake = await agent("user");
  const forHuman = await ann.todos.add({ title: "For the human", to: "human" });
  const forAgent = await ann.todos.add({ title: "For the agent", to: "agent:user" });
  const sealed = await ann.memos.send(memo("human:user", "Sealed"));
  expect(await titles(namesake.inbox())).toEqual(["For the agent"]);
  expect(await titles(user.inbox())).toEqual(["For the human", "Sealed"]);
  expect(await codeOf(namesake.get(sealed.id))).toBe("not_found");
  expect(await codeOf(namesake.todos.accept(forHuman.id))).toBe("forbidden");
  expect(await codeOf(namesake.purge(forAgent.id))).toBe("forbidden");
  expect(await codeOf(user.todos.accept(forAgent.id))).toBe("forbidden");
});

test("a system actor can ask for work and call it off, but manages no agent", async () => {
  const { bob, job } = await newTeam();
  const { id, status } = await job.todos.add({ title: "Nightly build failed", to: "bob" });
  expect([status, await titles(bob.inbox())]).toEqual(["assigned", ["Nightly build failed"]]);
  expect(await job.todos.cancel(id)).toMatchObject({ status: "canceled" });
  expect(await codeOf(job.agents.create("dan"))).toBe("forbidden");
  expect(await codeOf(job.agents.update("bob", { name: "Bob" }))).toBe("forbidden");
  expect(await codeOf(job.agents.archive("bob"))).toBe("forbidden");
});
