import { expect, test } from "vitest";
import { DAY, machine, newRemote, newShop, syncAll } from "../support/machines.js";
import { exported } from "../support/scratch.js";
import { CAST, failureOf, homeWith, idsOf, page } from "./world.js";

const QUESTION = "Should we shard the orders table?";
const personas = ["data-steward", "Data Analyst"];
const OWLS = ["a", "b", "c", "d", "e", "f"].map((one) => `owl-${one}`);
const option = (text) => ({ kind: "option" as const, text, tradeOffs: `${text} has a price` });
const seated = ({ members }) => members.map(({ persona }) => persona.id);

test("convene seats those that fit or are named, and says who is missing", async () => {
  const many = Object.fromEntries(OWLS.map((name) => [`${name}.md`, page(name, { triggers: "barn" })]));
  const { owner } = await homeWith({ ...CAST, ...many });
  await owner.learn({ title: "Ask", triggers: ["always"], worked: "Asking" });
  const both = await owner.convene("Can we afford a new schema for the churn dashboard, and is it legal?");
  expect(seated(both)).toEqual(["data-analyst", "data-steward"]);
  expect(both.missing).toEqual([
    "Money (Financial Planner)",
    "Law (Legal Adviser)",
    "Those who will live with the outcome",
  ]);
  expect(both.steps.map((step) => step.split(":")[0])).toEqual([
    "Frame",
    "Opening positions",
    "Responses",
    "Synthesis",
    "Decision",
  ]);
  expect(both.members.map(({ patterns }) => patterns.length)).toEqual([1, 0]);
  expect(seated(await owner.convene("Shorten retention?"))).toEqual(["data-steward", "domain-researcher"]);
  expect(seated(await owner.convene("Sell the barn?"))).toHaveLength(5);

  for (const [named, code] of [
    [undefined, "not_found"],
    [["data-steward", "nobody"], "not_found"],
    [["data-steward", "Data Steward"], "invalid_input"],
    [OWLS, "invalid_input"],
  ] as [string[], string][])
    expect((await failureOf(owner.convene("Paint it red?", { personas: named }))).code).toBe(code);
  const again = () => owner.convene(QUESTION, { personas, idempotencyKey: "once" });
  expect(await again()).toEqual(await again());
  expect((await owner.list({ type: "council" })).items).toHaveLength(4);
});

test("two agents hold a council, the user decides, and the outcome is a decision with its dissent", async () => {
  const { owner, agent, cli } = await homeWith();
  const [ann, bob] = [await agent("ann"), await agent("data-analyst")];
  const { id } = await ann.convene(QUESTION, { personas });
  expect((await bob.brief()).text).toMatch(/Open councils.*shard the orders/s);
  const later = await agent("bob", { clock: () => new Date(Date.now() + 15 * DAY) });
  expect((await later.brief()).text).not.toContain("Open councils");

  for (const [by, remark, step] of [
    [ann, { kind: "frame", text: "Reads are slow" }, /^Frame/],
    [ann, { kind: "position", text: "An index will do", persona: "Data Steward" }, /^Opening/],
    [bob, { kind: "position", text: "Growth is steep" }, /Yet to speak: data-analyst\.$/],
    [bob, { kind: "response", text: "For a year only" }, /^Responses/],
    [ann, { kind: "agreement", text: "Something must be done" }, /Yet to answer: data-steward\.$/],
    [bob, { kind: "disagreement", text: "It only buys time" }, /^Synthesis/],
    [ann, option("Shard"), /^Synthesis/],
    [ann, option("Add the index"), /^Synthesis/],
  ] as const) {
    expect((await by.get(id))["nextStep"]).toMatch(step);
    await by.councils.add(id, remark);
  }
  expect(cli(["get", id]).stdout).toMatch(
    /position of data-steward, by .*ann.*option 2.*Add the index has a price.*Decision: put/s,
  );
  expect(idsOf((await bob.recall({ query: "steep growth" })).hits)).toEqual([id]);

  const choice = { choice: "2", reason: "We need the quarter" };
  expect((await failureOf(ann.councils.decide(id, choice))).code).toBe("forbidden");
  expect((await failureOf(owner.councils.decide(id, { ...choice, choice: "3" }))).code).toBe("invalid_input");
  const { decision } = await bob.councils.decide(id, { ...choice, userChose: true });
  expect(await ann.get(decision)).toMatchObject({
    kind: "decision",
    title: QUESTION,
    text: "Add the index",
    rationale: "We need the quarter\nDissent: data-analyst: It only buys time",
  });
  expect((await failureOf(owner.councils.decide(id, choice))).code).toBe("wrong_state");
  expect((await failureOf(ann.councils.add(id, option("Late")))).code).toBe("wrong_state");
  expect((await ann.brief()).text).not.toContain("Open councils");

  const before = [await ann.get(id), await ann.history(id)];
  expect(before[0]).toMatchObject({ status: "decided", decision });
  expect(JSON.stringify(before[1]).match(/council\.\w+/g)).toHaveLength(10);
  await owner.rebuild();
  expect([await ann.get(id), await ann.history(id)]).toEqual(before);
});

