import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/core/limits.js";
import { allFormats } from "../../src/features/import/formats/formats.js";
import { claudeMem } from "../../src/features/import/formats/stores/claude-mem.js";
import { fitted } from "../../src/features/import/formats/stores/fit.js";
import { mem0 } from "../../src/features/import/formats/stores/mem0.js";
import { HARNESSES } from "../../src/harnesses/list.js";
import { jsonLines, repository, scratch, texts } from "../support/scratch.js";
import { database, imported, linkedTexts } from "./stores.js";
import { entriesOf, fixture, sample, sampleFile, withSource } from "./support.js";

const expectedOf = (name) => JSON.parse(readFileSync(fixture(`${name}/expected.json`), "utf8"));

test("the reference server's observations name their entity, and a relation links both ends", async () => {
  const entities = [
    { name: "Ada", entityType: "Person", observations: ["Keeps bees", "Keeps bees", ""] },
    { name: "ada", entityType: "language", observations: [] },
  ];
  const relations = [
    { from: "Ada", to: "ada", relationType: "writes_in" },
    { from: "Ada", to: "Nowhere", relationType: "lives in" },
  ];
  const lines = [
    ...relations.map((one) => ({ type: "relation", ...one })),
    ...entities.map((one) => ({ type: "entity", ...one })),
  ];
  const { rookery } = await imported("server-memory", sampleFile("memory.json", jsonLines(lines).trim()));
  const { hits } = await rookery.recall({ query: "bees" });
  expect(hits[0].text).toBe("Ada: Keeps bees");
  expect(await rookery.get(hits[0].id)).toMatchObject({ people: ["Ada"], tags: ["person"] });
  const [relation] = (await rookery.recall({ query: "writes" })).hits;
  expect(relation.text).toBe("Ada writes in ada");
  expect((await linkedTexts(rookery, relation.id)).toSorted()).toEqual(["Ada: Keeps bees", "ada: language"]);
  const graph = sampleFile("graph.json", JSON.stringify({ entities, relations }, null, 2));
  expect(await rookery.import(graph)).toMatchObject({ format: "server-memory", imported: 0 });
});

test("mem0's answers are read in any spelling, and a changed item revises its memory", async () => {
  const item = {
    id: "item-one",
    memory: "Likes rye",
    userId: "ann",
    agentId: "Bread Coach",
    createdAt: "2026-01-01T10:00:00-08:00",
  };
  const results = [
    { ...item, categories: ["food"], metadata: { owner: "bakery" }, updatedAt: null },
    { id: "item-two", memory: "Has the ladder", metadata: null, expiration_date: "2026-01-31" },
    { id: "item-three", memory: "Rents a shed", metadata: { expiration_date: "2999-01-01" } },
  ];
  const path = sampleFile("all.json", JSON.stringify({ count: 9, next: "page 2", results }));
  const { rookery, result } = await imported("mem0", path);
  expect(result.reasons).toEqual([expect.stringContaining("one page of several")]);
  expect(await rookery.get("item-one")).toMatchObject({
    text: "ann: Likes rye\n\nowner: bakery",
    author: { id: "bread-coach" },
    people: ["ann"],
    tags: ["food"],
    at: "2026-01-01T18:00:00.000Z",
  });
  expect(await texts(rookery, "ladder shed")).toEqual(["Rents a shed\n\nexpires: 2999-01-01"]);
  await rookery.import(
    sampleFile(
      "list.json",
      JSON.stringify([{ ...item, memory: "Likes spelt", updatedAt: "2026-02-01T00:00:00Z" }]),
    ),
  );
  expect(await texts(rookery, "likes")).toEqual(["ann: Likes spelt"]);
});

