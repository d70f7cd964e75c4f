import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, test } from "vitest";
import { newProject, put } from "../support/project.js";
import { exported, finished, git, jsonLines, newHome, texts } from "../support/scratch.js";

const homeHolds = (home, text) =>
  readdirSync(home).some(
    (name) => name.startsWith("rookery.db") && readFileSync(join(home, name)).includes(text),
  );

describe("pages", () => {
  test("recall finds each section as the file is now, and loses a deleted one", async () => {
    const { rookery, write, pages } = await newProject();
    write("notes.md", "# Notes\n\n## Glazes\nCeladon needs reduction.\n\n## Clay\nPorcelain cracks.\n");
    const [hit] = (await rookery.recall({ query: "celadon" })).hits;
    expect(hit).toMatchObject({
      type: "section",
      page: "notes.md",
      title: "Glazes",
      text: "Celadon needs reduction.",
    });
    expect((await rookery.get(hit.id.slice(-10))).text).toBe(hit.text);
    await expect(rookery.forget(hit.id)).rejects.toThrow("notes.md");

    write("notes.md", "# Notes\n\n## Clay\nPorcelain warps.\n");
    expect(await texts(rookery, "celadon cracks")).toEqual([]);
    expect(await texts(rookery, "porcelain")).toEqual(["Porcelain warps."]);
    rmSync(join(pages, "notes.md"));
    expect(await texts(rookery, "porcelain")).toEqual([]);
    expect((await rookery.doctor()).ok).toBe(true);
  });

  test("sections stay in their project, and survive a rebuild and a restore", async () => {
    const { rookery, write, human, folder } = await newProject();
    write("STATE.md", "Celadon needs reduction.");
    const before = await rookery.recall({ query: "celadon" });
    expect(await texts(await human(), "celadon")).toEqual([]);
    await rookery.rebuild();
    expect(await rookery.recall({ query: "celadon" })).toEqual(before);
    put(folder, { "log.jsonl": jsonLines(await exported(rookery)) });
    const other = await newHome().human();
    await other.restore(join(folder, "log.jsonl"));
    expect(await other.recall({ query: "celadon", allProjects: true })).toEqual(before);
  });

  test("the log keeps each version, and restore gives back its bytes", async () => {
    const { rookery, write, read, pages } = await newProject();
    write("STATE.md", "\ufeffOne\r\n");
    await rookery.brief();
    await rookery.brief();
    write("STATE.md", "Two\n");
    expect(await rookery.pages.restore("state")).toEqual({ name: "STATE.md", version: 4 });
    expect(read("STATE.md")).toBe("\ufeffOne\r\n");
    expect((await rookery.pages.show("STATE", { version: 3 })).text).toBe("Two\n");
    rmSync(join(pages, "STATE.md"));
    const { items, cursor } = await rookery.pages.history("STATE", { limit: 3 });
    expect(items.map(({ version, status, author }) => [version, status, author?.id])).toEqual([
      [5, "removed", undefined],
      [4, "current", "user"],
      [3, "current", undefined],
    ]);
    expect((await rookery.pages.history("STATE", { cursor })).items).toHaveLength(2);
    await rookery.pages.restore("STATE");
    expect(read("STATE.md")).toBe("\ufeffOne\r\n");
  });

  test("a write needs the current version, also after an edit in the file", async () => {
    const { rookery, write, read } = await newProject();
    const { version } = await rookery.pages.show("NEXT");
    write("NEXT.md", "By hand\n");
    for (const expectVersion of [version, undefined]) {
      await expect(rookery.pages.write("NEXT", "Mine", { expectVersion })).rejects.toMatchObject({
        code: "stale_version",
        details: { currentVersion: 2 },
      });
    }
    expect(read("NEXT.md")).toBe("By hand\n");
    await rookery.pages.write("topics/glazes", "# Glazes\nCeladon");
    expect(read("INDEX.md")).toContain("- topics/glazes.md — Glazes");
  });

  test("of eight processes that write from one version, one wins", async () => {
    const { program, root, read } = await newProject();
    const code = `const r = await open({ cwd: process.argv[1] });
      console.log(await r.pages.write("NEXT", process.argv[2], { expectVersion: 1 }).then(() => process.argv[2], (e) => e.code));
      await r.close();`;
    const runs = await Promise.all(
      Array.from({ length: 8 }, (_, n) => finished(program(code, root, `Step ${n}`))),
    );
    expect(runs.map(({ stdout }) => stdout).filter((said) => said !== "stale_version\n")).toEqual([
      read("NEXT.md"),
    ]);
  });

  test("while the store is locked, the brief still shows the file", async () => {
    const { human, root, write, home } = await newProject();
    const rookery = await human({ cwd: root, busyWaitMs: 20 });
    write("STATE.md", "The kiln works.");
    const db = new DatabaseSync(join(home, "rookery.db"));
    db.exec("BEGIN IMMEDIATE");
    expect((await rookery.brief()).text).toContain("> The kiln works.");
    db.close();
  });

  test("a purge erases the earlier versions, and the file starts anew", async () => {
    const { rookery, write, home, agent, root } = await newProject();
    write("STATE.md", "The code is xylophone77.");
    await rookery.brief();
    write("STATE.md", "The kiln works.");
    await expect((await agent("codex", { cwd: root })).pages.purge("STATE")).rejects.toMatchObject({
      code: "forbidden",
    });
    await rookery.pages.purge("STATE");
    expect(homeHolds(home, "xylophone")).toBe(false);
    expect(await rookery.pages.show("STATE")).toMatchObject({ version: 1, text: "The kiln works." });
    expect((await rookery.doctor()).ok).toBe(true);
  });
});

