import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { exported, jsonLines, newHome, repository } from "../support/scratch.js";
import { filesIn, team } from "./view-files.js";

const AGENTS = ["ann", "bob", "cat"];
const MINUTE = 60_000;

afterEach(() => void vi.unstubAllEnvs());

test("views are as of the last event, so a lease's end or a memo's time shows with the next write", async () => {
  let now = Date.parse("2027-03-10T12:00:00Z");
  const { ann, bob, memo, view } = await team({ clock: () => new Date(now) });
  await memo("Later", { notBefore: "in 1 hour" });
  await bob.todos.claim((await ann.todos.add({ title: "Ship", pool: true })).id);
  const seen = () => [
    /\d+ unread/.exec(view("bob/inbox/README.md"))[0],
    view("bob/TODOS.md").includes("Ship"),
  ];
  now += 61 * MINUTE;
  await bob.rebuild();
  expect(seen()).toEqual(["0 unread", true]);
  await ann.remember({ text: "Unrelated" });
  expect(seen()).toEqual(["1 unread", false]);
});

/** `who` is any agent and `to` another. `pick` gives a record of a type, and the agents that it concerns. */
const STEPS = {
  remember: ({ who, text, n }) => who.remember({ text, pin: n % 2 === 0, key: n % 3 ? undefined : "port" }),
  supersede: async ({ who, text, pick }) => who.remember({ text, supersedes: (await pick("memory")).id }),
  forget: ({ on }) => on("memory", ({ id, author }) => author.forget(id)),
  revise: ({ on, text }) =>
    on("memory", ({ id, version, owner }) => owner.revise(id, { text, expectVersion: version })),
  memo: ({ who, to, text, n }) =>
    who.memos.send({ to, subject: text, body: text, notBefore: n % 2 ? "in 40 minutes" : null }),
  read: ({ on }) => on("memo", ({ id, holder }) => holder.memos.read(id)),
  reply: ({ on, text }) => on("memo", ({ id, holder }) => holder.memos.reply(id, { body: text })),
  kudos: ({ who, to, text }) => who.kudos.give({ to, title: text, reason: text }),
  acknowledge: ({ on }) => on("kudos", ({ id, holder }) => holder.kudos.acknowledge(id)),
  revoke: ({ on }) => on("kudos", ({ id, author }) => author.kudos.revoke(id, { reason: "No" })),
  own: ({ who, text, n }) => who.todos.add({ title: text, due: n % 2 ? "today" : "5pm" }),
  give: ({ who, to, text, n }) => who.todos.add({ title: text, to, private: n % 2 === 0 }),
  pool: ({ who, text }) => who.todos.add({ title: text, pool: true }),
  assign: ({ on, to, n }) =>
    on("todo", ({ id, author }) => author.todos.assign(id, n % 3 ? { to } : { pool: true })),
  ...Object.fromEntries(
    ["accept", "reject", "claim", "done", "cancel"].map((move) => [
      move,
      ({ on }) => on("todo", ({ id, holder }) => holder.todos[move](id)),
    ]),
  ),
  claimNext: ({ who }) => who.todos.claim(),
  move: ({ on, n }) =>
    on(undefined, ({ id, version, author }) =>
      author.revise(id, { expectVersion: version, ...(n % 2 ? { private: true } : { global: true }) }),
    ),
  purge: ({ on }) => on(undefined, ({ id, owner }) => owner.purge(id)),
  rename: ({ owner, to, text }) => owner.agents.update(to, { name: text }),
};

test("after any operations the views equal what a rebuild or a restore makes, in any zone", async () => {
  const succeeded = new Set();
  const step = fc.record({
    name: fc.constantFrom(...Object.keys(STEPS)),
    n: fc.nat(999),
    minutes: fc.constantFrom(0, 0, 0, 1, 25, -5),
  });
  const sequence = fc.noBias(fc.array(step, { minLength: 50, maxLength: 50 }));
  await fc.assert(
    fc.asyncProperty(sequence, async (steps) => {
      vi.stubEnv("TZ", "America/Los_Angeles");
      const { folder, home, agent, human } = newHome();
      const root = join(home, "agents");
      let now = Date.parse("2027-03-10T23:00:00Z");
      const clock = () => new Date(now);
      const owner = await human({ clock });
      const shop = repository(join(folder, "shop"));
      const agents = {};
      for (const id of AGENTS) agents[id] = await agent(id, { clock, cwd: id === "cat" ? folder : shop });

      for (const [index, { name, n, minutes }] of steps.entries()) {
        now += minutes * MINUTE;
        const who = agents[AGENTS[n % 3]];
        const pick = async (type) => {
          const { items } = await owner.list({ type, allProjects: true });
          return items[n % items.length] ?? { id: "NONE000000", version: 1 };
        };
        const on = async (type, act) => {
          const { id, version, author, to } = await pick(type);
          return act({
            id,
            version,
            owner,
            author: agents[author?.id] ?? who,
            holder: agents[to?.id] ?? who,
          });
        };
        const to = AGENTS[(n + 1 + (index % 2)) % 3];
        await STEPS[name]({ who, to, owner, n: index + (n >> 2), text: `Text ${index}`, pick, on }).then(
          () => succeeded.add(name),
          (error) =>
            expect(`${error.code}: ${error.message}`).not.toMatch(/^(?:internal|storage|damaged|undefined)/),
        );
        // A later write could mend a stale view by chance.
        const kept = filesIn(root);
        if (index % 5 !== 4) continue;
        rmSync(join(root, ".written.json"));
        await owner.doctor();
        expect(filesIn(root)).toEqual(kept);
      }

      const kept = filesIn(root);
      vi.stubEnv("TZ", "Pacific/Auckland");
      now += 30 * 24 * 60 * MINUTE;
      rmSync(root, { recursive: true });
      await owner.rebuild();
      expect(filesIn(root)).toEqual(kept);

      const other = newHome();
      const events = await exported(owner);
      for (const part of [events.slice(0, events.length / 2), events]) {
        writeFileSync(join(folder, "log.jsonl"), jsonLines(part));
        await (await other.human({ clock })).restore(join(folder, "log.jsonl"));
      }
      expect(filesIn(join(other.home, "agents"))).toEqual({ ...kept, ".written.json": expect.any(String) });
    }),
    { numRuns: 3, endOnFailure: true },
  );
  expect(succeeded.size).toBeGreaterThan(Object.keys(STEPS).length * 0.7);
});
