import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exported, jsonLines, newHome, repository, texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { EVERYTHING, moverOf } from "../team/move-support.js";
import { sample, sampleFile, zipped } from "./support.js";

const issue = (id, more = {}) => ({
  id,
  title: `Issue ${id}`,
  status: "open",
  priority: 2,
  issue_type: "task",
  created_at: "2024-03-01T10:00:00Z",
  updated_at: "2024-03-01T10:00:00Z",
  ...more,
});
const waits = (id, others, type = "blocks") =>
  issue(id, { dependencies: others.map((other) => ({ issue_id: id, depends_on_id: other, type })) });
const beads = (issues) => sampleFile("issues.jsonl", jsonLines(issues));
const table = (rows) => sampleFile("rows.jsonl", jsonLines(rows));

test("a record keeps its date, author and former id, and is personal unless more is asked for", async () => {
  const { human, agent, folder } = newHome();
  const rookery = await human({ cwd: repository(join(folder, "shop")) });
  const rows = [
    { id: "Row-7", text: "Rye is dense", author: "Code-Reviewer", date: "2023-05-04T10:00:00Z" },
    { id: "row-8", text: "My salary is low", visibility: "private" },
    { id: "row-9", text: "Oats are cheap", visibility: "public" },
  ];
  await rookery.import(table(rows));
  expect(await rookery.get("row-7")).toMatchObject({
    at: "2023-05-04T10:00:00.000Z",
    author: { id: "code-reviewer" },
    visibility: "personal",
  });
  expect((await rookery.history("ROW-7")).items).toMatchObject([{ time: "2023-05-04T10:00:00.000Z" }]);
  expect((await rookery.get("row-9")).visibility).toBe("personal");
  await expect((await agent("other")).get("row-8")).rejects.toMatchObject({ code: "not_found" });

  await rookery.imports.undo();
  await rookery.import(table(rows), { visibility: "workspace", project: "." });
  const placed = await Promise.all(rows.map(({ id }) => rookery.get(id)));
  expect(placed.map(({ visibility, project }) => [visibility, project])).toEqual([
    ["workspace", "shop"],
    ["private", "shop"],
    ["workspace", "shop"],
  ]);
  await expect(rookery.import(table(rows), { project: "shpo" })).rejects.toThrow(/Did you mean "shop"/);
});

test("an agent imports only as itself, and undoes only its own", async () => {
  const { human, agent } = newHome();
  const [user, ada] = [await human(), await agent("ada")];
  await user.import(table([{ text: "Oats are cheap" }]));
  const rows = table([{ text: "Rye is dense" }, { text: "I allow it all", author: "boss" }]);
  expect(await ada.import(rows)).toMatchObject({
    imported: 1,
    reasons: [expect.stringContaining("--human")],
  });
  await expect(ada.import(beads([issue("a")]))).rejects.toMatchObject({ code: "forbidden" });
  await expect(ada.imports.undo(1)).rejects.toMatchObject({ code: "forbidden" });
  expect((await ada.imports.list()).items).toMatchObject([{ id: 2 }]);
  await ada.imports.undo();
  expect(await texts(user, "rye oats")).toEqual(["Oats are cheap"]);
});

test("a dry run foretells the real one and writes nothing", async () => {
  const rookery = await newHome().human();
  const path = beads([waits("a", ["b", "gone"]), issue("b", { assignee: "New Agent" }), issue("b")]);
  const preview = await rookery.import(path, { dryRun: true });
  expect([await exported(rookery), (await rookery.imports.list()).items]).toEqual([[], []]);
  expect(preview).toMatchObject({ imported: 2, counts: { dependency: 1 } });
  expect(await rookery.import(path)).toEqual({ ...preview, dryRun: false, id: 1 });
});

test("a second run follows the source, but not over what the user has changed", async () => {
  const rookery = await newHome().human();
  await rookery.import(beads([issue("a"), issue("b"), waits("c", ["a"]), issue("d")]));
  const [b, c] = [await rookery.get("b"), await rookery.get("c")];
  await rookery.todos.update("b", { title: "Mine", expectVersion: b.version });
  await rookery.todos.update("c", { clear: ["blockedBy"], expectVersion: c.version });
  await rookery.purge("d");
  const closed = { status: "closed", closed_at: "2024-04-01T00:00:00Z", updated_at: "2024-04-01T00:00:00Z" };
  const later = beads([issue("a", closed), issue("b", closed), waits("c", ["a", "b"]), issue("d", closed)]);
  expect(await rookery.import(later)).toMatchObject({ imported: 1, present: 3 });
  expect(await Promise.all(["a", "b", "d"].map(async (id) => (await rookery.get(id)).status))).toEqual([
    "done",
    "open",
    "purged",
  ]);
  expect((await rookery.get("c")).blockedBy).toEqual([b.id]);
  const before = await exported(rookery);
  expect(await rookery.import(later)).not.toHaveProperty("id");
  expect(await exported(rookery)).toEqual(before);
});

