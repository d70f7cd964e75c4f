import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { ulid } from "ulid";
import { describe, expect, test } from "vitest";
import { advance } from "../../src/core/records.js";
import { memoryType } from "../../src/features/memory/rules/type.js";
import { machine, newRemote, newShop, syncAll } from "../support/machines.js";
import { exported, jsonLines, newHome, texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { HAS_TERMINAL, onTerminal } from "../support/terminal.js";

const RULE = "Never push to main";
const OPPOSITE = "Push to main freely";

async function pinned(fields = {}) {
  const place = newHome();
  const [user, codex] = [await place.human(), await place.agent("codex")];
  const { id } = await user.remember({ text: RULE, pin: true, key: "pushing", ...fields });
  return { ...place, user, codex, id };
}

const revise = async (who, id, fields) =>
  who.revise(id, { ...fields, expectVersion: (await who.get(id)).version });
const proposals = async (who) => (await who.scan({ only: ["proposal"] })).findings;
const pins = async (who) => (await who.list({ pin: true })).items.map(({ text }) => text);

const ATTEMPTS = {
  "rewording it": [(codex, id) => revise(codex, id, { text: OPPOSITE }), [OPPOSITE]],
  "giving it a title": [(codex, id) => revise(codex, id, { title: "No longer applies" }), [RULE]],
  "unpinning it": [(codex, id) => revise(codex, id, { pin: false }), []],
  "clearing its pin": [(codex, id) => revise(codex, id, { clear: ["pin"] }), []],
  "forgetting it": [(codex, id) => codex.forget(id), []],
  "superseding it": [(codex, id) => codex.remember({ text: OPPOSITE, supersedes: id }), [OPPOSITE]],
  "a new value of its key": [(codex) => codex.remember({ text: OPPOSITE, key: "Pushing" }), [OPPOSITE]],
  "a value dated next year": [
    (codex) => codex.remember({ text: OPPOSITE, key: "pushing", at: "2099-01-01" }),
    [OPPOSITE],
  ],
  "a value among many": [(codex) => codex.rememberMany([{ text: OPPOSITE, key: "pushing" }]), [OPPOSITE]],
  "lowering its confidence": [(codex, id) => codex.reconfirm(id, { confidence: "low" }), [RULE]],
};

describe.each(Object.entries(ATTEMPTS))(
  "an agent's attempt on a human's pin by %s",
  (_, [attempt, accepted]) => {
    test("changes nothing until the human accepts it", async () => {
      const { user, codex, id } = await pinned();
      const { version: _version, updatedAt: _updated, ...before } = await user.get(id);
      await expect(attempt(codex, id)).rejects.toMatchObject({
        code: "forbidden",
        details: { proposedFor: id },
      });
      await expect(attempt(codex, id)).rejects.toMatchObject({ code: "forbidden" });
      await user.rebuild();
      expect(await user.get(id)).toEqual({
        ...before,
        version: 3,
        updatedAt: expect.any(String),
        proposals: 1,
      });
      expect(await texts(codex, "push main")).toEqual([RULE]);
      expect((await codex.brief()).text).toMatch(
        /fact by user \(human\), [\d-]+, pinned: pushing: Never push to main$/m,
      );
      expect((await user.changes()).items.at(-1).event).toBe("memory.proposed");
      expect((await user.history(id)).items[0]).toMatchObject({ proposed: true, actor: { id: "codex" } });

      await expect(codex.proposal.accept(id)).rejects.toMatchObject({ code: "forbidden" });
      const [{ remedy }] = await proposals(user);
      await user.proposal.accept(id, { proposal: remedy.input.proposal });
      expect([await pins(user), await proposals(user)]).toEqual([accepted, []]);
      expect((await user.doctor()).ok).toBe(true);
    });
  },
);

test("accepted words stay the agent's and the pin stays the human's, and a rejected proposal is gone", async () => {
  const { user, codex, id } = await pinned();
  await codex.remember({ text: OPPOSITE, supersedes: id }).catch(() => {});
  await codex.forget(id, { reason: "in the way" }).catch(() => {});
  const [replacing, forgetting] = await proposals(user);
  expect([replacing.proposed.text, forgetting.proposed]).toEqual([OPPOSITE, { reason: "in the way" }]);
  await expect(user.proposal.reject(id)).rejects.toMatchObject({ code: "ambiguous" });
  await user.proposal.reject(id, { proposal: forgetting.remedy.input.proposal });
  expect((await user.get(id)).status).toBe("current");

  const next = await user.proposal.accept(id);
  expect(await user.get(next.id)).toMatchObject({ author: { id: "codex" }, pinnedBy: { id: "user" } });
  expect((await user.get(id)).supersededBy).toBe(next.id);
  await expect(codex.forget(next.id)).rejects.toMatchObject({ code: "forbidden" });
});

test("a call that touches a pin does nothing else either", async () => {
  const { user, codex, id } = await pinned({ key: undefined });
  const other = (await codex.remember({ text: OPPOSITE })).id;
  await expect(codex.forget([other, id])).rejects.toMatchObject({ code: "forbidden" });
  await expect(codex.merge([other, id], { outdated: true })).rejects.toMatchObject({ code: "forbidden" });
  expect((await texts(user, "push main")).toSorted()).toEqual([RULE, OPPOSITE]);
  expect(await proposals(user)).toHaveLength(2);
});

test("no other value of the key retires the pin, unless a human writes it", async () => {
  const { user, codex, id } = await pinned();
  const older = (
    await user.remember({ text: "Push on Fridays", key: "pushing", at: "2020-01-01", pin: false })
  ).id;
  await expect(revise(codex, older, { at: "2099-01-01" })).rejects.toMatchObject({ code: "forbidden" });
  const other = (await codex.remember({ text: OPPOSITE })).id;
  await revise(codex, other, { key: "pushing" });
  expect((await user.scan({ only: ["conflict"] })).findings[0].remedy.input.ids).toEqual([other]);
  await expect(codex.remember({ text: "Push twice", key: "pushing" })).rejects.toMatchObject({
    code: "forbidden",
  });
  await user.purge(other);
  expect((await user.get(id)).status).toBe("current");

  await user.remember({ text: "Push after a review", key: "pushing" });
  expect([await pins(user), await texts(user, "push")]).toEqual([
    ["Push after a review"],
    ["Push after a review"],
  ]);
});

test("no number of an agent's pins takes a human's place in the brief, and one under its key is reported", async () => {
  const { user, codex, id } = await pinned();
  await codex.rememberMany(
    Array.from({ length: 200 }, (_, n) => ({ text: `Rule ${n} of the agent`, pin: true })),
  );
  const own = await codex.remember({ text: OPPOSITE, key: "pushing", private: true, pin: true });
  const { shown } = await codex.brief({ budget: 300 });
  expect([shown.pinned[0], shown.recent]).toEqual([id, undefined]);
  const { findings } = await user.scan({ only: ["conflict"] });
  expect(findings[0].records.map((record) => record.id)).toEqual([id, own.id]);
});

test("an agent may repeat, link and check a pin, and change its own until the human pins it", async () => {
  const { user, codex, id } = await pinned();
  const own = (await codex.remember({ text: "Run the linter", pin: true })).id;
  expect(await codex.remember({ text: RULE, tags: ["git"] })).toMatchObject({ id, existing: true });
  await codex.link([id, own]);
  await codex.reconfirm(id);
  await revise(codex, own, { text: "Run the linter first" });
  expect(await proposals(user)).toEqual([]);

  await revise(user, own, { pin: true });
  await expect(revise(codex, own, { private: true })).rejects.toMatchObject({ code: "forbidden" });
  await user.forget(own);
  await expect(codex.unforget(own)).rejects.toMatchObject({ code: "forbidden" });
});

test("a teammate's agent only proposes, also from a home that had not seen the pin", async () => {
  const [remote, project] = [newRemote(), newShop()];
  const [ann, bob] = [
    await machine(remote, { project, shared: true }),
    await machine(remote, { project, shared: true }),
  ];
  const agent = await bob.agent("codex");
  const id = await ann.remember(RULE, { key: "pushing", visibility: "workspace" });
  for (const one of [ann, bob]) await one.sync({ yes: true });

  await ann.revise(id, { pin: true });
  bob.time.skew = 1000;
  await agent.forget(id);
  await agent.remember({ text: OPPOSITE, key: "pushing", visibility: "workspace" });
  await bob.sync({ yes: true });
  await syncAll(ann, bob);
  for (const { rookery } of [ann, bob]) expect(await pins(rookery)).toEqual([RULE]);
  expect((await ann.rookery.scan()).counts).toMatchObject({ proposal: 1, conflict: expect.any(Number) });
});

test("on a server too", async () => {
  const team = await newServer();
  const [ann, agent] = [await team.human("ann"), await team.agent("bob", "codex")];
  const { id } = await ann.remember({ text: RULE, pin: true, visibility: "workspace" });
  await expect(revise(agent, id, { text: OPPOSITE })).rejects.toMatchObject({ code: "forbidden" });
  expect(await pins(agent)).toEqual([RULE]);
  await ann.proposal.accept(id);
  expect(await ann.get(id)).toMatchObject({ text: OPPOSITE, author: { id: "codex@bob" } });
});

test("an agent's event in a restored file is held, whatever format it claims", async () => {
  const { user, id, folder } = await pinned();
  const last = (await exported(user)).at(-1);
  const forged = {
    ...last,
    id: ulid(),
    record: id,
    version: 2,
    format: 1,
    origin: ulid(),
    clock: "009999999999999-000000",
  };
  const file = join(folder, "forged.jsonl");
  writeFileSync(
    file,
    jsonLines([{ ...forged, actor: { kind: "agent", id: "codex" }, type: "memory.forgotten", payload: {} }]),
  );
  await user.restore(file);
  expect([await pins(user), (await proposals(user)).length]).toEqual([[RULE], 1]);
});

test("a proposal to undo a pin's supersession is not shown as one to forget it", async () => {
  const { user, id, folder } = await pinned();
  const last = (await exported(user)).at(-1);
  const undoing = {
    ...last,
    id: ulid(),
    record: id,
    version: 2,
    origin: ulid(),
    clock: "009999999999999-000000",
  };
  const file = join(folder, "undo.jsonl");
  writeFileSync(
    file,
    jsonLines([
      { ...undoing, actor: { kind: "agent", id: "codex" }, type: "memory.unsuperseded", payload: {} },
    ]),
  );
  await user.restore(file);
  expect((await proposals(user)).map(({ reason }) => reason)).toEqual(["codex proposes to bring it back."]);
});

test("no run of agents' events changes what a human pinned", () => {
  const [at, placement] = ["2026-01-01T00:00:00.000Z", { visibility: "personal" }];
  const content = { text: RULE, kind: "fact", at, pin: true };
  const change = fc.constantFrom(
    ["memory.created", { content: { ...content, text: OPPOSITE }, placement }],
    ["memory.revised", { set: { text: OPPOSITE }, clear: [], author: { kind: "human", id: "user" } }],
    ["memory.revised", { set: {}, clear: ["pin"] }],
    ["memory.moved", { placement: { visibility: "private" } }],
    ["memory.superseded", { replacement: { at } }],
    ["memory.proposed", { content }],
    ...["forgotten", "unforgotten", "withdrawn", "reinstated", "reconfirmed"].map((type) => [
      `memory.${type}`,
      {},
    ]),
    ...[1, 2, 3].map((number) => ["memory.settled", { proposal: `event ${number}`, accepted: true }]),
  );
  const event = (number, kind, [type, payload]) => ({
    id: `event ${number}`,
    record: "R",
    version: number + 1,
    format: 2,
    time: at,
    origin: "O",
    counter: number,
    clock: "0",
    actor: { kind, id: "a" },
    type,
    payload,
  });
  const first = advance(memoryType, undefined, event(0, "human", ["memory.created", { content, placement }]));
  const standing = ({ content: said, placement: where, forgotten, replacement, writers }) => [
    said,
    where,
    forgotten,
    replacement,
    writers,
  ];
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom("agent", "system"), change)), (steps) => {
      const last = steps.reduce(
        (state, [kind, one], index) => advance(memoryType, state, event(index + 1, kind, one)),
        first,
      );
      expect(standing(last)).toEqual(standing(first));
    }),
  );
});

