import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { put } from "../support/project.js";
import { git } from "../support/scratch.js";
import { failureOf, newKeep, twoMachines } from "./world.js";

const CAPS = {
  "IDENTITY.md": 2000,
  "SOUL.md": 4000,
  "USER.md": 4000,
  "AGENTS.md": 8000,
  "MEMORY.md": 8000,
  "GROWTH.md": 8000,
};
const filled = (over) =>
  Object.fromEntries(Object.entries(CAPS).map(([file, limit]) => [file, "x".repeat(limit + over)]));
const checkOf = async ({ owner }) =>
  (await owner.doctor()).checks.find(({ name }) => name.startsWith("keep"));

test("files over their limits stop the sync with exit 6, and nothing is staged, committed or edited", async () => {
  const keep = await newKeep({ ...filled(7), "other.md": "fine" });
  const { status, stderr } = keep.cli(["sync", "--as", "scout"]);
  expect(status).toBe(6);
  expect(stderr).toContain("SYNC FILE OVER LIMIT");
  expect(stderr).toContain(keep.path(".rookery/keep.json"));
  for (const [file, limit] of Object.entries(CAPS)) {
    expect(stderr).toContain(`${file} has ${limit + 7} characters, 7 over its limit of ${limit}`);
    expect(keep.read(file)).toBe(filled(7)[file]);
  }
  expect(git(keep.root, "ls-files") + git(keep.root, "rev-list", "--all")).toBe("");

  keep.write(filled(0));
  expect((await keep.sync()).pushed).toBe(true);
});

test("it counts code points, the same however the file was saved or spelled", async () => {
  const keep = await newKeep();
  const text = "\ufeff😀é\r\n";
  for (const [file, content] of Object.entries({
    "IDENTITY.md": text.slice(1).replace("\r", ""),
    "identity.MD": text,
  })) {
    keep.write({ [file]: content });
    expect((await keep.status()).capped).toEqual([{ file, characters: 3, limit: 2000 }]);
    keep.remove(file);
  }
  keep.write({ "growth.md": "😀".repeat(8001) });
  expect((await failureOf(keep.sync())).details.files).toEqual([
    { file: "growth.md", characters: 8001, limit: 8000, over: 1 },
  ]);
});

test("a clean keep passes, but whatever there is to save has the untouched files audited", async () => {
  const keep = await newKeep();
  await keep.sync();
  keep.write({ "MEMORY.md": "x".repeat(9000) });
  git(keep.root, "add", ".");
  git(keep.root, "commit", "-m", "By hand");
  expect((await failureOf(keep.sync())).code).toBe("over_limit");
  git(keep.root, "push", "origin", "main");
  expect(await keep.sync()).toMatchObject({ committed: false, pushed: false });

  keep.write({ "other.md": "new" });
  expect((await failureOf(keep.sync())).code).toBe("over_limit");
  keep.remove("other.md");
  await keep.scout.remember({ text: "only a record" });
  expect((await failureOf(keep.sync())).code).toBe("over_limit");
  keep.write({ "MEMORY.md": "trimmed" });
  await keep.sync();
  expect(keep.remote.history()).toContain("only a record");
});

test("a merge that takes a file past its cap is not pushed, and loses nothing", async () => {
  const [a, b] = await twoMachines({ "MEMORY.md": "start\n" });
  const [fromA, fromB] = ["a", "b"].map((letter) => `${letter.repeat(5000)}\n`);
  a.write({ "MEMORY.md": `start\n${fromA}` });
  b.write({ "MEMORY.md": `start\n${fromB}` });
  await a.sync();
  expect(await failureOf(b.sync())).toMatchObject({
    code: "over_limit",
    message: expect.stringMatching(/merged/),
  });
  expect([a.remote.read("MEMORY.md"), b.read("MEMORY.md")]).toEqual([
    `start\n${fromA}`,
    `start\n${fromA}${fromB}`,
  ]);
  b.write({ "MEMORY.md": "trimmed" });
  await b.sync();
  expect(a.remote.read("MEMORY.md")).toBe("trimmed");
});

