import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  DAY,
  expectSettled,
  filesIn,
  holders,
  logOf,
  machine,
  newRemote,
  newShop,
  syncAll,
} from "../support/machines.js";

const RUNS = Number(process.env.RUNS ?? 1);
/** What a step meets when its record has not arrived, or has changed. */
const REFUSALS = ["not_found", "wrong_state", "already_claimed", "forbidden", "stale_version"];

/** Each gets a home, a word that no other step uses, and what the steps before it made. */
const STEPS = {
  sync: ({ one }) => one.sync(),
  remember: async ({ one, word, n, memories }) =>
    memories.push(
      await one.remember(word, [{}, { key: "port" }, { key: "host" }, { kind: "decision" }][n % 4]),
    ),
  revise: ({ one, word, memory }) => one.revise(memory, { text: word }),
  supersede: async ({ one, word, memory, memories }) =>
    memories.push(await one.remember(word, { supersedes: memory })),
  forget: async ({ one, memory, forgotten }) => (await one.rookery.forget(memory), forgotten.add(memory)),
  async purge({ one, memory, purged }) {
    const { text } = await one.rookery.get(memory);
    await one.rookery.purge(memory);
    purged.set(memory, purged.get(memory) ?? text);
  },
  todo: async ({ one, word, todos }) =>
    todos.push((await one.rookery.todos.add({ title: word, pool: true })).id),
  claim: ({ agent, todo }) => agent.todos.claim(todo),
  done: ({ agent, todo }) => agent.todos.done(todo),
  memo: ({ agent, word }) => agent.memos.send({ to: "human", subject: word, body: word }),
  profile: ({ one, word, n }) => one.rookery.profile.set(`key${n % 2}`, word),
  edit({ one, word, n, written }) {
    one.write("STATE.md", one.read("STATE.md").replace(`${n % 3}:`, `$& ${word}`));
    written.push(word);
  },
  page({ one, word }) {
    const path = join(one.pages, "notes.md");
    if (existsSync(path)) rmSync(path);
    else one.write("notes.md", `# Notes\n\n${word}\n`);
  },
};

const step = fc.tuple(
  fc.nat(2),
  fc.constantFrom(...Object.keys(STEPS), "sync", "sync", "remember", "edit"),
  fc.nat(11),
);
const skews = fc.array(fc.integer({ min: -400, max: 400 }), { minLength: 3, maxLength: 3 });

async function stateOf({ rookery, pages }, ids) {
  const records = [];
  for (const id of ids) records.push(await rookery.get(id), await rookery.history(id));
  return {
    log: await logOf({ rookery }),
    records,
    profile: await rookery.profile.show(),
    pages: filesIn(pages),
  };
}

test("three homes with wrong clocks reach one state, whatever they do and whenever they sync", {
  timeout: RUNS * 120_000,
}, async () => {
  const property = fc.asyncProperty(
    skews,
    fc.array(step, { minLength: 50, maxLength: 60 }),
    async (days, steps) => {
      const [remote, project] = [newRemote(), newShop()];
      const [homes, agents] = [[], []];
      for (const [index, day] of days.entries()) {
        homes.push(await machine(remote, { project, skew: day * DAY }));
        agents.push(await homes[index].agent(index === 2 ? "gemini" : "codex"));
      }
      await homes[0].rookery.project.on();
      homes[0].write("STATE.md", "# State\n\n0:\n\n1:\n\n2:\n");
      const made = {
        memories: [await homes[0].remember("word-first.")],
        todos: [],
        written: [],
        forgotten: new Set(),
        purged: new Map(),
      };
      made.todos.push((await homes[0].rookery.todos.add({ title: "First", pool: true })).id);
      await syncAll(...homes);

      for (const [index, [at, name, n]] of steps.entries()) {
        const [memory, todo] = [made.memories, made.todos].map((ids) => ids[n % ids.length]);
        try {
          await STEPS[name]({
            ...made,
            one: homes[at],
            agent: agents[at],
            word: `word-${index}.`,
            n,
            memory,
            todo,
          });
        } catch (error) {
          if (name === "sync" || !REFUSALS.includes(error.code)) throw error;
        }
      }
      // Each publishes, then each logs the merged pages, and the first learns of that.
      await syncAll(...homes, ...homes, homes[0]);
      await expectSettled(remote, ...homes);

      // Each home judges by its own clock whether a lease has ended.
      for (const one of homes) one.time.skew = 0;
      const ids = [...made.memories, ...made.todos];
      const expected = await stateOf(homes[0], ids);
      for (const one of homes) {
        expect(await stateOf(one, ids)).toEqual(expected);
        expect((await one.rookery.doctor()).ok).toBe(true);
        for (const id of made.forgotten)
          expect((await one.rookery.get(id)).status).toMatch(/forgotten|purged/);
        for (const [id, text] of made.purged) {
          expect((await one.rookery.get(id)).status).toBe("purged");
          expect(text ? holders(one.folder, text) : []).toEqual([]);
        }
        expect(made.written.filter((word) => holders(one.pages, word).length === 0)).toEqual([]);
      }
    },
  );
  await fc.assert(property, { numRuns: RUNS, endOnFailure: true });
});
