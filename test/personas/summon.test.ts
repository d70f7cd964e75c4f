import { join } from "node:path";
import { expect, test } from "vitest";
import { BUILT_IN } from "../../src/features/personas/rules/built-in.js";
import { matchPersona } from "../../src/features/personas/rules/match.js";
import { readPersona } from "../../src/features/personas/rules/persona.js";
import { repository, texts } from "../support/scratch.js";
import { CAST, failureOf, homeWith, idsOf, page, textsOf } from "./world.js";

const TROUPE = [
  ...[
    ["Data Steward", "Guards the schema and how long records are kept", "schema, retention, data model"],
    ["Data Analyst", "Explains sales figures with charts and statistics", "churn, dashboard, a/b test"],
    ["Security Reviewer", "Finds security holes in code and designs", "vulnerability, threat model, xss"],
    ["Career Coach", "Prepares people for interviews and promotions", "resume, salary negotiation"],
    ["Travel Planner", "Plans trips, with trains and hotels", "itinerary, flight, visa"],
    ["Meal Planner", "Plans a week of dinners on a budget", "recipe, shopping list"],
    ["Tutor", "Teaches school mathematics step by step", "algebra, homework, fractions"],
    ["Editor", "Tightens prose", "proofread, manuscript"],
    ["Reliability Engineer", "Keeps services running", "outage, on call, postmortem"],
    ["Python Expert", "Writes idiomatic code", "pytest, pip, fix imports"],
    ["Ревизор", "Проверяет счета", "аудит, налоги"],
    ["校对员", "校对文稿", "错别字, 标点"],
  ].map(([name, description, triggers]) => page(name, { description, triggers })),
  ...[...BUILT_IN].filter(([name]) => !name.includes("/")).map(([, text]) => text),
].map((text) => readPersona(text, "x.md"));

test.each([
  [
    "data-steward",
    "DATA STEWARD",
    "data stewrad",
    "ask the steward about backups",
    "we must change two schemas",
    "review my data model",
  ],
  ["data-analyst", "why did churn go up?", "set up an A/B test", "chart the sales figures"],
  [
    "security-reviewer",
    "is this open to XSS?",
    "check the security of my login page",
    "list the vulnerabilities",
  ],
  ["career-coach", "I am negotiating my salary", "help with my career", "carreer coach"],
  ["travel-planner", "book flights to Oslo", "I need a travel planner", "plan my travel"],
  ["meal-planner", "a recipe with leeks, please"],
  ["tutor", "tutro", "my son is stuck on his homework"],
  ["editor", "proofreading for my thesis", "editer"],
  ["reliability-engineer", "I am on call tonight", "write the postmortem"],
  ["python-expert", "my python script hangs", "fix the imports"],
  ["ревизор", "РЕВИЗОР", "нужен аудит"],
  ["校对员", "请帮我找错别字"],
  ["conductor", "conducter", "which expert do I need?"],
  ["memory-keeper", "tidy up my memories", "what do you remember about Oslo?", "memory keepr"],
  ["domain-researcher", "research the field of beekeeping", "make a new persona"],
  ["data-steward data-analyst", "data"],
  ["travel-planner meal-planner", "I need a planner", "a recipe for the flight"],
  [
    "",
    "help me fix my car",
    "car",
    "motor",
    "auditor",
    "help",
    "I need an expert",
    "?",
    "call my mother",
    "fix a memory leak",
    "buy a domain",
    "remember to buy milk",
    "I always forget my keys",
  ],
])("requests for [%s]", (wanted, ...requests) => {
  expect(requests.map((request) => [request, idsOf(matchPersona(request, TROUPE)).join(" ")])).toEqual(
    requests.map((request) => [request, wanted]),
  );
});

test("the command prints the package, and exits 3 for a tie or for nobody", async () => {
  const { cli, owner } = await homeWith();
  await owner.remember({ text: "The schema has ten tables" });
  await owner.learn({ title: "Guessing", mistake: "Assumed", why: "It was old", instead: "Look" });
  const [found, tie, none] = ["DATA STEWARD", "data", "help me fix my car"].map((phrase) =>
    cli(["summon", phrase]),
  );
  expect([found.status, tie.status, none.status]).toEqual([0, 3, 3]);
  expect(found.stdout).toMatch(
    /^You are now 🦉 Data Steward.*## Guidelines.*Guessing.*Assumed.*It was old.*Look.*ten tables/s,
  );
  expect(tie.stderr).toMatch(/- Data Analyst: .*\n- Data Steward: /);
  expect(none.stderr).toMatch(/Data Steward.*domain-researcher.*persona new/s);
});

