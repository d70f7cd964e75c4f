import { cpSync, readFileSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { csvOf } from "../export/support.js";
import { newHome, repository, scratch, texts } from "../support/scratch.js";
import { sample, sampleFile, zipped } from "./support.js";

const lines = (...all) => `${all.join("\n")}\n`;

/** The whole records, by their text or title. */
async function stored(rookery, options = {}) {
  const { items } = await rookery.list({ limit: 50, allProjects: true, ...options });
  const records = await Promise.all(items.map(({ id }) => rookery.get(id)));
  return Object.fromEntries(records.map((record) => [record.text ?? record.title, record]));
}

const linkedTo = async (rookery, { id }) =>
  (await rookery.links(id)).items.map(({ text }) => text).toSorted();

/** Imports it twice, since the second time must add nothing. */
async function imported(path, format, options = {}) {
  const home = newHome();
  const me = await home.human(options);
  const result = await me.import(path);
  expect(result.format).toBe(format);
  expect(await me.import(path)).toMatchObject({ imported: 0 });
  return { me, result, found: await stored(me) };
}

const VAULT = {
  ".obsidian/app.json": "{}",
  ".trash/Old.md": "Thrown away long ago",
  "photo.png": "",
  "Home.md":
    "See [[kitchen#Kettle|the kettle]], [[Galley]], [plans](Projects/Big%20plan.md), [[Nowhere]] and `[[Oven]]`.",
  "Oven.md": "The oven runs ten degrees hot. #gear",
  "Rooms/Kitchen.md": lines(
    "---",
    "aliases: [Galley]",
    "---",
    "It faces north.",
    "## Kettle",
    "Descale the kettle monthly.",
  ),
  "Projects/Big plan.md": "Repaint everything in spring.",
};

test("a vault's sections are recalled with their notes, tags and links", async () => {
  const { me, found } = await imported(sample(VAULT), "obsidian");
  expect(Object.keys(found)).toHaveLength(5);
  expect((await me.recall({ query: "how often to descale" })).hits[0]).toMatchObject({
    text: "Descale the kettle monthly.",
    title: "Kitchen › Kettle",
    visibility: "personal",
  });
  expect(found[VAULT["Oven.md"]]).toMatchObject({ tags: ["gear"], source: "Oven.md" });
  expect(await linkedTo(me, found[VAULT["Home.md"]])).toEqual([
    "Descale the kettle monthly.",
    "It faces north.\n\naliases: Galley",
    "Repaint everything in spring.",
  ]);
  const { ".obsidian/app.json": _, ...plain } = VAULT;
  expect(await me.import(zipped(plain))).toMatchObject({ format: "markdown", imported: 0 });
});

test("later runs follow edits, renames and moves, and keep what was changed here", async () => {
  const note = (port, ...more) =>
    lines(
      "## Port",
      `Staging listens on port ${port}.`,
      "## Owner",
      "The platform team owns staging.",
      "## Backups",
      "Backups of staging run nightly.",
      ...more,
    );
  const vault = sample({ "Staging.md": note(5432) });
  const { me, found } = await imported(vault, "markdown");
  const run = async (files = {}, folder = vault) => (await me.import(sample(files, folder))).imported;
  const current = async () =>
    Object.values<{ title; text }>(await stored(me))
      .map(({ title, text }) => `${title}: ${text}`)
      .toSorted();
  await me.forget(found["Backups of staging run nightly."].id);
  await me.revise(found["The platform team owns staging."].id, { text: "Ops own it.", expectVersion: 1 });

  expect(await run({ "Staging.md": note(6432, "## Logs", "Logs are kept for a whole week.") })).toBe(2);
  expect(await me.get(found["Staging listens on port 5432."].id)).toMatchObject({ status: "superseded" });
  renameSync(join(vault, "Staging.md"), join(vault, "Stage.md"));
  // Its old name and heading now hold something else.
  expect(await run({ "Staging.md": "## Port\nThe harbour closes at dusk in winter." })).toBe(1);
  const moved = join(scratch(), "copy");
  cpSync(vault, moved, { recursive: true });
  expect(await run({}, moved)).toBe(0);
  sample({ "Stage.md": note(7432) }, moved);
  utimesSync(join(moved, "Stage.md"), 0, 0);
  expect(await run({}, moved)).toBe(1);
  const expected = (port) => [
    "Stage › Logs: Logs are kept for a whole week.",
    "Stage › Owner: Ops own it.",
    `Stage › Port: Staging listens on port ${port}.`,
    "Staging › Port: The harbour closes at dusk in winter.",
  ];
  expect(await current()).toEqual(expected(7432));
  await run({ "Stage.md": note(5432) }, moved);
  expect(await current()).toEqual(expected(5432));
  await me.imports.undo();
  expect(await current()).toEqual(expected(7432));
});

test("notes of one name in two vaults stay apart, and so do short answers in two notes", async () => {
  const me = await newHome().human();
  for (const [place, title] of [
    ["home", "Garden"],
    ["work", "Launch"],
  ])
    await me.import(
      sample({
        "Plan.md": lines(
          `# ${title}`,
          "## Wifi",
          `The router at ${place} is in the hall.`,
          "## Status",
          "Done",
        ),
      }),
    );
  expect((await me.list()).items).toHaveLength(4);
});

test("basic-memory's observations name their subject, and its relations are links", async () => {
  const { me, found } = await imported(
    sample({
      "coffee/brewing.md": lines(
        "---",
        "title: Coffee Brewing",
        "type: note",
        "permalink: coffee/brewing",
        "tags: coffee, kitchen",
        "---",
        "# Coffee Brewing",
        "## Observations",
        "- [method] Pour over gives clarity #taste (light roasts)",
        "- [decision] Buy a burr grinder",
        "- [x] Order filters",
        "- [00:12] Bloom starts",
        "## Relations",
        "- pairs_with [[Rye Bread]]",
      ),
      "bread/rye.md": lines("---", "title: Rye Bread", "permalink: bread/rye", "---", "Dense and sour."),
    }),
    "basic-memory",
  );
  expect(found).toMatchObject({
    "Coffee Brewing: Pour over gives clarity #taste (light roasts)": {
      kind: "fact",
      tags: ["coffee", "kitchen", "method", "taste"],
    },
    "Coffee Brewing: Buy a burr grinder": { kind: "decision" },
    "- [x] Order filters\n- [00:12] Bloom starts": { kind: "note" },
  });
  expect(await linkedTo(me, await me.get("bread/rye"))).toEqual(["- pairs_with [[Rye Bread]]"]);
  expect(await me.get("coffee/brewing")).toMatchObject({ title: expect.stringMatching(/^Coffee Brewing/) });
});

test("Claude Code's memory goes to its project, one memory to a typed file", async () => {
  const cwd = repository(join(scratch(), "shop"));
  const memory = `projects/${cwd.replace(/[^a-z0-9]/gi, "-")}/memory`;
  const folder = sample({
    [`${memory}/MEMORY.md`]: lines(
      "# Memory",
      "- [Tests](feedback_tests.md) — no mocks",
      "- [Gone](gone.md) — the cache is Redis",
    ),
    [`${memory}/feedback_tests.md`]: lines(
      "---",
      "name: no-mocks",
      "description: Tests: use the real database, see #12",
      "metadata:",
      "  type: feedback",
      "  originSessionId: 1f",
      "  modified: 2026-02-03T04:05:06Z",
      "---",
      "Never mock it.",
      "## Why",
      "Mocks hid a bad migration.",
    ),
    "projects/-elsewhere/memory/debugging.md": "## Flaky login\nThe clock must be frozen first.",
  });
  const { found } = await imported(folder, "claude-memory", { cwd });
  expect(Object.keys(found)).toHaveLength(3);
  expect(found).toMatchObject({
    "Tests: use the real database, see #12\n\nNever mock it.\n## Why\nMocks hid a bad migration.": {
      kind: "lesson",
      title: "no-mocks",
      tags: ["feedback"],
      project: "shop",
      author: { id: "claude" },
      at: "2026-02-03T04:05:06.000Z",
    },
    "- [Gone](gone.md) — the cache is Redis": { project: "shop" },
  });
  expect(found["The clock must be frozen first."].project).toBeUndefined();
});

test("OpenClaw's bullets carry what their comments say, and its soul is a persona", async () => {
  const folder = sample({
    "workspace-ops/SOUL.md": "Be brief and kind.",
    "workspace-ops/IDENTITY.md": lines("- **Name:** Pinch", "- **Emoji:** 🦞"),
    "workspace-ops/AGENTS.md": "Read your memory first.",
    "workspace-ops/DREAMS.md": "A generated dream.",
    "workspace-ops/USER.md": lines(
      "- **Name:** Ada",
      "- **Pronouns:** _(optional)_",
      "",
      "<!-- observed: 2026-01-05 | status: superseded -->",
      "- Prefers long answers",
      "<!-- observed: 2026-02-06 | status: active -->",
      "- Prefers short answers",
    ),
    "workspace-ops/MEMORY.md": lines(
      "## Work",
      "- Deploys are on Friday <!-- trigger: deploy, release --> <!-- importance: 8 -->",
      "  - never after four",
    ),
    "workspace-ops/memory/2026-03-04-outage.md": "The gateway fell over at noon.",
  });
  const { me, found } = await imported(folder, "openclaw");
  expect(Object.keys(found)).toHaveLength(4);
  expect(found).toMatchObject({
    "Prefers short answers": {
      at: "2026-02-06T00:00:00.000Z",
      tags: ["user"],
      author: { id: "openclaw-ops" },
    },
    "Deploys are on Friday\n  - never after four": {
      title: "MEMORY › Work",
      tags: ["deploy", "release", "importance/8"],
    },
    "The gateway fell over at noon.": { at: "2026-03-04T00:00:00.000Z" },
  });
  expect(Object.keys(await stored(me, { status: "superseded" }))).toEqual(["Prefers long answers"]);
  expect((await me.profile.show()).items).toMatchObject([{ key: "name", value: "Ada" }]);
  expect(await me.personas.show("pinch")).toMatchObject({
    emoji: "🦞",
    text: expect.stringContaining("Be brief and kind."),
  });
});

test("Hermes's entries end at a line that is only §, and an edited one replaces itself", async () => {
  const folder = sample({
    "SOUL.md": "You are calm.",
    "memories/MEMORY.md":
      "The lease is under § 12.\nIt runs to May.\r\n§\r\nThe build uses make\n§\nThe build machine is slow",
    "memories/USER.md": "Likes tables more than prose",
  });
  const { me, found } = await imported(folder, "hermes");
  expect(Object.keys(found)).toHaveLength(4);
  expect(found["The lease is under § 12.\nIt runs to May."]).toMatchObject({
    kind: "fact",
    author: { id: "hermes" },
  });
  expect((await me.brief()).text).toMatch(/about \(by .*\): Likes tables/);
  expect(await me.personas.show("hermes")).toMatchObject({ text: "You are calm." });
  await me.import(
    sample(
      { "memories/MEMORY.md": "Lunch is at one\n§\nThe build uses just\n§\nThe build machine is slow" },
      folder,
    ),
  );
  expect((await texts(me, "build")).toSorted()).toEqual(["The build machine is slow", "The build uses just"]);
});

test.each(["system/", ""])(
  "Letta's folder is one agent with a persona, with its core files in %j",
  async (core) => {
    const described = (text) =>
      lines("---", "description: What this file is for", "limit: 2000", "---", text);
    const folder = sample(
      {
        [`${core}persona.md`]: described("I am curious."),
        [`${core}human.md`]: described("Name: Ada"),
        "reference/api.md": described("The API pages by cursor."),
        "skills/deploy/SKILL.md": "How to deploy.",
        ...(core === "" && { "MEMORY.md": "- [API](reference/api.md) - how it pages" }),
      },
      join(scratch(), "agents/agent-1a2b3c4d-0000/memory"),
    );
    const { me, found } = await imported(folder, "letta");
    expect(Object.keys(found).toSorted()).toEqual(["Name: Ada", "The API pages by cursor."]);
    expect(found["Name: Ada"].author.id).toBe("letta-1a2b3c4d");
    expect(await me.personas.show("letta-1a2b3c4d")).toMatchObject({ text: "I am curious." });
    expect((await me.profile.show()).items).toMatchObject([{ key: "name", value: "Ada" }]);
  },
);

test.each([
  ["shob", ".shob/memory", "STATE.md", ""],
  ["shob", ".shob/memory", "STATE.md", ".shob/memory"],
  ["memory-bank", "memory-bank", "activeContext.md", ""],
  ["memory-bank", "memory-bank", "activeContext.md", "memory-bank"],
])("%s in %s gives the page %s, from the path %j", async (format, folder, name, path) => {
  const text = "# Current State\n\n**Working:** The invoice parser\n";
  const cwd = sample(
    { [`${folder}/${name}`]: text, "README.md": "No page" },
    repository(join(scratch(), "shop")),
  );
  const { me } = await imported(join(cwd, path), format, { cwd });
  expect((await me.recall({ query: "invoice parser" })).hits).toMatchObject([
    { kind: "section", page: name },
  ]);
  expect(readFileSync(join(cwd, folder, name), "utf8")).toBe(text);
});

async function withEveryType() {
  const home = newHome();
  const [me, codex] = [await home.human(), await home.agent("codex")];
  await codex.remember({ text: "Port 5432", key: "port", at: "2026-01-01" });
  const port = await codex.remember({
    text: '=6432, <b>not</b> "5432"\n\n## No section %%x%%',
    key: "port",
    at: "2026-02-01",
    tags: ["two words"],
    rationale: "a: b\n---\n#c\u2028d",
    private: true,
  });
  const old = await me.remember({ text: "Tea at four", at: "2026-01-01" });
  const tea = await me.remember({
    text: "007",
    title: "'-tea",
    supersedes: old.id,
    constraints: ["one, two", "three"],
  });
  await me.link([port.id, tea.id]);
  const first = await me.todos.add({
    title: "Boil",
    description: "Water first",
    priority: "high",
    due: "2030-01-01",
  });
  await me.todos.add({ title: "Pour", to: "codex", blockedBy: [first.id] });
  await me.todos.cancel((await me.todos.add({ title: "Stir" })).id, { reason: "No spoon" });
  const memo = await me.memos.send({ to: "codex", subject: "Zest", body: "Lemon?" });
  await codex.memos.reply(memo.id, { body: "Yes" });
  await codex.kudos.acknowledge(
    (await me.kudos.give({ to: "codex", title: "Quick", reason: "It was hot" })).id,
  );
  return me;
}

const FIELDS =
  "type kind status title text description body reason key tags rationale constraints at author to priority due".split(
    " ",
  );
const essentials = (records) =>
  Object.entries(records)
    .map(([name, record]) => [name, FIELDS.map((field) => record[field])])
    .toSorted();

test("exported notes come back as their records, and add nothing to the home that they are from", async () => {
  const source = await withEveryType();
  const { folder } = await source.exportMarkdown(scratch());
  const { me } = await imported(folder, "markdown");
  const [before, after] = [await stored(source, { all: true }), await stored(me, { all: true })];
  expect(essentials(after)).toEqual(essentials(before));
  expect(after.Pour.blockedBy).toEqual([after.Boil.id]);
  expect(after["Tea at four"].supersededBy).toBe(after["007"].id);
  expect(Object.values<{ replyTo }>(after).flatMap(({ replyTo }) => replyTo ?? [])).toEqual([after.Zest.id]);
  expect((await me.links(before["007"].id)).items).toMatchObject([{ key: "port", visibility: "private" }]);
  expect(await source.import(folder)).toMatchObject({ imported: 0 });
});

test("exported rows come back without their guards", async () => {
  const source = await newHome().human();
  await source.rememberMany(
    ["=1+1", "'=kept", '- a\n- "b", c', "007"].map((text) => ({
      text,
      tags: ["@home", "b"],
      title: "-x",
      constraints: ["a, b"],
    })),
  );
  const path = sampleFile("rookery.csv", await csvOf(source));
  expect(essentials((await imported(path, "rows")).found)).toEqual(essentials(await stored(source)));
  expect(await source.import(path)).toMatchObject({ imported: 0 });
});

test.each(["obsidian", "basic-memory", "claude-memory", "openclaw", "hermes", "letta"])(
  "a folder with no sign of %s is read as that when it is named",
  async (from) => {
    const me = await newHome().human();
    expect(await me.import(sample({ "MEMORY.md": "The gate code changed in May." }), { from })).toMatchObject(
      { format: from, imported: 1 },
    );
    await expect(me.import(sample({ "a.txt": "Text" }), { from })).rejects.toMatchObject({
      code: "invalid_input",
    });
  },
);

test("a note's new tags and title arrive, and undo no correction made here", async () => {
  const note = (title, tags) => ({
    "a.md": lines(
      "---",
      `tags: ${tags}`,
      "---",
      `# ${title}`,
      "The boiler is serviced in autumn.",
      "## Roof",
      "The roof was redone in 2019.",
    ),
  });
  const vault = sample(note("House", "old"));
  const { me, found } = await imported(vault, "markdown");
  const [boiler, roof] = [found["The boiler is serviced in autumn."], found["The roof was redone in 2019."]];
  await me.revise(boiler.id, { tags: ["mine"], expectVersion: 1 });
  await me.remember({ text: "The roof is from 2021.", key: roof.key });
  expect(await me.import(sample(note("Home", "old, new"), vault))).toMatchObject({
    imported: 0,
    counts: { update: 1 },
  });
  expect(await me.get(boiler.id)).toMatchObject({ title: "Home", tags: ["mine", "new"] });
  expect(await texts(me, "roof")).toEqual(["The roof is from 2021."]);
  expect((await me.import(vault)).counts).toEqual({});
});

test("after any edits in place and any moves, exactly what the notes hold is current", async () => {
  const me = await newHome().human();
  const step = fc.tuple(fc.constantFrom("edit", "revert", "swap", "rename"), fc.nat(2), fc.nat(2));
  let round = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 6 }), async (steps) => {
      const [vault, tag] = [scratch(), `round${++round}`];
      let count = 0;
      const words = () => `Statement number ${++count} of ${tag} holds.`;
      const notes = ["a", "b", "c"].map((name) => ({ name, texts: [words()] }));
      for (const [move, one, other] of [["none", 0, 0] as const, ...steps]) {
        const [note, second] = [notes[one], notes[other]];
        rmSync(join(vault, `${note.name}.md`), { force: true });
        if (move === "edit") note.texts.unshift(words());
        if (move === "revert") note.texts.reverse();
        if (move === "swap") [note.name, second.name] = [second.name, note.name];
        if (move === "rename") note.name += "x".repeat(++count);
        sample(Object.fromEntries(notes.map(({ name, texts: all }) => [`${name}.md`, all[0]])), vault);
        await me.import(vault);
        expect((await texts(me, tag)).filter((text) => text.includes(`${tag} `)).toSorted()).toEqual(
          notes.map(({ texts: all }) => all[0]).toSorted(),
        );
      }
    }),
    { numRuns: 6 },
  );
});
