import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exported, newHome, repository, texts } from "../support/scratch.js";

const BAKER = "---\nname: Baker\ntriggers: bread\n---\n\n## Context\nOvens\n";
const learned = (fields) => JSON.stringify({ rookery: "learned", version: 1, ...fields }, null, 2);
const SAMPLE = learned({ memories: ["Rye is dense", { text: "Spelt is sweet" }], personas: [BAKER] });

async function importer() {
  const made = newHome();
  const rookery = await made.human();
  const file = join(made.folder, "rookery-learned.json");
  function take(content, options = {}, by = rookery) {
    writeFileSync(file, content);
    return by.import(file, options);
  }
  return { ...made, rookery, take };
}

test("a dry run only counts, and a second import adds nothing, whoever runs it", async () => {
  const { rookery, take, cli, human, folder } = await importer();
  const before = await exported(rookery);
  expect(await take(SAMPLE, { dryRun: true })).toMatchObject({ imported: 3, dryRun: true });
  expect(await exported(rookery)).toEqual(before);
  await expect(rookery.personas.show("Baker")).rejects.toMatchObject({ code: "not_found" });

  await take(SAMPLE, {}, await human({ cwd: repository(join(folder, "shop")) }));
  expect(await texts(rookery, "rye")).toEqual(["Rye is dense"]);
  expect((await rookery.summon("bread")).agent.id).toBe("baker");
  const after = await exported(rookery);
  expect(cli(["import", "rookery-learned.json", "--as", "baker"]).stdout).toMatch(
    /^Imported 0 from learned\.\nSkipped 3:\n- 3 × It is here already/,
  );
  expect(await exported(rookery)).toEqual(after);
});

test("what was forgotten, purged or removed stays gone, and a persona is never replaced", async () => {
  const { rookery, take } = await importer();
  await rookery.forget((await rookery.remember({ text: "Oats are cheap" })).id);
  await take(SAMPLE);
  expect((await take(learned({ personas: [BAKER.replace("Ovens", "Fires")] }))).reasons).toEqual([
    expect.stringContaining("another persona baker"),
  ]);
  expect((await rookery.personas.show("Baker")).text).toContain("Ovens");

  const idOf = async (query) => (await rookery.recall({ query })).hits[0].id;
  await rookery.forget(await idOf("rye"));
  await rookery.purge(await idOf("spelt"));
  const { movedTo } = await rookery.personas.remove("Baker");
  renameSync(movedTo, join(movedTo, "../old bread.md"));
  expect(await take(SAMPLE)).toMatchObject({ imported: 0, skipped: 3 });
  expect(await take(learned({ memories: ["Oats are cheap"] }))).toMatchObject({ imported: 0 });
  expect(await texts(rookery, "rye spelt oats")).toEqual([]);
});

test("what the skill repeats from its snapshot is not stored again", async () => {
  const { take, agent, human, folder, rookery } = await importer();
  const cwd = repository(join(folder, "shop"));
  await rookery.personas.create({ name: "Ada" });
  await (await agent("ada", { cwd })).remember({ text: "Rye is dense" });
  expect(await take(SAMPLE, {}, await human({ cwd }))).toMatchObject({ imported: 2, skipped: 1 });
});

test("one text under two keys or two personas is two memories, and a key's new value retires the old", async () => {
  const { rookery, take } = await importer();
  const pattern = (persona) => ({ text: "Ask first", kind: "pattern", persona });
  await rookery.remember({ text: "on", key: "cache", at: "2020-01-01" });
  const memories = [
    { text: "on", key: "tracing" },
    { text: "on", key: "metrics" },
    { text: "off", key: "cache" },
    ...["Memory Keeper", "memory-keeper", "conductor"].map(pattern),
  ];
  expect(await take(learned({ memories }))).toMatchObject({ imported: 5, skipped: 1 });
  expect(await texts(rookery, "cache")).toEqual(["off"]);
});

