import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exported, jsonLines, newHome, repository, texts } from "../support/scratch.js";

/** A home with every type of event, and all that it answers. */
async function livedIn() {
  const place = newHome();
  const cwd = repository(join(place.folder, "app"));
  const [ann, human] = [await place.agent("ann", { cwd }), await place.human({ cwd })];
  await ann.profile.set("name", "Sam");
  await ann.profile.set("role", "tester");
  await ann.profile.unset("role");
  const ids = [];
  for (const [text, at] of [
    ["db is mysql", "2024-01-01"],
    ["db is postgres", "2026-01-01"],
    ["db is sqlite", "2025-01-01"],
  ]) {
    ids.push((await ann.remember({ text, at, key: "db", tags: "infra", thread: "t" })).id);
  }
  for (const text of ["db backups run nightly", "db is tuned", "db has a secret", "db was dropped"])
    ids.push((await ann.remember({ text })).id);
  ids.push(
    (await ann.remember({ text: "db backups run hourly", supersedes: ids[3], idempotencyKey: "k" })).id,
  );
  await ann.revise(ids[4], { text: "db is tuned\u2028a\0lot", pin: true, private: true, expectVersion: 1 });
  await human.purge(ids[5]);
  await ann.forget(ids[6]);
  await ann.unforget(ids[6]);
  await ann.forget(ids[6], { reason: "it was not" });

  const answers = async (rookery) =>
    JSON.stringify([
      await rookery.recall({ query: "db" }),
      await rookery.recall({ query: "db", asOf: "2025-06-01" }),
      await rookery.brief({ query: "backups" }),
      await rookery.list({ status: ["current", "superseded", "forgotten", "purged"] }),
      await rookery.changes(),
      await rookery.agents.list(),
      await Promise.all(ids.flatMap((id) => [rookery.get(id), rookery.history(id)])),
    ]);
  return { ...place, cwd, owner: human, answers };
}

describe("rebuild", () => {
  test("gives the same answers and leaves the log alone", async () => {
    const { owner, answers } = await livedIn();
    const [before, log] = [await answers(owner), await exported(owner)];
    expect(await owner.rebuild()).toMatchObject({ events: log.length });
    expect(await answers(owner)).toBe(before);
    expect(await exported(owner)).toEqual(log);
  });

  test.each([
    "DROP TABLE postings",
    "DROP TABLE records",
    "DELETE FROM postings WHERE term = 'db'",
    "UPDATE records SET state = replace(state, 'mysql', 'oracle')",
    "DELETE FROM document_pages",
  ])("mends what doctor finds after %s", async (damage) => {
    const { owner, answers, sql, json } = await livedIn();
    const before = await answers(owner);
    sql(damage);
    const report = json(["doctor"]);
    expect(report).toMatchObject({ exit: 6, ok: false });
    expect(report.checks.find(({ name }) => name === "indexes").detail).toContain("rookery rebuild");
    expect(json(["rebuild", "--as", "ann"]).exit).toBe(0);
    expect(json(["doctor"])).toMatchObject({ exit: 0, ok: true });
    expect(await answers(owner)).toBe(before);
  });

  test("happens by itself when the indexes are from older rules", async () => {
    const { owner, answers, sql } = await livedIn();
    const before = await answers(owner);
    sql("UPDATE index_state SET rules_version = 0; DELETE FROM postings");
    expect(await answers(owner)).toBe(before);
  });
});

describe("doctor", () => {
  test("notices a missing event and an open home", () => {
    const { json, sql, home } = newHome();
    for (const text of ["one", "two"]) json(["remember", text]);
    sql("DELETE FROM events WHERE sequence = 1");
    chmodSync(home, 0o755);
    const failed = json(["doctor"]).checks.filter(({ ok }) => !ok);
    expect(failed.map(({ name }) => name)).toEqual(["integrity", "permissions", "log", "indexes"]);
  });
});