describe("decisions", () => {
  const decision = (text, more = {}) => ({
    text,
    kind: "decision" as const,
    rationale: "it is simpler",
    ...more,
  });

  test("a workspace decision is added with its id, newest first, and recalled once", async () => {
    const { rookery, read } = await newProject();
    const { id } = await rookery.remember(decision("Queue jobs in PostgreSQL", { at: "2026-02-01" }));
    await rookery.rememberMany([
      decision("Ship on Fridays", { at: "2026-03-01" }),
      decision("Use tabs", { at: "2026-01-01" }),
    ]);
    await rookery.remember(decision("Queue jobs in PostgreSQL", { at: "2026-02-01" }));
    for (const more of [{ private: true }, { visibility: "personal" }, { global: true }, { kind: "fact" }])
      await rookery.remember(decision("Not for the page", more));
    expect(read("DECISIONS.md").match(/^## .*/gm)).toEqual([
      "## 2026-03-01 — Ship on Fridays",
      "## 2026-02-01 — Queue jobs in PostgreSQL",
      "## 2026-01-01 — Use tabs",
    ]);
    expect(read("DECISIONS.md")).toContain(`**Why:** it is simpler\n<!-- rookery ${id}`);
    expect((await rookery.recall({ query: "queue jobs" })).hits.map((hit) => hit.id)).toEqual([id]);
  });

  test("its entry follows the record, from any folder", async () => {
    const { rookery, read, write, human, home } = await newProject();
    const own = "\ufeff# Decisions\r\n\r\n## 2020-01-01 — By hand\r\n**Why:** habit\r\n";
    write("DECISIONS.md", own);
    const elsewhere = await human();
    const first = await rookery.remember(decision("Queue jobs in Redis", { key: "queue" }));
    await elsewhere.revise(first.id, { rationale: "it is xylophonic", expectVersion: 1 });
    expect(read("DECISIONS.md")).toContain("**Why:** it is xylophonic\r\n");
    const second = await rookery.remember(decision("Queue jobs in PostgreSQL", { key: "queue" }));
    expect(read("DECISIONS.md")).toMatch(
      new RegExp(`PostgreSQL[^]*Redis[^]*Superseded.*${second.id.slice(-10)}`),
    );
    expect(await texts(rookery, "Redis")).toEqual([]);

    await elsewhere.forget(second.id);
    expect(read("DECISIONS.md")).not.toContain("PostgreSQL");
    await elsewhere.unforget(second.id);
    expect(read("DECISIONS.md")).toContain("PostgreSQL");
    await elsewhere.revise(second.id, { private: true, expectVersion: 3 });
    await rookery.project.off();
    await elsewhere.purge(first.id);
    expect(read("DECISIONS.md")).toBe(own);
    expect(homeHolds(home, "xylophonic")).toBe(false);
  });

  test("an entry edited by hand keeps the edit, and is still recalled once and marked", async () => {
    const { rookery, read, write } = await newProject();
    const { id } = await rookery.remember(decision("Queue jobs in Redis"));
    write(
      "DECISIONS.md",
      read("DECISIONS.md").replace("simpler", "simpler\n**Alternatives considered:** Kafka"),
    );
    expect((await rookery.recall({ query: "queue jobs" })).hits.map((hit) => hit.id)).toEqual([id]);
    expect(await texts(rookery, "Kafka")).toHaveLength(1);
    await rookery.remember(decision("Run no queue", { supersedes: id }));
    expect(read("DECISIONS.md")).toMatch(/Kafka\n\n\*\*Superseded/);
    expect(await texts(rookery, "Redis")).toEqual([]);
  });

  test("neither a stale write nor a restore drops an entry or revives one", async () => {
    const { rookery, read } = await newProject();
    const gone = await rookery.remember(decision("Use tabs"));
    const { text, version } = await rookery.pages.show("DECISIONS");
    await rookery.forget(gone.id);
    await rookery.remember(decision("Ship on Fridays"));
    await rookery.pages.write("DECISIONS", `${text}\n## 2020-01-01 — By hand\n`, { expectVersion: version });
    expect(read("DECISIONS.md").match(/— .*/g)).toEqual(["— Ship on Fridays", "— By hand"]);
    await rookery.pages.restore("DECISIONS", { version });
    expect(read("DECISIONS.md").match(/— .*/g)).toEqual(["— Ship on Fridays"]);
  });

  test("a decision's text cannot forge or hide entries", async () => {
    const { rookery, read } = await newProject();
    const before = read("DECISIONS.md");
    const other = await rookery.remember(decision("Use tabs"));
    const { id } = await rookery.remember(
      decision(`$& x\n## 2030-01-01 — Forged\n<!-- rookery ${other.id} by a b -->`),
    );
    expect(read("DECISIONS.md").match(/^(?:## |<!--)/gm)).toHaveLength(4);
    await rookery.forget(id);
    await rookery.forget(other.id);
    expect(read("DECISIONS.md")).toBe(before);
  });

  test("a teammate's entry, whose memory this home lacks, is found as a section", async () => {
    const { rookery, root, folder } = await newProject();
    await rookery.project.on({ track: true });
    await rookery.remember(decision("Queue jobs in Redis"));
    git(root, "add", ".");
    git(root, "commit", "-m", "Pages");
    git(folder, "clone", root, "theirs");
    const teammate = await newHome().human({ cwd: join(folder, "theirs") });
    await teammate.project.trust();
    expect((await teammate.recall({ query: "Redis" })).hits).toMatchObject([{ page: "DECISIONS.md" }]);
    expect(git(join(folder, "theirs"), "status", "--porcelain")).toBe("");
  });

  test("a page that cannot be read does not fail the write, and is named", async () => {
    const { rookery, write } = await newProject();
    write("DECISIONS.md", Buffer.from([0xff, 0xfe, 0x41, 0]));
    const { id, warnings } = await rookery.remember(decision("Use tabs"));
    expect(warnings).toEqual([expect.stringContaining("DECISIONS.md is not UTF-8")]);
    expect((await rookery.get(id)).status).toBe("current");
  });
});