test("a persona that is not there gets a warning, and the pack itself is told from what it learned", async () => {
  const { rookery, take, folder } = await importer();
  const memories = ["Baker", "bakre"].map((persona) => ({ text: "Knead", kind: "pattern", persona }));
  const warnings = [expect.stringMatching(/"bakre".*Did you mean "baker"/)];
  expect(await take(learned({ memories, personas: [BAKER] }))).toMatchObject({
    imported: 3,
    warnings: expect.arrayContaining(warnings),
  });
  expect(await rookery.remember({ text: "Proof it", persona: "bakre" })).toMatchObject({ warnings });
  await expect(
    rookery.import((await rookery.packSkill({ path: join(folder, "a.skill") })).file),
  ).rejects.toThrow("rookery-learned.json");
});

test("entries that cannot be read are named, and the others go in", async () => {
  const { take } = await importer();
  const memories = [
    "Fine",
    null,
    { text: "a", kind: "rumour" },
    { text: "b", pin: true },
    { text: "c", files: ["notes.md"] },
    { text: "d", at: "04/03/2026" },
    { text: "e", visibility: "public" },
  ];
  const { imported, reasons } = await take(learned({ memories, personas: [7, "Baker"], patterns: ["f"] }));
  expect(imported).toBe(1);
  expect(reasons).toEqual(
    [
      /^"patterns": /,
      /^persona 1: /,
      /^persona 2, line 1: /,
      ...["text", "kind", "pin", "files", "at", "visibility"].map(
        (name, n) => new RegExp(`^memory ${n + 2}: "${name}"`),
      ),
    ].map((reason) => expect.stringMatching(reason)),
  );
});

test("it reads the file as people save a chat's answer", async () => {
  const { take } = await importer();
  const fenced = `\`\`\`json\n${SAMPLE}\n\`\`\`\n`;
  for (const [text, imported] of [
    [`\ufeff${SAMPLE}`.replaceAll("\n", "\r\n"), 3],
    [`\ufeff${fenced}`.replaceAll("\n", "\r\n"), 3],
    [`Here it is:\n\n\`\`\`\n{"other": 1}\n\`\`\`\n${fenced.replace(/^/gm, "  ")}Good luck!`, 3],
    [`${fenced}And one more:\n~~~\n${learned({ memories: ["Use ``` fences"], personas: null })}\n~~~`, 4],
  ])
    expect(await take(text, { dryRun: true })).toMatchObject({ imported, reasons: [] });
});

test("a file that cannot be read is refused with the cause, and nothing goes in", async () => {
  const { rookery, take } = await importer();
  for (const [content, cause] of [
    ["42", "no format"],
    [SAMPLE.slice(0, -9), "not JSON"],
    [SAMPLE.replace('"version": 1', '"version": 2'), "version 2"],
    [learned({ memories: "Rye" }), "must be lists"],
    [Buffer.from(SAMPLE, "utf16le"), "not UTF-8"],
    [SAMPLE.padEnd(64 * 1024 * 1024 + 1), "over 64 MiB"],
  ])
    await expect(take(content)).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining(cause as string),
    });
  expect(await texts(rookery, "rye")).toEqual([]);
});

test("it writes with the caller's name and rights", async () => {
  const { rookery, take, agent, human, json } = await importer();
  for (const name of ["Ada", "Bob"]) await rookery.personas.create({ name });
  await take(learned({ memories: [{ text: "Ask first", kind: "pattern" }] }), {}, await agent("ada"));
  expect((await rookery.summon("Bob")).patterns).toMatchObject([
    { text: "Ask first", author: { kind: "agent", id: "ada" } },
  ]);

  expect(json(["agent", "archive", "bob"]).exit).toBe(0);
  const before = await exported(rookery);
  await expect(take(SAMPLE, {}, await agent("bob"))).rejects.toThrow(/archived/);
  const system = await human({ actor: { kind: "system", id: "cron" } });
  await expect(take(SAMPLE, {}, system)).rejects.toMatchObject({ code: "forbidden" });
  expect(await exported(rookery)).toEqual(before);
  await expect(rookery.personas.show("Baker")).rejects.toMatchObject({ code: "not_found" });
});
