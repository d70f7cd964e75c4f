import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { synapse } from "../../src/features/import/formats/stores/synapse/index.js";
import { takePatterns } from "../../src/features/import/formats/stores/synapse/patterns.js";
import { newHome, scratch, texts } from "../support/scratch.js";
import { database, imported } from "./stores.js";
import { entriesOf, fixture, sample, zipped } from "./support.js";

const BAKER = `---
name: baker
emoji: 🍞
description: Bakes: rye, spelt #1
triggers: bread, oven
---

## CONTEXT
See \`references/flour.md\`.

## Learned Patterns

### Effective Patterns
<!-- #### Not a pattern -->
-

#### Cold proof
**Triggers**: sourdough, weekend
**What Worked**:

- A night in the fridge

- Weigh the water.

### Anti-Patterns (What to Avoid)

#### Opening the door
**The Mistake**: Peeking

---

**REMEMBER**: Keep learning.
`;
const SKILL = `---
name: professor-synapse
---
## Global Learned Patterns
### Effective Patterns
- Ask about allergies first.
### Anti-Patterns
#### ⚠️ Assuming Technical Expertise
An example.

**Version:** 2.3.0
- Not a pattern
`;
const working = (active = [], profile = {}, version = 1) =>
  JSON.stringify({ meta: { schema_version: version }, profile, active });
const row = (id, kind, text, more = {}) => ({
  id,
  agent: "baker",
  kind,
  text,
  status: "done",
  created_at: "2026-03-01",
  recorded_at: "2026-03-01T08:00:00+00:00",
  ...more,
});
const edge = (a, b, source) => ({ a, b, source, weight: 2, updated_at: new Date().toISOString() });
const change = (id, ts) => ({ agent: "baker", item_id: id, ts });

function store(record, { active = [], edges = [], changelog = [change("m-0", "2026-03-01")] } = {}) {
  const folder = sample({ "memory/memory.json": working(active) });
  database(folder, "memory/longterm.db", { record, changelog, ...(edges.length > 0 && { edge: edges }) });
  return folder;
}

test("records arrive with their fields, states, authors and edges, under their old ids", async () => {
  const fields = { rationale: "Why", goal: "Aim", outcome: "End", confidence: "low", verify: "Look" };
  const lists = { tags: ["rye,dark"], people: ["Müller, Jörg"], constraints: ["Cold, then warm"] };
  const folder = store(
    [
      row("m-0000000a", "lesson", "Rye needs acid", { ...fields, ...lists }),
      row("m-0000000b", "insight", "Flours differ", { owner: "Jörg", due: "next Friday" }),
      row("m-0000000c", "fact", "Oats are cheap", { status: "dropped", reason: "Prices rose" }),
      row("m-0000000d", "note", "Spelt is sweet", { agent: null }),
      row("m-0000000e", "item", "Mend the oven\nThe left door", { status: "open", due: "2026-02-30" }),
      row("m-0000000f", "item", "Keep geese", { status: "dropped" }),
    ],
    {
      edges: [
        edge("m-0000000a", "m-0000000b", "mixed"),
        edge("m-0000000a", "m-0000000d", "corecall"),
        edge("m-0000000a", "m-0000000e", "manual"),
      ],
    },
  );
  const { rookery } = await imported("synapse", folder);
  const lesson = await rookery.get("m-0000000a");
  expect(lesson).toMatchObject({ ...fields, ...lists, kind: "lesson", at: "2026-03-01T08:00:00.000Z" });
  expect(lesson).toMatchObject({ author: { id: "baker" }, status: "current", visibility: "personal" });
  expect((await rookery.links(lesson.id)).items).toMatchObject([
    { text: "Flours differ\n\nOwner: Jörg\nDue: next Friday", explicit: true },
    { text: "Spelt is sweet", explicit: false, author: { id: "unknown" } },
  ]);
  expect(await rookery.get("m-0000000c")).toMatchObject({ status: "forgotten" });
  expect(await texts(rookery, "oats geese")).toEqual([]);
  expect(await rookery.get("m-0000000e")).toMatchObject({
    title: "Mend the oven",
    description: "The left door\n\nDue: 2026-02-30",
    status: "open",
    to: { id: "baker" },
    memories: [{ id: lesson.id }],
  });
});

test("a later run follows what was finished, amended or dropped since", async () => {
  const item = {
    id: "m-00000001",
    agent: "baker",
    text: "Buy yeast",
    status: "open",
    created_at: "2026-03-01",
  };
  const facts = [row("m-00000002", "fact", "Bake at 200"), row("m-00000003", "fact", "Salt is optional")];
  const { rookery } = await imported("synapse", store(facts, { active: [item] }));
  const later = store(
    [
      { ...facts[0], text: "Bake at 230" },
      { ...facts[1], status: "dropped" },
    ],
    {
      active: [{ ...item, status: "done", updated_at: "2026-03-01" }],
      changelog: facts.map(({ id }) => change(id, "2026-03-02T08:00:00+00:00")),
    },
  );
  await rookery.import(later);
  expect(await texts(rookery, "bake salt")).toEqual(["Bake at 230"]);
  expect(await rookery.get(item.id)).toMatchObject({ status: "done" });
});