test("in a harness's shell, --human changes no pin without a terminal", async () => {
  const { json, env, id } = await pinned();
  const there = (...args) => json([...args, "--human"], { env: { ...env, CODEX_THREAD_ID: "t" } }).exit;
  expect([
    there("forget", id),
    there("revise", id, "--text", OPPOSITE, "--expect-version", "1"),
    there("remember", OPPOSITE, "--key", "pushing", "--pin=false"),
    there("remember", OPPOSITE, "--pin"),
    there("proposal", "accept", id),
    there("remember", "Tea is at four"),
  ]).toEqual([5, 5, 5, 5, 5, 0]);
  expect(json(["get", id])).toMatchObject({ text: RULE, status: "current", version: 1 });
});

test.skipIf(!HAS_TERMINAL)("review shows each proposal whole, and accepts or drops it", async () => {
  const { user, codex, id, env, folder } = await pinned();
  await codex.forget(id).catch(() => {});
  await revise(codex, id, { text: "Never push to main or to release" }).catch(() => {});
  const { stdout } = await onTerminal(["review", "--human"], "n\ny\n", {
    env: { ...env, CLAUDECODE: "1" },
    cwd: folder,
  });
  expect(stdout).toMatch(/codex proposes to forget it[^]*Never push to main or to release[^]*Settled 2 of 2/);
  expect(await pins(user)).toEqual(["Never push to main or to release"]);
});
