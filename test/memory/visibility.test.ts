import { expect, test } from "vitest";
import { exported, newHome, texts } from "../support/scratch.js";

async function cast() {
  const { agent, human } = newHome();
  return {
    owner: await agent("owner"),
    participant: await agent("participant"),
    bystander: await agent("bystander"),
    human: await human(),
    system: await human({ actor: { kind: "system", id: "owner" } }),
  };
}

const READERS = {
  private: ["owner", "human"],
  direct: ["owner", "participant", "human"],
  personal: ["owner", "participant", "bystander", "human"],
  workspace: ["owner", "participant", "bystander", "human", "system"],
  public: ["owner", "participant", "bystander", "human", "system"],
};

const TEXT = "The vault code is 1234";

test.each(Object.entries(READERS))("a %s memory is seen by %j on every path", async (visibility, readers) => {
  const actors = await cast();
  const to = visibility === "direct" ? "participant" : undefined;
  const { id } = await actors.owner.remember({ text: TEXT, visibility: visibility as never, to, pin: true });
  const paths = {
    get: (actor) => actor.get(id),
    history: (actor) => actor.history(id),
    recall: (actor) => actor.recall({ query: "vault", allProjects: true }),
    check: (actor) => actor.check({ text: "The vault code is 9999" }),
    brief: (actor) => actor.brief({ query: "vault" }),
    list: (actor) => actor.list(),
    changes: (actor) => actor.changes(),
    export: exported,
  };
  for (const [path, read] of Object.entries(paths)) {
    const seeing = [];
    for (const [name, actor] of Object.entries(actors)) {
      if (JSON.stringify(await read(actor).catch((error) => error.message)).includes(TEXT)) seeing.push(name);
    }
    expect({ path, seeing }).toEqual({ path, seeing: readers });
  }
});

test("hidden memories change nothing that a bystander can observe", async () => {
  const { owner, bystander } = await cast();
  const [first] = await owner.rememberMany([
    { text: "The vault code is 1", key: "code", thread: "t" },
    { text: "vaulted ceilings", thread: "t" },
    { text: "code review of the vault" },
  ]);
  const observe = async () => [
    await bystander.recall({ query: "vault code", limit: 2 }),
    await bystander.check({ text: TEXT }),
    await bystander.brief({ query: "vault", budget: 60 }),
    await bystander.list({ limit: 1 }),
    await bystander.changes(),
    await bystander.agents.show("owner"),
    await bystander.history(first.id),
    await bystander.doctor(),
    await bystander.rebuild(),
    await exported(bystander),
  ];
  const before = await observe();
  const hidden = await owner.rememberMany(
    Array.from({ length: 40 }, (_, n) => ({
      text: `${TEXT} ${n}`,
      key: n ? null : "code",
      thread: "t",
      pin: true,
      private: true,
    })),
  );
  expect(await observe()).toEqual(before);

  const { id } = hidden[0];
  const attempts = [
    (target) => bystander.get(target),
    (target) => bystander.forget(target),
    (target) => bystander.revise(target, { text: "x", expectVersion: 9 }),
    (target) => bystander.remember({ text: "x", supersedes: target }),
  ];
  const absent = "7".repeat(26);
  for (const attempt of attempts) {
    const [real, madeUp] = await Promise.all(
      [id, absent].map((target) => attempt(target).catch((error) => error.message.replace(target, ""))),
    );
    expect(real).toBe(madeUp);
  }
  expect(await bystander.remember({ text: `${TEXT} 1`, private: true })).toMatchObject({ existing: false });
});

test("a successor that became private is not named", async () => {
  const { owner, bystander } = await cast();
  const old = await owner.remember({ text: "old" });
  const { id } = await owner.remember({ text: "new", supersedes: old.id, idempotencyKey: "k" });
  await owner.revise(id, { private: true, expectVersion: 1 });
  const seen = [await bystander.get(old.id), await bystander.history(old.id), await exported(bystander)];
  expect(seen[0]).toMatchObject({ status: "superseded" });
  expect(JSON.stringify(seen)).not.toContain(id);
});

test("only the owner or a human changes who sees a memory", async () => {
  const { owner, bystander, human } = await cast();
  const { id } = await owner.remember({ text: TEXT });
  await expect(bystander.revise(id, { private: true, expectVersion: 1 })).rejects.toMatchObject({
    code: "forbidden",
  });
  await owner.revise(id, { visibility: "private", expectVersion: 1 });
  expect(await texts(bystander, "vault")).toEqual([]);
  await human.revise(id, { to: ["bystander"], expectVersion: 2 });
  expect(await bystander.get(id)).toMatchObject({ visibility: "direct", to: ["bystander"] });
});

test("a system actor has no implied rights, and an agent cannot copy the home", async () => {
  const { owner, system } = await cast();
  const { id } = await owner.remember({ text: TEXT, visibility: "workspace" });
  const refused = [
    () => system.forget(id),
    () => system.revise(id, { text: "x", expectVersion: 1 }),
    () => system.remember({ text: "x", supersedes: id }),
    () => system.purge(id),
    () => system.agents.create("minion"),
    () => system.profile.show(),
    () => system.rebuild(),
    () => owner.backup(),
    () => owner.restore("anything"),
  ];
  for (const call of refused) await expect(call()).rejects.toMatchObject({ code: "forbidden" });
  await system.remember({ text: "nightly job ran" });
  expect((await owner.recall({ query: "nightly" })).hits).toMatchObject([
    { author: { kind: "system", id: "owner" } },
  ]);
});