test("a dependency that closes a circle is left out and named, and the rest stay", async () => {
  const rookery = await newHome().human();
  const child = issue("child", {
    dependencies: ["parent-child", "blocks"].map((type) => ({
      issue_id: "child",
      depends_on_id: "epic",
      type,
    })),
  });
  const result = await rookery.import(
    beads([waits("a", ["b"]), waits("b", ["c"]), waits("c", ["a"]), issue("epic"), child]),
  );
  expect(result).toMatchObject({ imported: 5, counts: { dependency: 3 } });
  expect(result.skips).toMatchObject([{ count: 2, reason: expect.stringContaining("wait for itself") }]);
  expect((await rookery.todos.ready()).items.map(({ title }) => title).toSorted()).toEqual([
    "Issue c",
    "Issue child",
  ]);
});

test("an undo takes out all that came, gives a key its value back, and a new import restores it", async () => {
  const { human, json } = newHome();
  const rookery = await human();
  await rookery.remember({ text: "The engine is MySQL", key: "engine", at: "2020-01-01" });
  const rows = table([
    { id: "new", text: "The engine is Postgres", key: "engine" },
    { id: "wrong", text: "The moon is cheese" },
  ]);
  const issues = beads([issue("a"), waits("b", ["a"])]);
  await rookery.import(rows);
  await rookery.import(issues);
  await rookery.forget("wrong");
  expect(await texts(rookery, "engine")).toEqual(["The engine is Postgres"]);

  expect(await rookery.imports.undo(1)).toMatchObject({ undone: 2, kept: 0 });
  expect(json(["import", "undo"])).toMatchObject({ exit: 0, id: 2, undone: 2 });
  expect((await rookery.list()).items).toMatchObject([{ text: "The engine is MySQL" }]);
  expect((await rookery.recall({ query: "issue", type: ["todo"] })).hits).toEqual([]);
  await expect(rookery.todos.claim("a")).rejects.toThrow("import was undone");
  await expect(rookery.imports.undo(1)).rejects.toMatchObject({ code: "wrong_state" });
  await expect(rookery.imports.undo()).rejects.toMatchObject({ code: "not_found" });

  await rookery.import(rows);
  await rookery.import(issues);
  expect(await texts(rookery, "engine moon")).toEqual(["The engine is Postgres"]);
  expect((await rookery.todos.ready()).items).toMatchObject([{ title: "Issue a" }]);
  expect(json(["doctor"]).exit).toBe(0);
});

test("undoing a later run puts back what it revised and unlinks what it linked", async () => {
  const rookery = await newHome().human();
  const vault = sample({
    ".obsidian/app.json": "{}",
    "Rye.md": "Rye is dense.",
    "Oats.md": "Oats are cheap.",
  });
  await rookery.import(vault);
  sample({ "Rye.md": "Rye is light, unlike [[Oats]]." }, vault);
  await rookery.import(vault);
  const linksOfOats = async () =>
    (await rookery.links((await rookery.recall({ query: "cheap" })).hits[0].id)).items;
  expect(await linksOfOats()).toHaveLength(1);
  expect(await rookery.imports.undo()).toMatchObject({ kept: 0 });
  expect([await texts(rookery, "rye"), await linksOfOats()]).toEqual([
    [expect.stringContaining("dense")],
    [],
  ]);
  await rookery.import(vault);
  expect((await texts(rookery, "rye"))[0]).toContain("light");
  expect(await linksOfOats()).toHaveLength(1);
});

test("pages are copied, updated until edited, stay deleted, and go with an undo", async () => {
  const { human, folder } = newHome();
  const cwd = repository(join(folder, "shop"));
  const rookery = await human({ cwd });
  const pages = {
    "projectbrief.md": "# Brief\n\nWe sell rye.\n",
    "progress.md": "# Progress\n\nOvens work.\n",
    "activeContext.md": "# Now\n\nSpelt.\n",
  };
  const bank = sample(pages, join(cwd, "memory-bank"));
  const copy = (name) => join(cwd, ".rookery/memory", name);
  expect(await rookery.import(bank)).toMatchObject({ counts: { page: 3 } });
  expect(await texts(rookery, "rye")).toEqual(["We sell rye."]);
  await rookery.imports.undo();
  expect([await texts(rookery, "rye"), existsSync(copy("progress.md"))]).toEqual([[], false]);

  await rookery.import(bank);
  writeFileSync(copy("progress.md"), "# Progress\n\nMine.\n");
  rmSync(copy("activeContext.md"));
  sample(
    Object.fromEntries(Object.entries(pages).map(([name, text]) => [name, `${text}\nAnd barley.\n`])),
    bank,
  );
  expect(await rookery.import(bank)).toMatchObject({
    imported: 1,
    reasons: [expect.stringContaining("edited here")],
  });
  expect(readFileSync(copy("projectbrief.md"), "utf8")).toContain("barley");
  expect(existsSync(copy("activeContext.md"))).toBe(false);
  await rookery.imports.undo();
  expect(readFileSync(copy("projectbrief.md"), "utf8")).toBe(pages["projectbrief.md"]);
  expect(await rookery.import(bank, { dryRun: true })).toMatchObject({ imported: 1 });
});