test("forget abandons an open council, and unforget opens it again", async () => {
  const { owner } = await homeWith();
  expect((await failureOf(owner.convene("Paint it red?"))).message).not.toContain("calls for");
  const { id } = await owner.convene(QUESTION, { personas });
  expect((await owner.forget(id, { reason: "moot" })).status).toBe("abandoned");
  expect((await owner.brief()).text).not.toContain(QUESTION);
  expect((await failureOf(owner.councils.add(id, option("Late")))).message).toContain("unforget");
  expect((await owner.unforget(id)).status).toBe("open");
  await owner.councils.decide(id, { choice: "No", reason: "Cost" });
  expect((await failureOf(owner.forget(id))).message).toContain("forget the decision");
});

test("a remark needs its speaker or its trade-offs, and there are at most a hundred", async () => {
  const { owner } = await homeWith();
  const { id } = await owner.convene(QUESTION, { personas });
  const refusal = async (remark) =>
    (await failureOf(owner.councils.add(id, { text: "x", ...remark }))).message;
  expect(await refusal({ kind: "position" })).toMatch(/"persona" is missing.*data-steward, data-analyst/);
  expect(await refusal({ kind: "position", persona: "conductor" })).toContain("no member");
  expect(await refusal({ kind: "option" })).toContain('"tradeOffs" is missing');
  for (let n = 0; n < 100; n += 1) await owner.councils.add(id, { kind: "agreement", text: `${n}` });
  expect(await refusal({ kind: "frame" })).toContain("past 100");
});

test("a council cannot be private, and a purge leaves none of its words", async () => {
  const { owner, agent } = await homeWith();
  const ann = await agent("ann");
  expect((await failureOf(ann.convene("Why?", { personas, visibility: "private" }))).code).toBe(
    "invalid_input",
  );
  const { id } = await ann.convene("hidden question", { personas });
  await ann.councils.add(id, option("hidden option"));
  await owner.purge(id);
  await owner.rebuild();
  expect(JSON.stringify([await exported(owner), await ann.get(id), await ann.brief()])).not.toContain(
    "hidden",
  );
  expect((await failureOf(ann.councils.add(id, option("Late")))).code).toBe("wrong_state");
});

test("a public export holds a public council, and no link to a decision that is no longer public", async () => {
  const { owner } = await homeWith();
  const published = async () => {
    const records = [];
    for await (const record of owner.exportPublic()) records.push(record);
    return records;
  };
  await owner.convene("hidden", { personas });
  const { id } = await owner.convene(QUESTION, { personas, visibility: "public" });
  await owner.councils.add(id, option("Shard"));
  const { decision } = await owner.councils.decide(id, {
    choice: "1",
    reason: "Growth",
    dissent: "Ann: too soon",
  });
  expect(idsOf(await published()).toSorted()).toEqual([id, decision].toSorted());
  await owner.revise(decision, { expectVersion: 1, visibility: "personal" });
  expect(await published()).toMatchObject([{ id, remarks: [{ text: "Shard" }] }]);
  expect(JSON.stringify(await published())).not.toContain(decision);
});

test("teammates hold one council through a shared keep", async () => {
  const [remote, project] = [newRemote(), newShop()];
  const ann = await machine(remote, { project, shared: true });
  const bob = await machine(remote, { project, shared: true });
  const seats = ["memory-keeper", "domain-researcher"];
  const { id } = await ann.rookery.convene(QUESTION, { personas: seats });
  await ann.rookery.convene("hidden", { personas: seats, visibility: "personal" });
  for (const one of [ann, bob]) await one.sync({ yes: true });
  await ann.rookery.councils.add(id, option("Shard"));
  await bob.rookery.councils.add(id, option("Wait"));
  await syncAll(ann, bob);
  const { decision } = await bob.rookery.councils.decide(id, { choice: "2", reason: "No time" });
  await syncAll(bob, ann);
  for (const { rookery } of [ann, bob]) {
    expect(await rookery.get(id)).toMatchObject({
      status: "decided",
      decision,
      remarks: [{ text: "Shard" }, { text: "Wait" }],
    });
    expect(await rookery.get(decision)).toMatchObject({ text: "Wait" });
  }
  expect(remote.everything()).not.toContain("hidden");
});