test("the archive takes a copy, overwrites none, and has no cap", async () => {
  const long = "x".repeat(9000);
  const keep = await newKeep({ "MEMORY.md": long });
  const copies = [
    await keep.scout.keeps.archive("MEMORY.md"),
    await keep.owner.keeps.archive(keep.path("MEMORY.md")),
  ];
  expect(keep.read("MEMORY.md")).toBe(long);
  expect(copies.map(({ copy }) => readFileSync(copy, "utf8"))).toEqual([long, long]);
  expect((await failureOf(keep.scout.keeps.archive(keep.path("SOUL.md")))).code).toBe("not_found");
  keep.write({ "MEMORY.md": "trimmed", "archive/MEMORY.md": long });
  keep.configure({ capped: { "archive/MEMORY.md": 10 } });
  expect((await keep.sync()).warnings).toEqual([]);
  expect(keep.remote.files().filter((file) => file.startsWith("archive/MEMORY"))).toHaveLength(3);
});

test("it warns from 90% on", async () => {
  const keep = await newKeep({ "SOUL.md": "x".repeat(3600), "USER.md": "x".repeat(3599) });
  expect(await keep.sync()).toMatchObject({
    pushed: true,
    warnings: ["SOUL.md has 3600 characters, 90% of its limit of 4000."],
  });
  expect(await checkOf(keep)).toMatchObject({ ok: true, warning: true });
});

test("the gate, the brief and doctor read the same caps", async () => {
  const keep = await newKeep({ "SOUL.md": "x".repeat(5000), "notes/Voice.md": "Speak plainly." });
  keep.configure({ identity: { "notes/voice.md": 10, "SOUL.md": 9000 } });
  const told = "notes/Voice.md has 14 characters, 4 over its limit of 10.";
  const { message } = await failureOf(keep.sync());
  expect(message).toContain(told);
  expect(message).not.toContain("SOUL.md");
  expect((await keep.scout.brief()).text).toContain(told);
  expect(await checkOf(keep)).toMatchObject({ ok: false, detail: expect.stringContaining(told) });
});

test("a damaged keep.json stops the sync, and is named with its fault", async () => {
  const keep = await newKeep({ "SOUL.md": "soul" });
  const good = JSON.parse(keep.read(".rookery/keep.json"));
  for (const [changes, fault] of [
    [undefined, "not JSON"],
    [{ identity: { "SOUL.md": "4,000" } }, "identity.SOUL.md"],
    [{ capped: { "../x.md": 5 } }, "capped.../x.md"],
    [{ caps: {} }, '"caps" is not a known setting'],
    [{ format: 2, caps: {} }, "newer Rookery"],
  ] as const) {
    keep.write({ ".rookery/keep.json": changes ? JSON.stringify({ ...good, ...changes }) : "{" });
    const [{ message }, { text }] = [await failureOf(keep.sync()), await keep.scout.brief()];
    for (const told of [message, text, (await checkOf(keep)).detail]) {
      expect(told).toContain(keep.path(".rookery/keep.json"));
      expect(told).toContain(fault);
    }
  }
  expect(keep.remote.commits()).toBe(0);
});

test("a deleted keep.json comes back with the caps that it had", async () => {
  const keep = await newKeep({ "SOUL.md": "x".repeat(5000) });
  keep.configure({ identity: { "SOUL.md": 9000 } });
  await keep.sync();
  keep.remove(".rookery/keep.json");
  expect(await keep.sync()).toMatchObject({ committed: false });
  expect((await keep.status()).capped).toMatchObject([{ limit: 9000 }]);
});

test("a damaged list of keeps is named, and stops nothing but keeps", async () => {
  const keep = await newKeep();
  put(keep.home, { "keeps/keeps.json": '{"keeps": [' });
  const told = /keeps\.json cannot be used.*keep init/s;
  expect((await failureOf(keep.sync())).message).toMatch(told);
  await keep.scout.remember({ text: "still works", pin: true });
  expect((await keep.scout.brief()).text).toContain("still works");
  expect(await checkOf(keep)).toMatchObject({ ok: false, detail: expect.stringMatching(told) });
});
