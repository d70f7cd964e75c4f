import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { conflictCopyOf, mergeTexts, originalOf } from "../../src/core/three-way.js";
import { twoMachines } from "./world.js";

test("changes to different lines merge, and an edit beats a deletion either way round", async () => {
  const [a, b] = await twoMachines({ "plan.md": "1\n2\n3\n", "log.md": "start\n", x: "x", y: "y", z: "z" });
  a.write({ "plan.md": "one\n2\n3\n", "log.md": "start\nfrom a\n", x: "edited" });
  b.write({ "plan.md": "1\n2\nthree\n", "log.md": "start\nfrom b\n", y: "edited" });
  for (const name of ["y", "z"]) a.remove(name);
  b.remove("x");
  for (const { sync } of [a, b, a]) expect((await sync()).conflicts).toEqual([]);
  for (const { read, has } of [a, b])
    expect([...["plan.md", "log.md", "x", "y"].map(read), has("z")]).toEqual([
      "one\n2\nthree\n",
      "start\nfrom a\nfrom b\n",
      "edited",
      "edited",
      false,
    ]);
});

test("changes to the same line are both kept and shown, with no marker, and block nothing", async () => {
  const [a, b] = await twoMachines({ "SOUL.md": "Be kind.\n" });
  a.write({ "SOUL.md": "Be bold.\n" });
  b.write({ "SOUL.md": "Be calm.\n" });
  await a.sync();
  const { status, stdout } = b.cli(["sync", "scout"]);
  const brought = await a.sync();
  const [{ file, copy }] = (await a.status()).conflicts;
  expect(brought).toMatchObject({ receivedFiles: 1, changedFiles: [copy], conflicts: [{ file, copy }] });
  expect(stdout).toContain(`2 files (${copy}, SOUL.md)`);
  expect([status, stdout]).toEqual([0, expect.stringContaining(`SOUL.md. The other version is in ${copy}`)]);
  for (const { read } of [a, b]) expect([read(file), read(copy)]).toEqual(["Be bold.\n", "Be calm.\n"]);
  expect((await b.scout.brief()).text).toContain("Be bold.");
  a.remove(copy);
  for (const { sync } of [a, b]) await sync();
  expect([b.has(copy), (await b.status()).conflicts]).toEqual([false, []]);
});

test("binary files, and files that programs read, are kept whole in both versions", async () => {
  const version = (n, last) => ({ "a.png": Buffer.from([0, 255, n]), "a.json": `[${n},\n0,\n${last}]\n` });
  const [a, b] = await twoMachines(version(0, 0));
  a.write(version(1, 0));
  b.write(version(2, 2));
  await a.sync();
  const { conflicts } = await b.sync();
  expect(conflicts.map(({ file }) => file)).toEqual(["a.json", "a.png"]);
  for (const { file, copy } of conflicts) {
    expect(readFileSync(b.path(file))).toEqual(Buffer.from(version(1, 0)[file]));
    expect(readFileSync(b.path(copy))).toEqual(Buffer.from(version(2, 2)[file]));
  }
});

test("a file and a folder of one name are both kept, and one that only replaced the other is no conflict", async () => {
  const [a, b] = await twoMachines({
    "was-folder/x": "x",
    "was-file": "x",
    "edited/x": "x",
    "edited/y": "y",
  });
  for (const name of ["was-folder", "was-file", "edited"]) a.remove(name);
  a.write({ one: "file a", "two/x": "in a", "was-folder": "now", "was-file/x": "now", edited: "file" });
  b.write({ "one/x": "in b", two: "file b", "edited/x": "new" });
  await a.sync();
  const { conflicts } = await b.sync();
  await a.sync();
  expect(conflicts.map(({ file, copy }) => [file, a.read(copy), a.read(`${file}/x`)])).toEqual([
    ["edited", "file", "new"],
    ["one", "file a", "in b"],
    ["two", "file b", "in a"],
  ]);
  expect(["was-folder", "was-file/x"].map(b.read)).toEqual(["now", "now"]);
});

const textOf = (lines) => lines.map((line) => `${line}\n`).join("");
const common = fc.array(fc.constantFrom("", "a", "b", "- x", "constructor", "__proto__"), { maxLength: 12 });
const edits = fc.array(fc.record({ at: fc.nat(12), remove: fc.nat(2), add: fc.nat(2) }), { maxLength: 3 });

function edited(lines, changes, side) {
  return changes.reduce(
    (all, { at, remove, add }, n) =>
      all.toSpliced(at, remove, ...Array.from({ length: add }, (_, line) => `${side} ${n} ${line}`)),
    lines,
  );
}

test("a change on one side only, or the same on both, is taken as it is", () => {
  fc.assert(
    fc.property(common.map(textOf), common.map(textOf), fc.boolean(), (base, text, prose) => {
      for (const [winner, loser] of [
        [text, base],
        [base, text],
        [text, text],
      ])
        expect(mergeTexts(base, winner, loser, prose)).toEqual({ text, conflict: false });
    }),
    { numRuns: 300 },
  );
});

test("a merge has the winner's new lines, and the loser's unless it tells of a conflict, each once and in order", () => {
  fc.assert(
    fc.property(common, edits, edits, fc.boolean(), (base, first, second, prose) => {
      const sides = { winner: edited(base, first, "winner"), loser: edited(base, second, "loser") };
      const { text, conflict } = mergeTexts(textOf(base), textOf(sides.winner), textOf(sides.loser), prose);
      for (const side of conflict ? ["winner"] : ["winner", "loser"]) {
        const own = (lines) => lines.filter((line) => line.startsWith(side));
        expect(own(text.split("\n"))).toEqual(own(sides[side]));
      }
      const windows = (lines) => `\ufeff${textOf(lines).replaceAll("\n", "\r\n")}`;
      expect(mergeTexts(textOf(base), textOf(sides.winner), windows(sides.loser), prose)).toEqual({
        text,
        conflict,
      });
    }),
    { numRuns: 500 },
  );
});

test("changes on either side of an untouched line never conflict, and no deleted line returns", () => {
  const part = (name) => Array.from({ length: 5 }, (_, n) => `${name} ${n}`);
  const joined = (top, bottom) => textOf([...top, "between", ...bottom]);
  fc.assert(
    fc.property(edits, edits, (first, second) => {
      const [top, bottom] = [edited(part("top"), first, "a"), edited(part("bottom"), second, "b")];
      const base = joined(part("top"), part("bottom"));
      expect(mergeTexts(base, joined(top, part("bottom")), joined(part("top"), bottom), false)).toEqual({
        text: joined(top, bottom),
        conflict: false,
      });
    }),
  );
});

test.each(["a.md", "a.tar.gz", ".env", "v1.2/Makefile", "d/.gitignore", "a."])(
  "the copy of %s leads back to it",
  (name) => expect(originalOf(conflictCopyOf(name, "0123456789ABCDEF"))).toBe(name),
);