test("mem0's store brings the history beside it", async () => {
  const [folder, at] = [scratch(), "2026-01-01T00:00:00Z"];
  const history = [
    { memory_id: "item-one", new_memory: "On Saturday", event: "ADD", created_at: at },
    { memory_id: "item-two", new_memory: "A fifth hive", event: "ADD", created_at: at },
    { memory_id: "item-one", new_memory: "On Sunday", event: "UPDATE", updated_at: "2026-01-02T00:00:00Z" },
    { memory_id: "item-two", event: "DELETE" },
  ];
  database(folder, "history.db", { history });
  const vectors = [
    { id: "item-one", payload: { data: "On Sunday", user_id: "ann", textLemmatized: "sunday" } },
  ];
  const { rookery } = await imported("mem0", database(folder, "vector_store.db", { vectors }));
  expect(await rookery.get("item-one")).toMatchObject({ text: "ann: On Sunday", version: 2 });
  expect(await rookery.get("item-one", { version: 1 })).toMatchObject({ text: "ann: On Saturday" });
  expect(await rookery.get("item-two")).toMatchObject({ status: "forgotten" });
  await expect(entriesOf(mem0, sampleFile("other.json", '[{"id": 1, "text": "memory"}]'))).rejects.toThrow(
    "not recognise",
  );
});

test("claude-mem's old and new rows arrive masked, and sensitive ones stay private", async () => {
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const base = { sdk_session_id: "s1", project: "kiln/branch", created_at: "2026-01-01T00:00:00.000Z" };
  const path = database(scratch(), "claude-mem.db", {
    sdk_sessions: [{ sdk_session_id: "s1", claude_session_id: "c1", platform_source: "codex" }],
    observations: [
      { ...base, id: 1, type: "decision", title: "Use UTC", facts: [`Token ${token}`], concepts: ["time"] },
      { ...base, id: 2, type: "security_note", text: "The door code is in a note" },
    ],
    session_summaries: [{ ...base, id: 1, learned: "Clocks drift" }],
  });
  const { rookery, agent, log } = await imported("claude-mem", path);
  expect(await rookery.get("1")).toMatchObject({
    kind: "decision",
    text: expect.stringMatching(/^Use UTC\n\n- Token /),
    author: { id: "codex" },
    tags: expect.arrayContaining(["time", "kiln"]),
  });
  expect(log).not.toContain(token);
  expect(await texts(await agent("claude"), "door")).toEqual([]);
  expect(await rookery.get("S1")).toMatchObject({ text: "Learned: Clocks drift" });
  expect(await texts(await agent("codex"), "door")).toContain("The door code is in a note");
  const changed = {
    sdk_sessions: [{ id: 1 }],
    observations: [{ id: 1 }],
    schema_versions: [{ version: 99 }],
  };
  await expect(entriesOf(claudeMem, database(scratch(), "new.db", changed))).rejects.toThrow("schema 99");
});

test("engram's export, database and chunks give the same memories, in UTC", async () => {
  const base = { session_id: "s1", scope: "project", project: "shop", created_at: "2026-01-01 23:30:00" };
  const observations = [
    { ...base, id: 11, type: "decision", title: "Auth", content: "Use cookies", topic_key: "auth" },
    {
      ...base,
      id: 12,
      session_id: "s2",
      project: "blog",
      title: "Auth",
      content: "Use tokens",
      topic_key: "auth",
    },
    { ...base, id: 13, title: "Editor", content: "Likes vim", scope: "personal" },
    { ...base, id: 14, title: "Editor", content: "Likes ed", deleted_at: "2026-01-03 00:00:00" },
  ];
  const sessions = [{ id: "s1", project: "shop", directory: "/nowhere/shop", summary: "Set up sign-in" }];
  const whole = {
    version: "0.1.0",
    exported_at: "2026-02-01 00:00:00",
    sessions,
    observations,
    prompts: null,
  };
  const { rookery, agent } = await imported("engram", sampleFile("out.json", JSON.stringify(whole, null, 2)));
  expect(await rookery.get("11")).toMatchObject({
    at: "2026-01-01T23:30:00.000Z",
    key: "shop:auth",
    status: "current",
  });
  expect(await rookery.get("14")).toMatchObject({ status: "forgotten" });
  expect(await texts(rookery, "likes")).toEqual(["Editor\n\nLikes vim"]);
  expect(await texts(await agent("codex"), "likes sign-in")).toEqual(["Set up sign-in"]);

  const chunks = sample({ "chunks/a1.jsonl.gz": gzipSync(JSON.stringify({ sessions, observations })) });
  for (const path of [chunks, database(scratch(), "engram.db", { sessions, observations })])
    expect(await rookery.import(path)).toMatchObject({ format: "engram", imported: 0 });
  const elsewhere = { sessions: null, observations: [{ ...observations[2], session_id: "other" }] };
  expect(await rookery.import(sampleFile("b.json", JSON.stringify(elsewhere)))).toMatchObject({
    imported: 1,
  });
});

