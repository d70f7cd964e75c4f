import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sample, sampleFile } from "../import/support.js";
import { BUILT_INS, homeWith, idsOf, page } from "../personas/world.js";
import { exported, jsonLines, newHome, scratch } from "../support/scratch.js";
import { newServer } from "../support/server.js";

const OWN = {
  "personas/owl.md": `\ufeff${page("Owl")}`.replaceAll("\n", "\r\n"),
  "personas/conductor.md": page("Conductor", { description: "Edited" }),
  "personas/scripts/hoot.sh": "#!/bin/sh\necho hoot\n",
  "personas/references/empty.txt": "",
  "personas/references/große karte.bin": Buffer.alloc(1_100_000, "00ff80", "hex"),
  "agents/ada/NOTES.md": "Ada likes short briefs\n",
  "agents/ada/ideas.txt": "More tests\n",
  "keeps/agent-ada/SOUL.md": "Be kind\n",
};
const SCRIPT = "personas/scripts/hoot.sh";
const fileEvents = (events) => events.filter(({ type }) => type === "file.copied");
const contents = (home) =>
  Object.keys(OWN).map((path) => existsSync(join(home, path)) && readFileSync(join(home, path), "base64"));
const personas = async (rookery) => idsOf((await rookery.personas.list()).items).toSorted();

async function furnished() {
  const place = await homeWith({});
  const [ada] = [await place.agent("ada"), await place.agent("bea")];
  await ada.remember({ text: "Tea at four", visibility: "public" });
  await place.owner.personas.remove("memory-keeper");
  sample(
    { ...OWN, "keeps/agent-ada/.git/config": "token", "keeps/shared-1/README.md": "The team's" },
    place.home,
  );
  chmodSync(join(place.home, SCRIPT), 0o755);
  return {
    ...place,
    ada,
    file: async () => sampleFile("home.jsonl", jsonLines(await exported(place.owner))),
  };
}

test.each(["a backup", "an export", "an import"])(
  "%s gives a new home every file that the user made",
  async (way) => {
    const [from, to] = [await furnished(), newHome()];
    const rookery = await to.human();
    const path =
      way === "a backup" ? (await from.owner.backup(join(scratch(), "copy.db"))).path : await from.file();
    const result = await (way === "an import" ? rookery.import(path) : rookery.restore(path));
    expect(result.warnings).toBeUndefined();
    expect(contents(to.home)).toEqual(contents(from.home));
    expect([SCRIPT, "personas/owl.md"].map((name) => statSync(join(to.home, name)).mode & 0o777)).toEqual([
      0o700, 0o600,
    ]);
    expect(await personas(rookery)).toEqual(["conductor", "domain-researcher", "owl"]);
    expect(readdirSync(join(to.home, "keeps"), { recursive: true })).toEqual([
      "agent-ada",
      "agent-ada/SOUL.md",
    ]);
    expect(await exported(rookery)).toEqual(await exported(from.owner));
    expect(await rookery.restore(path)).toMatchObject({ restored: 0, files: 0 });
  },
);

test("what Rookery made is not carried, and gives way; what the user made stays, and is named", async () => {
  const [from, to] = [await furnished(), await homeWith({ "owl.md": page("Owl", { description: "Mine" }) })];
  await to.agent("ada");
  expect(fileEvents(await exported(to.owner)).map(({ payload }) => payload.path)).toEqual([
    "personas/owl.md",
  ]);
  expect((await to.owner.restore(await from.file())).warnings).toEqual([
    expect.stringContaining("personas/owl.md"),
  ]);
  expect(contents(to.home).slice(1)).toEqual(contents(from.home).slice(1));
  expect(readFileSync(join(to.shelf, "owl.md"), "utf8")).toContain("Mine");
});

