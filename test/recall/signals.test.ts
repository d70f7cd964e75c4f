import { expect, test } from "vitest";
import { newHome, texts } from "../support/scratch.js";

async function holding(...entries) {
  const place = newHome();
  const rookery = await place.human();
  await rookery.rememberMany(entries.map((entry) => (typeof entry === "string" ? { text: entry } : entry)));
  return { ...place, rookery };
}

test.each(["kbuernetes", "ubernetes", "kuubernetes", "xubernetes", "idmepotency"])(
  "%s is read as a typo",
  async (query) => {
    const { rookery } = await holding("Kubernetes needs idempotency", "Lunch is at noon");
    const { hits } = await rookery.recall({ query });
    expect(hits).toMatchObject([
      { text: "Kubernetes needs idempotency", why: `matched ${query} (with a typo)` },
    ]);
    expect(await texts(rookery, query, { confident: true })).toEqual([]);
  },
);

test("a word that some memory has, a short one and a hidden one are not taken for typos", async () => {
  const { rookery, agent } = await holding("The planet is red", "The planes are late", "A horse", {
    text: "Sarajevo",
    private: true,
  });
  expect(await texts(rookery, "planet")).toEqual(["The planet is red"]);
  expect(await texts(rookery, "house")).toEqual([]);
  expect(await texts(rookery, "Srajevo")).toEqual(["Sarajevo"]);
  expect(await texts(await agent("ann"), "Srajevo")).toEqual([]);
});

test("a date in the query meets a date that the text speaks of", async () => {
  const { rookery } = await holding(
    { text: "The outage last month hit billing", at: "2026-06-20" },
    { text: "The outage last month hit search", at: "2026-08-20" },
    { text: "An outage drill is planned for 12 September", at: "2026-07-20" },
  );
  const first = async (query) => (await rookery.recall({ query, now: "2026-10-01" })).hits[0];
  expect(await first("the outage in May")).toMatchObject({
    text: expect.stringContaining("billing"),
    why: expect.stringContaining("speaks of May"),
  });
  expect((await first("the outage in September")).text).toContain("drill");
});

test("when a query asks when, what has a date comes first", async () => {
  const { rookery } = await holding("The office moved in March", "The office moved in haste");
  expect(await texts(rookery, "when did the office move?")).toEqual([
    "The office moved in March",
    "The office moved in haste",
  ]);
  expect((await texts(rookery, "how did the office move?"))[0]).toContain("haste");
});

test("words side by side beat the same words apart", async () => {
  const { rookery } = await holding(
    "Ann raised the connection pool",
    "A pool party needs no connection or car",
  );
  expect((await texts(rookery, "what about our connection pool size?"))[0]).toContain("connection pool");
});

test("copies of one statement leave room for another aspect", async () => {
  const copies = [
    "Deploys need a green build",
    "Deploys need a green build.",
    "The deploys need a green build!",
  ];
  const { rookery } = await holding(...copies, "Deploys need approval from the release owner");
  expect((await texts(rookery, "what do deploys need?", { limit: 2 }))[1]).toContain("approval");
  expect(await texts(rookery, "what do deploys need?")).toHaveLength(4);
});

test("explain gives the parts of each score, which add up to it", async () => {
  const { rookery, cli } = await holding(
    { text: "Which port is it?", thread: "t" },
    { text: "6432, since May", thread: "t", people: ["Ann"] },
  );
  const { hits } = await rookery.recall({ query: "Ann port", explain: true });
  expect(Object.keys(hits.find(({ text }) => text.startsWith("6432")).signals)).toEqual([
    "words",
    "neighbours",
    "thread",
    "substance",
    "person",
    "standing",
  ]);
  for (const { score, signals } of hits)
    expect(Object.values(signals).reduce((sum, part) => sum + part)).toBeCloseTo(score, 2);
  expect((await rookery.recall({ query: "port" })).hits[0].signals).toBeUndefined();
  expect(cli(["recall", "port", "--explain"]).stdout).toMatch(/score [\d.]+: words \+[\d.]+, .*question -/);
});

test("advice finds a copy by its rarest words in a large store", async () => {
  const filler = Array.from({ length: 21_000 }, (_, n) => `common words fill entry n${n}`);
  const { rookery } = await holding("Common words fill the zebra entry", ...filler);
  expect((await rookery.check({ text: "common words fill the zebra entry." })).similar[0]).toMatchObject({
    relation: "duplicate",
  });
});

test.each([
  ["type error TS2345", "We silenced TS2345 in the calendar widget"],
  ["connection error ECONNRESET", "ECONNRESET comes from the old proxy"],
  ["is the billing export ticket OPS-4412 closed?", "OPS-4412 went to Ann"],
])("a rare code beats all the words around it: %s", async (query, holder) => {
  const { rookery } = await holding(
    holder,
    "Type error TS2354",
    "A connection error",
    "The billing export ticket OPS-4421 is closed",
  );
  expect((await texts(rookery, query))[0]).toBe(holder);
});

test("what holds for one person neither contradicts nor outranks what holds for another", async () => {
  const { rookery } = await holding({ text: "Prefers tea in the morning", people: ["Alice"] });
  const { similar } = await rookery.remember({ text: "Prefers coffee in the morning", people: ["Bob"] });
  expect(similar.map(({ relation }) => relation)).not.toContain("conflict");
  expect((await texts(rookery, "what does Alice prefer in the morning"))[0]).toContain("tea");
});

test.each([
  ["what did we do yesterday?", "Rotated the keys"],
  ["what happened at work yesterday?", "Rotated the keys"],
  ["deployed before May 2026", "Deployed the mail service"],
  ["deployed after May", "Deployed search, which went well"],
])("%s is answered from that time", async (query, wanted) => {
  const { rookery } = await holding(
    { text: "Rotated the keys", at: "2026-12-25T10:00Z" },
    { text: "The dentist said yesterday that nothing bad had happened to the tooth", at: "2026-04-01" },
    { text: "Deployed the mail service", at: "2026-03-12" },
    { text: "Deployed billing", at: "2026-05-12" },
    { text: "Deployed search, which went well", at: "2026-08-12" },
  );
  expect((await texts(rookery, query, { now: "2026-12-26T12:00Z" }))[0]).toBe(wanted);
});

test("a pasted error finds the memory that quotes it before a shorter one with the same words", async () => {
  const [quoting, other] = [
    "It fails with: the lock is not held by this worker",
    "The lock is held by the worker",
  ];
  const { rookery } = await holding(other, quoting);
  const { hits } = await rookery.recall({ query: "the lock is not held by this worker", explain: true });
  expect(hits.map(({ text }) => text)).toEqual([quoting, other]);
  expect(hits[0].score - hits[0].signals.verbatim).toBeLessThan(hits[1].score);
});