test("beads' issues become the project's todos with their dependencies, and decisions and messages", async () => {
  const on = (id, type) => ({ depends_on_id: id, type });
  const issue = (id, title, more = {}) => ({
    id,
    title,
    issue_type: "task",
    created_at: "2026-01-01T10:00:00.123456789-08:00",
    ...more,
  });
  const closed = { status: "closed", closed_at: "2026-01-02T00:00:00Z" };
  const issues = [
    issue("bd-1", "Ship", {
      priority: 0,
      created_by: "Ann Lee",
      comments: [{ author: "codex", text: "After the tests" }],
      dependencies: [
        on("bd-2", "Blocks "),
        on("bd-3", "parent-child"),
        on("bd-4", "related"),
        on("x-9", "blocks"),
      ],
    }),
    issue("bd-2", "Test", { status: "in_progress", assignee: "codex" }),
    issue("bd-3", "Release", { issue_type: "epic" }),
    issue("bd-4", "Lint", { ...closed, close_reason: "Clean" }),
    issue("bd-5", "Port", { ...closed, close_reason: "Won't fix" }),
    issue("bd-6", "Use MySQL", {
      ...closed,
      issue_type: "decision",
      dependencies: [on("bd-7", "supersedes")],
    }),
    issue("bd-7", "Use SQLite", { ...closed, issue_type: "decision" }),
    issue("bd-8", "Hello", { issue_type: "message", assignee: "codex" }),
    issue("bd-9", "Machinery", { ephemeral: true }),
    issue("bd-10", "Removed", { status: "tombstone" }),
    { _type: "memory", key: "port", value: "Use port 81" },
  ];
  const shop = sample(
    { ".beads/issues.jsonl": `<<<<<<< ours\n${jsonLines(issues)}` },
    repository(join(scratch(), "shop")),
  );
  const { rookery, log } = await imported("beads", shop, { cwd: shop });
  const got = await Promise.all([1, 2, 3, 4, 5, 6, 7, 8, 10].map((number) => rookery.get(`bd-${number}`)));
  expect(got.map(({ status }) => status).join(" ")).toBe(
    "open open open done canceled superseded current sent dropped",
  );
  expect(got[0]).toMatchObject({
    priority: "urgent",
    author: { kind: "human", id: "ann-lee" },
    project: "shop",
    blockedBy: [got[1].id],
    parent: got[2].id,
    description: expect.stringMatching(/related bd-4, waits for x-9\n\nComment, codex: After the tests$/),
  });
  expect(got[1]).toMatchObject({ to: { id: "codex" }, tags: ["in_progress"] });
  expect((await texts(rookery, "use")).toSorted()).toEqual(["Use SQLite", "Use port 81"]);
  expect(log).not.toContain("Machinery");

  const other = sampleFile(
    "issues.jsonl",
    jsonLines([issue("bd-1", "Other", { created_at: "2026-03-01T00:00:00Z" })]),
  );
  expect(await rookery.import(other)).toMatchObject({ imported: 1 });
  const bare = join(sample({ ".beads/config.yaml": "" }), ".beads");
  await expect(rookery.import(bare)).rejects.toThrow("bd export");
});