describe("unknown data", () => {
  const copy = (type, format, payload) =>
    `INSERT INTO events SELECT NULL, '01ARZ3NDEKTSV4RRFFQ69G5FAV', '${type}', ${format}, workspace, record, 2, actor_kind,
       actor_id, time, origin, counter + 1, clock, NULL, NULL, NULL, NULL, '${payload}' FROM events;`;

  test.each([
    ["an unknown type", copy("hologram.made", 1, "{}"), "newer_format", "hologram.made"],
    [
      "an unknown type that its writer indexed",
      `${copy("hologram.made", 1, "{}")} UPDATE index_state SET indexed = 2`,
      "newer_format",
      "hologram.made",
    ],
    ["a newer format", copy("memory.forgotten", 99, "{}"), "newer_format", '"format":99'],
    [
      "a payload that is not JSON",
      copy("memory.forgotten", 1, "{oops"),
      "damaged",
      '"damaged":{"payload":"{oops"}',
    ],
    ["an unknown field", copy("memory.forgotten", 1, '{"until":1}'), "damaged", '"until":1'],
  ])("%s stops writes, but not reads or export", async (_, statement, code, shown) => {
    const { json, cli, sql, agent } = newHome();
    json(["remember", "known fact"]);
    sql(statement);
    for (const args of [["remember", "more"], ["agent", "create", "ann"], ["rebuild"]]) {
      expect(json(args)).toMatchObject({ exit: 1, error: { code } });
    }
    expect(json(["recall", "fact"]).hits).toHaveLength(1);
    expect(json(["doctor"]).exit).toBe(6);
    const { stdout, status } = cli(["export"]);
    expect([status, stdout.trim().split("\n").length]).toEqual([0, 2]);
    expect(stdout).toContain(shown);
    await expect(agent("newcomer")).resolves.toBeDefined();
  });

  test("a newer schema stops everything but export and backup, and is not changed", async () => {
    const { json, sql, human, home } = newHome();
    json(["remember", "known fact"]);
    sql("PRAGMA user_version = 99; ALTER TABLE events ADD COLUMN mood TEXT DEFAULT 'calm'");
    const before = readFileSync(join(home, "rookery.db"));
    expect(json(["remember", "more"]).error).toMatchObject({
      code: "newer_format",
      message: expect.stringContaining("Upgrade"),
    });
    expect(json(["recall", "fact"]).exit).toBe(1);
    expect(json(["backup", "copy.db"]).exit).toBe(0);
    expect(readFileSync(join(home, "rookery.db")).equals(before)).toBe(true);
    expect(await exported(await human())).toMatchObject([{ mood: "calm" }]);
  });
});

describe("restore", () => {
  const forms = {
    "a backup": ({ cli }, file) => cli(["backup", file]),
    "JSON Lines": ({ cli }, file) => writeFileSync(file, cli(["export"]).stdout),
    "a JSON array": ({ cli }, file) => writeFileSync(file, cli(["export", "--format", "json"]).stdout),
    "JSON Lines saved on Windows": ({ cli }, file) =>
      writeFileSync(file, `\ufeff\r\n${cli(["export"]).stdout.replaceAll("\n", "\r\n\r\n")}`),
    "reformatted JSON": ({ cli }, file) =>
      writeFileSync(
        file,
        `\ufeff${JSON.stringify(JSON.parse(cli(["export", "--format=json"]).stdout), null, 2)}`,
      ),
  };

  test.each(Object.keys(forms))(
    "%s gives a new home the same answers, under an origin of its own",
    async (form) => {
      const source = await livedIn();
      const file = join(source.folder, "copy");
      forms[form](source, file);
      const rookery = await newHome().human({ cwd: source.cwd });
      const log = await exported(source.owner);
      expect(await rookery.restore(file)).toMatchObject({ restored: log.length, present: 0 });
      expect(await source.answers(rookery)).toBe(await source.answers(source.owner));
      expect(await rookery.restore(file)).toMatchObject({ restored: 0, present: log.length });

      await rookery.remember({ text: "new here" });
      const last = (await exported(rookery)).at(-1);
      expect(last.origin).not.toBe(log[0].origin);
      expect(await rookery.doctor()).toMatchObject({ ok: true });
    },
  );

  test("keeps what was written after the backup", async () => {
    const rookery = await newHome().human();
    await rookery.remember({ text: "note before" });
    const { path } = await rookery.backup();
    await rookery.remember({ text: "note after" });
    await rookery.restore(path);
    expect(await texts(rookery, "note")).toHaveLength(2);
  });

  test("a damaged line changes nothing unless it is skipped, and is named", async () => {
    const source = await newHome().human();
    await source.rememberMany([{ text: "note one" }, { text: "note two" }]);
    const [first, second] = await exported(source);
    const { json, folder } = newHome();
    writeFileSync(join(folder, "e.jsonl"), `${jsonLines([first])}{"cut\n${jsonLines([second])}`);
    expect(json(["restore", "e.jsonl"])).toMatchObject({
      exit: 2,
      error: { message: expect.stringContaining("line 2") },
    });
    expect(json(["list"]).items).toEqual([]);
    expect(json(["restore", "e.jsonl", "--skip-damaged"])).toMatchObject({ restored: 2, damaged: 1 });

    writeFileSync(join(folder, "e.jsonl"), jsonLines([{ ...first, time: "01/02/2026" }]));
    expect(json(["restore", "e.jsonl"]).error.message).toMatch(/line 1 .*"time" must be a time like/);

    writeFileSync(join(folder, "e.jsonl"), jsonLines([{ ...first, type: "hologram.made" }]));
    expect(json(["restore", "e.jsonl", "--skip-damaged"]).error.code).toBe("newer_format");
  });

  test("refuses what is not a backup, and a backup overwrites nothing", () => {
    const { json, folder, home } = newHome();
    writeFileSync(join(folder, "utf16"), Buffer.from('\ufeff{"id":1}', "utf16le"));
    expect(json(["restore", "missing.db"]).exit).toBe(3);
    expect(json(["restore", "utf16"]).error.message).toContain("UTF-8");
    expect(json(["backup", "utf16"]).exit).toBe(4);
    expect(json(["restore", join(home, "rookery.db")]).exit).toBe(2);
  });
});