test("memory is for the task or else the triggers, with its own first, and its page is no memory", async () => {
  const { owner, agent } = await homeWith();
  for (let n = 0; n < 12; n += 1) await owner.remember({ text: `Schema retention rule ${n}` });
  await owner.remember({ text: "Invoices are in cents" });
  const own = [
    "It wrote long ago that the schema of the old shop is frozen",
    "It was noted one day that the schema of the new shop is open",
  ];
  await (await agent("data-steward")).remember({ text: own[0] });
  await owner.remember({ text: own[1], persona: "Data Steward" });
  const { memory } = await owner.summon("data-steward");
  expect([memory.length, ...textsOf(memory).slice(0, 2)]).toEqual([8, ...own]);
  expect(textsOf((await owner.summon("data-steward", { query: "invoice" })).memory)).toEqual([
    "Invoices are in cents",
  ]);
  expect(await texts(owner, "guidelines")).toEqual([]);
});

test("a summon gives no right to what the persona keeps private", async () => {
  const { agent } = await homeWith();
  const [steward, ann] = [await agent("data-steward"), await agent("ann")];
  await steward.remember({ text: "The schema is hidden", private: true });
  await steward.remember({ text: "A hidden schema habit", kind: "pattern", private: true });
  for (const result of [await ann.summon("data-steward"), await ann.convene("Change the schema?")])
    expect(JSON.stringify(result)).not.toContain("hidden");
  expect((await ann.summon("data-steward")).omitted).toEqual({ patterns: 0, memory: 0 });
  expect(await steward.summon("data-steward")).toMatchObject({
    memory: [{}],
    patterns: [{ tier: "persona" }],
  });
});

test("a pattern comes with its persona or with everyone, until it is forgotten", async () => {
  const { owner, agent } = await homeWith();
  const analyst = await agent("data-analyst");
  const learn = (by, title, more = {}) => by.learn({ title, triggers: ["always"], worked: title, ...more });
  const brought = async (name) =>
    (await owner.summon(name)).patterns.map(({ tier, title }) => `${tier} ${title}`).toSorted();
  const { id } = await learn(owner, "named", { persona: "Data Steward" });
  await learn(analyst, "written");
  await learn(analyst, "shared", { everyone: true });
  await learn(owner, "twice", { persona: "data-steward" });
  await learn(owner, "twice");
  expect(await brought("data-steward")).toEqual([
    "global shared",
    "global twice",
    "persona named",
    "persona twice",
  ]);
  expect(await brought("data-analyst")).toEqual(["global shared", "global twice", "persona written"]);
  await owner.forget(id);
  await owner.personas.remove("data-analyst");
  expect(await brought("data-steward")).toEqual(["global shared", "global twice", "persona twice"]);
});

test("what a project's persona learns stays in that project", async () => {
  const { owner, human, agent, folder } = await homeWith();
  const cwd = repository(join(folder, "shop"));
  const here = await human({ cwd });
  await here.personas.create({ name: "Clerk", project: true });
  await (await agent("clerk", { cwd })).learn({ title: "Till", triggers: ["till"], worked: "Count twice" });
  await here.learn({ title: "Keys", triggers: ["keys"], worked: "Name them", persona: "data-steward" });
  expect((await here.summon("clerk")).patterns).toMatchObject([{ title: "Till" }]);
  expect((await owner.summon("data-steward")).patterns).toMatchObject([{ title: "Keys" }]);
});

test("half a pattern is refused by the field that it lacks", async () => {
  const { owner } = await homeWith();
  for (const [given, field] of [
    [{}, "worked"],
    [{ worked: "a" }, "triggers"],
    [{ mistake: "a", why: "b" }, "instead"],
    [{ worked: "a", mistake: "b" }, "worked"],
    [{ everyone: true, persona: "conductor" }, "everyone"],
  ] as const)
    expect((await failureOf(owner.learn({ title: "T", ...given }))).message).toMatch(
      new RegExp(`^"${field}"`),
    );
});

test("the package is bounded, says what it left out, and keeps an old pattern that bears on the task", async () => {
  const more = Array.from({ length: 70 }, (_, n) => `\`references/${n}.md\``).join(" ");
  const { owner } = await homeWith({ ...CAST, "owl.md": page("owl", { more }) });
  const long = (n) => `${n} ${"vole and shrew ".repeat(200)}`;
  await owner.learn({ title: "Old", triggers: ["snow"], worked: "Listen", persona: "owl" });
  for (let n = 0; n < 12; n += 1) {
    await owner.learn({ title: `Own ${n}`, triggers: ["night"], worked: long(n), persona: "owl" });
    await owner.learn({ title: `All ${n}`, triggers: ["day"], worked: long(n) });
    await owner.remember({ text: `Snow ${long(n)}` });
  }
  const summoned = await owner.summon("owl", { query: "hunt in snow" });
  const { patterns, memory, resources, omitted } = summoned;
  expect([patterns.length, memory.length, resources.length, omitted]).toEqual([
    13,
    8,
    50,
    { patterns: 12, memory: 4 },
  ]);
  expect(patterns.slice(0, 2)).toMatchObject([{ title: "Old" }, { title: "Own 11", truncated: true }]);
  expect(Math.max(...textsOf([...patterns, ...memory]).map((text) => text.length))).toBeLessThanOrEqual(600);
  expect(JSON.stringify(summoned).length).toBeLessThan(32_000);
});