test("a conversation that called these tools is not taken for their stores", async () => {
  const fields = { id: "bd-1", title: "A", issue_type: "task", memory: "B", user_id: "c", schemaVersion: 1 };
  const formats = allFormats(
    await Promise.all(HARNESSES.flatMap(({ transcripts }) => transcripts?.() ?? [])),
  );
  const calls = [fields, { type: "entity", name: "D", entityType: "e" }, { type: "memo.sent" }];
  for (const content of [jsonLines([{ calls }]), JSON.stringify([{ calls }])])
    await withSource(sampleFile("talk.json", content), async (source) => {
      const takers = [];
      for (const importer of formats)
        if (!importer.general && (await importer.recognises(source))) takers.push(importer.name);
      expect(takers).toEqual([]);
    });
});

test("what is over a limit moves into the text, and on into further memories", async () => {
  const words = (letter, count) => Array.from({ length: count }, (_, index) => `${letter}${index}é`);
  const sizes = fc.tuple(...[300, 4000, 150, 40_000].map((most) => fc.constantFrom(1, most)));
  await fc.assert(
    fc.asyncProperty(sizes, async (counts) => {
      const [title, goal, tags, text] = counts.map((count, index) => words("abcd"[index], count));
      const fields = { title: title.join(" "), goal: goal.join(" "), tags, text: text.join(" ") };
      const found = new Set();
      for await (const { fields: one } of fitted([{ type: "memory", place: "", key: 1, fields }])) {
        expect(Buffer.byteLength(one.text)).toBeLessThanOrEqual(LIMITS.textBytes);
        expect(Buffer.byteLength(one.title)).toBeLessThanOrEqual(LIMITS.labelBytes);
        expect(Buffer.byteLength(one.goal ?? "")).toBeLessThanOrEqual(LIMITS.detailBytes);
        expect(one.tags.length).toBeLessThanOrEqual(LIMITS.listItems);
        for (const word of Object.values(one)
          .join(" ")
          .match(/[a-d]\d+é/g))
          found.add(word);
      }
      expect(found.size).toBe(counts.reduce((sum, count) => sum + count));
    }),
    { numRuns: 12 },
  );
});

test.skipIf(!fixture("server-memory"))(
  "every observation and relation of the real server's file arrives",
  async () => {
    const { counts } = expectedOf("server-memory");
    const { rookery, result } = await imported("server-memory", fixture("server-memory/memory.jsonl"));
    expect(result.reasons).toEqual([]);
    const bareEntities = 1;
    const total = counts.distinct_nonempty_observations_per_entity + counts.relations + bareEntities;
    expect(await rookery.count({ type: "memory" })).toEqual({ total });
    expect((await texts(rookery, "Where does Inès work?"))[0]).toContain("Inès_Kowalczyk");
  },
);

test.skipIf(!fixture("mem0")).each(["mem0", "mem0/vector_store.db", "mem0/get-all.json"])(
  "%s arrives",
  async (name) => {
    const { current, expired } = expectedOf("mem0");
    const { rookery } = await imported("mem0", fixture(name));
    for (const { id, user_id: user, memory } of current.filter(
      (one) => one.user_id === "tove" || !name.endsWith("json"),
    ))
      expect(await rookery.get(id)).toMatchObject({
        status: "current",
        text: expect.stringContaining(`${user}: ${memory}`),
      });
    expect(await rookery.get(expired[0])).toMatchObject({ status: "forgotten" });
    expect(await texts(rookery, "fifth extractor")).toEqual([]);
  },
);

test.skipIf(!fixture("claude-mem"))("every observation of the real claude-mem database arrives", async () => {
  const { rookery } = await imported("claude-mem", fixture("claude-mem"));
  for (const { id, title, subtitle, narrative, facts, type, created_at: at } of expectedOf("claude-mem")
    .observations) {
    const got = await rookery.get(String(id));
    expect(got).toMatchObject({ at, visibility: type === "sensitive" ? "private" : "personal" });
    for (const part of [title, subtitle, narrative, ...facts].filter(Boolean))
      expect(got.text).toContain(part);
  }
  expect((await rookery.get("S2")).text).toContain("Re-import the October logs");
});