test("an import's files are previewed, undone, brought again, and stay deleted once deleted", async () => {
  const [from, to] = [await furnished(), await homeWith({})];
  await to.agent("ada");
  const [path, before] = [await from.file(), contents(to.home)];
  const { counts } = await to.owner.import(path, { dryRun: true });
  expect(contents(to.home)).toEqual(before);
  expect((await to.owner.import(path)).counts).toEqual(counts);
  await to.owner.imports.undo();
  expect([contents(to.home), await personas(to.owner)]).toEqual([before, BUILT_INS]);
  await to.owner.import(path);
  expect(contents(to.home)).toEqual(contents(from.home));
  rmSync(join(to.home, SCRIPT));
  expect(await to.owner.import(path)).toMatchObject({ imported: 0 });
});

test("an agent's export and a public one hold no file, and neither does the log", async () => {
  const from = await furnished();
  const told = [
    JSON.stringify(await exported(await from.agent("bea"))),
    from.cli(["export", "--public"]).stdout,
  ];
  for (const text of told)
    expect([/Tea at four/.test(text), /short briefs|hoot/.test(text)]).toEqual([true, false]);
  const to = newHome();
  await (await to.human()).restore(await from.file());
  expect(to.json(["doctor"]).ok).toBe(true);
  expect(
    readFileSync(join(to.home, "rookery.db"), "latin1") +
      readFileSync(join(to.home, "rookery.db-wal"), "latin1"),
  ).not.toContain("short briefs");
});

test("a link is followed only to a persona, and nothing is written through one or outside the user's places", async () => {
  const outside = sample({ id_key: "secret key", "wren.md": page("Wren") });
  const from = await furnished();
  for (const name of ["id_key", "wren.md"]) symlinkSync(join(outside, name), join(from.shelf, name));
  const { stdout, stderr } = from.cli(["export"]);
  expect([stdout.includes("Wren"), stdout.includes("secret key"), stderr]).toEqual([
    true,
    false,
    expect.stringContaining("id_key is left out"),
  ]);

  const to = newHome();
  const rookery = await to.human();
  mkdirSync(join(to.home, "personas"), { recursive: true });
  symlinkSync(outside, join(to.home, "personas", "scripts"));
  expect((await rookery.restore(await from.file())).warnings).toEqual([expect.stringContaining(SCRIPT)]);
  expect(readdirSync(outside)).toEqual(["id_key", "wren.md"]);

  const [event] = fileEvents(await exported(from.owner));
  for (const path of [
    "../out",
    join(outside, "out"),
    "personas/../../out",
    "backend.json",
    "keeps/home/.git/hooks/pre-commit",
    "agents/ada/.generated.json",
  ]) {
    const file = sampleFile("odd.jsonl", jsonLines([{ ...event, payload: { ...event.payload, path } }]));
    await expect(rookery.restore(file)).rejects.toThrow("is no place for a file");
    await expect(rookery.import(file)).rejects.toThrow("is no place for a file");
  }
});

test("a file that lacks a part is refused, not restored in part", async () => {
  const events = fileEvents(await exported((await furnished()).owner));
  const { home, human } = newHome();
  const cut = sampleFile("cut.jsonl", jsonLines(events.filter(({ payload }) => payload.part === 1)));
  const rookery = await human();
  await expect(rookery.restore(cut)).rejects.toThrow("große karte.bin");
  expect(await rookery.restore(cut, { skipDamaged: true })).toMatchObject({ damaged: 1 });
  expect(readdirSync(join(home, "personas", "references"))).toEqual(["empty.txt"]);
});

test("a home that uses a server exports its personas too", async () => {
  const [team, home] = [await newServer(), scratch()];
  mkdirSync(join(home, "personas"));
  writeFileSync(join(home, "personas", "owl.md"), page("Owl"));
  await team.newToken("ann", { agent: "claude" });
  expect(fileEvents(await exported(await team.human("ann", { home })))).toHaveLength(1);
  expect(fileEvents(await exported(await team.agent("ann", "claude", { home })))).toEqual([]);
});