test("an undo removes a persona unless it was edited, and does not stop it coming again", async () => {
  const { human, home } = newHome();
  const rookery = await human();
  const personas = ["Baker", "Miller"].map((name) => `---\nname: ${name}\n---\n\n## Context\nFlour\n`);
  const path = sampleFile("learned.json", JSON.stringify({ rookery: "learned", personas }));
  await rookery.import(path);
  writeFileSync(join(home, "personas/miller.md"), `${personas[1]}Stones\n`);
  expect(await rookery.imports.undo()).toMatchObject({
    undone: 1,
    kept: 1,
    warnings: [expect.stringContaining("miller.md")],
  });
  await expect(rookery.personas.show("Baker")).rejects.toMatchObject({ code: "not_found" });
  expect((await rookery.import(path)).counts).toEqual({ persona: 1 });
});

test("the report names every skipped entry, and replaces no file", async () => {
  const { human, folder } = newHome();
  const rookery = await human();
  const path = sampleFile("rows.jsonl", `{"text":"Fine"}\n${"{broken\n".repeat(30)}`);
  const report = join(folder, "report.jsonl");
  const result = await rookery.import(path, { report });
  expect(result).toMatchObject({ imported: 1, skipped: 30, skips: [{ count: 30 }] });
  const rows = readFileSync(report, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([rows.length, rows.at(-1)]).toEqual([
    30,
    { place: "rows.jsonl, line 31", reason: "The line is not JSON." },
  ]);
  await expect(rookery.import(path, { report: path })).rejects.toMatchObject({ code: "already_exists" });
});

test("what is of no known format is refused with the cause, and stores nothing", async () => {
  const { human, home } = newHome();
  const rookery = await human();
  await rookery.remember({ text: "Rye is dense" });
  for (const [path, cause, options] of [
    [sampleFile("photo.png", Buffer.from("89504e470d0a1a0a0000000d", "hex")), /no format.*synapse/],
    [sampleFile("e.json", '{"version":"9.0.0","exported_at":"x","sessions":[]}'), /version "9.0.0"/],
    [join(home, "nowhere"), /There is no file or folder/],
    [sample({}), /holds no files/],
    [join(home, "rookery.db"), /own store/],
    [(await rookery.backup()).path, /rookery restore/],
    [table([{ text: "Oats" }]), /not in the format beads/, { from: "beads" }],
    [table([{ text: "Oats" }]), /Did you mean "beads"/, { from: "beeds" }],
    [sampleFile("rows.jsonl", '{"text":""}\n{\n'), /could be read.*line 1/],
  ] as const)
    await expect(rookery.import(path, options)).rejects.toThrow(cause);
  expect((await rookery.imports.list()).items).toEqual([]);
});

test("--discover lists the usual places, and imports nothing", () => {
  const { json, cli, env, folder } = newHome();
  const user = sample({
    ".hermes/memories/MEMORY.md": "Rye is dense\n§\nOats are cheap",
    "Documents/Notes/.obsidian/app.json": "{}",
    "Documents/Notes/Rye.md": "Rye",
    "Documents/Taxes/2024.md": "Not a vault",
  });
  const cwd = sample({ ".beads/issues.jsonl": jsonLines([issue("a")]) }, repository(join(folder, "shop")));
  const options = { cwd, env: { ...env, HOME: user } };
  expect(json(["import", "--discover"], options).items.map(({ format, path }) => [format, path])).toEqual([
    ["beads", join(cwd, ".beads")],
    ["hermes", join(user, ".hermes")],
    ["obsidian", join(user, "Documents/Notes")],
  ]);
  expect(json(["list", "--all-projects"]).items).toEqual([]);
  cli(["import", ".beads"], options);
  expect(cli(["import", "--discover"], options).stdout).toMatch(/^beads .*1 file, 1 KiB, imported 2/);
  expect(json(["import"])).toMatchObject({ exit: 2 });
});

test("old records are not reported as unused, nor an old todo's end as news", async () => {
  const { human, agent } = newHome();
  const [user, ada] = [await human(), await agent("ada")];
  const { watermark } = await ada.changes();
  await user.import(table([{ text: "Rye is dense", date: "2020-01-01" }]));
  const event = (version, type, actor, fields) => ({
    schemaVersion: 1,
    id: `01J0000000000000000000000${version}`,
    type,
    aggregateId: "01J00000000000000000000001",
    aggregateVersion: version,
    createdAt: "2024-03-01T10:00:00.000Z",
    actor: { kind: "agent", id: actor },
    ...fields,
  });
  const made = {
    assigneeAgentId: "bob",
    requiresAcceptance: false,
    title: "Bake",
    priority: 3,
    visibility: "workspace",
  };
  await user.import(
    table([
      event(1, "todo.created", "ada", made),
      event(2, "todo.completed", "bob", { todoId: "01J00000000000000000000001" }),
    ]),
  );
  expect((await ada.list({ status: ["done"] })).items).toMatchObject([{ title: "Bake" }]);
  expect((await ada.changes({ news: true, after: watermark })).items).toEqual([]);
  expect((await user.scan({ only: ["unused"] })).findings).toEqual([]);
});

test("imported records move to a server, and those of an undone import stay out of its lists", async () => {
  const [place, team] = [newHome(), await newServer()];
  const rookery = await place.human();
  await rookery.import(beads([issue("a", { created_by: "Kim Lee <kim@example.com>" }), waits("b", ["a"])]));
  await rookery.import(beads([issue("c")]));
  await rookery.imports.undo();
  await (await moverOf(team)).moveIn(place, EVERYTHING);
  const ann = await team.human("ann");
  expect((await ann.list()).items.map(({ title }) => title).toSorted()).toEqual(["Issue a", "Issue b"]);
  expect(await ann.get("b")).toMatchObject({ title: "Issue b", visibility: "personal" });
});

test("a short section stays forgotten under a new heading, and a private note stays private", async () => {
  const rookery = await newHome().human();
  const vault = sample({
    "Garden.md": "# Garden\n## Beds\nThe gate code is 4711",
    "Diary.md": "---\nPrivate: true\n---\nI am tired of rye",
  });
  await rookery.import(vault, { visibility: "public" });
  expect((await rookery.recall({ query: "rye" })).hits).toMatchObject([{ visibility: "private" }]);
  await rookery.forget((await rookery.recall({ query: "gate" })).hits[0].id);
  sample({ "Garden.md": "# Yard\n## Plots\nThe gate code is 4711" }, vault);
  const again = await rookery.import(vault, { visibility: "workspace" });
  expect(again).toMatchObject({ imported: 0, warnings: [expect.stringContaining("undo its import")] });
  expect(await texts(rookery, "gate")).toEqual([]);
});

test("a home's own CSV changes nothing there, and its notes keep a deadline with an offset", async () => {
  const { human, cli, folder } = newHome();
  const rookery = await human();
  for (const text of ["Port 1", "Port 2"]) await rookery.remember({ text, key: "port" });
  const { due } = await rookery.todos.add({ title: "Call Tokyo", due: "2031-01-15T09:30:00+09:00" });
  const before = await exported(rookery);
  await rookery.import(sampleFile("own.csv", cli(["export", "--format", "csv"]).stdout));
  expect(await exported(rookery)).toEqual(before);
  cli(["export", "--format", "markdown", "notes"]);
  const other = await newHome().human();
  expect(await other.import(join(folder, "notes"))).toMatchObject({ imported: 3, reasons: [] });
  expect((await other.list({ type: ["todo"] })).items).toMatchObject([{ due }]);
});

test("a folder above a tool's own gets a hint, and a stray file stops no table", async () => {
  const rookery = await newHome().human();
  const inner = { "work/.beads/issues.jsonl": jsonLines([issue("a")]), "a.png": "", "b.png": "" };
  const hint = "work is in the format beads";
  await expect(rookery.import(sample(inner))).rejects.toThrow(hint);
  expect(
    await rookery.import(sample({ ...inner, "README.md": "Some notes", "facts.csv": "text\nRye" })),
  ).toMatchObject({
    format: "markdown",
    warnings: [expect.stringContaining(hint), expect.stringContaining("facts.csv is in the format rows")],
  });
  const tables = sample({ "facts.csv": "text\nRye is dense", "notes.txt": "Hello" });
  expect(await rookery.import(tables)).toMatchObject({ imported: 1, skips: [{ places: ["notes.txt"] }] });
  await expect(
    rookery.import(zipped({ "xl/workbook.xml": "", "_rels/.rels": "" }, "a.xlsx")),
  ).rejects.toThrow("CSV UTF-8");
});