test("a .skill brings the profile, personas with their files, and each pattern once", async () => {
  const profile = { name: "Zoë", title: "Owner", key_people: [{ name: "Jo", role: "miller" }, "Ann"] };
  const files = {
    "SKILL.md": SKILL,
    "agents/baker.md": BAKER.replaceAll("\n", "\r\n"),
    "agents/INDEX.md": "# Index",
    "agents/memory-agent.md": "---\nname: memory-agent\n---\n## Learned Patterns\n- Merge weekly.\n",
    "references/flour.md": "Rye and spelt",
    "memory/memory.json": working([], profile),
    "memory/memory.json.bak": working([], { name: "Before" }),
  };
  const path = zipped(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`my/${name}`, text])),
    "a.skill",
  );
  const { rookery, home, log } = await imported("synapse", path);
  expect((await rookery.profile.show()).items).toMatchObject([
    { key: "name", value: "Zoë" },
    { key: "role", value: "Owner" },
    { key: "key-people", value: "Jo (miller); Ann" },
  ]);
  const summoned = JSON.stringify(await rookery.summon("bread"));
  for (const said of [
    "A night in the fridge",
    "Weigh the water.",
    "Peeking",
    "Ask about allergies",
    "Keep learning",
  ])
    expect([said, summoned.split(said).length - 1]).toEqual([said, 1]);
  expect(readFileSync(join(home, "personas/references/flour.md"), "utf8")).toBe("Rye and spelt");
  expect(JSON.stringify(await rookery.summon("memory-keeper"))).toContain("Merge weekly.");
  // A persona's file keeps its comments, and an export holds that file.
  const records = JSON.parse(log).filter(({ type }) => type !== "file.copied");
  expect(JSON.stringify(records)).not.toMatch(/Not a pattern/);
  expect(log).not.toMatch(/An example|Before/);
});

test("a newer schema is refused, a broken half stops nothing, and Rookery's own pack is not Synapse", async () => {
  const newer = sample({ "memory/memory.json": working([], {}, 2) });
  await expect(entriesOf(synapse, newer)).rejects.toThrow("schema 2");
  const half = sample({ "memory/memory.json": "{" }, store([row("m-00000001", "fact", "Rye")]));
  expect((await entriesOf(synapse, half)).map(({ type }) => type)).toEqual([
    "unreadable",
    "memory",
    "ignored",
  ]);

  const rookery = await newHome().human();
  const { file } = await rookery.packSkill({ path: join(scratch(), "mine.skill") });
  await expect(rookery.import(file)).rejects.toThrow("rookery-learned.json");
  await expect(rookery.import(file, { from: "synapse" })).rejects.toMatchObject({ code: "invalid_input" });
});

test("every word of a file is either in a pattern or stays in the file, never both", () => {
  const starts = [
    "",
    "- ",
    "  - ",
    "#### ",
    "### ",
    "### Anti ",
    "**Label**: ",
    "## ",
    "\n",
    "---\n",
    "\n- ",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...starts), { maxLength: 14 }), (chosen) => {
      const lines = chosen.map((start, index) => `${start}w${index}x`);
      const { patterns, rest } = takePatterns(`## Learned Patterns\n${lines.join("\n")}`, "Learned Patterns");
      const taken = patterns.flatMap(({ title, text }) => [title, text]).join("\n");
      for (const index of chosen.keys())
        expect(taken.includes(`w${index}x`)).toBe(!rest.includes(`w${index}x`));
    }),
  );
});

test.skipIf(!fixture("synapse")).each(["synapse", "synapse-old"])("nothing of %s is lost", async (name) => {
  const expected = JSON.parse(readFileSync(fixture(`${name}/expected.json`), "utf8"));
  // Soon after the last recall, before the associations fade.
  const clock = () => new Date("2026-09-06T00:00:00Z");
  const { rookery, result } = await imported("synapse", fixture(name), { clock });
  expect(result.reasons).toEqual([]);
  for (const record of [...expected.records, ...expected.active]) {
    const { id, agent, kind = "item", status, created_at: day, ...others } = record;
    const { recorded_at: _, updated_at: __, last_used: ___, ...values } = others;
    const got = await rookery.get(id);
    const wanted = kind === "item" ? status : status === "dropped" ? "forgotten" : "current";
    expect(got).toMatchObject({
      author: { id: agent },
      status: wanted,
      createdAt: expect.stringContaining(day),
    });
    for (const value of Object.values(values).flat().filter(Boolean))
      expect(JSON.stringify(got)).toContain(JSON.stringify(value).slice(1, -1));
  }
  for (const { a, b } of expected.edges) {
    const [one, other] = [await rookery.get(a), await rookery.get(b)];
    const linked = one.type === "todo" ? one.memories : (await rookery.links(a)).items;
    expect(linked.map(({ id }) => id)).toContain(other.id);
  }
});
