import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { DatabaseSync } from "@photostructure/sqlite";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { textOf } from "../../src/features/import/formats/files.js";
import { piecesWithin } from "../../src/features/import/formats/pieces.js";
import { openSource } from "../../src/features/import/source/open.js";
import { scratch } from "../support/scratch.js";
import { sample, sampleFile, withSource, zipBytes, zipped } from "./support.js";

const contents = (path) =>
  withSource(path, async ({ files }) =>
    Object.fromEntries(await Promise.all(files.map(async (file) => [file.name, await textOf(file)]))),
  );

test("a folder, a zip of it and a zip in a zip read alike", async () => {
  const files = { "a.md": "\ufeffone\r\n", "sub/b.json.gz": gzipSync("two"), ".git/config": "no" };
  const read = { "a.md": "one\n", "sub/b.json.gz": "two" };
  const under = Object.fromEntries(Object.entries(files).map(([name, text]) => [`top/${name}`, text]));
  expect(await contents(sample(files))).toEqual(read);
  expect(await contents(zipped({ ...under, "__MACOSX/top/._a.md": "x" }, "a.skill"))).toEqual(read);
  expect(await contents(zipped({ "part.zip": zipBytes(files) }))).toEqual(read);
  await withSource(join(sample(files), "a.md"), async (source) => {
    expect(source.files.map(({ name }) => name)).toEqual(["a.md"]);
    expect(await textOf(source.file("SUB/B.json.gz"))).toBe("two");
    expect(source.file("../a.md")).toBeUndefined();
  });
});

test("a link out of a folder is passed over and named", async () => {
  const folder = sample({ "a.md": "in" });
  symlinkSync(sampleFile("secret.md", "out"), join(folder, "b.md"));
  symlinkSync(folder, join(folder, "loop"));
  expect(await contents(folder)).toEqual({ "a.md": "in" });
  expect(await withSource(folder, ({ passedOver }) => passedOver)).toMatchObject([{ place: "b.md" }]);
});

test("an archive cannot name a place outside itself, unpack without bound, or hide damage", async () => {
  const escaping = zipped({ "../escaped.md": "x" });
  await expect(openSource(escaping)).rejects.toThrow(/invalid relative path/);
  expect(existsSync(join(dirname(escaping), "../escaped.md"))).toBe(false);
  const zeros = Buffer.alloc(65 * 2 ** 20);
  const declaring = (size) => {
    const zip = Buffer.from(zipBytes({ "a.md": "x".repeat(1000) }));
    zip.writeUInt32LE(size, zip.indexOf("PK\x01\x02") + 24);
    return sampleFile("a.zip", zip);
  };
  await expect(openSource(declaring(zeros.length))).rejects.toThrow(/unpacks to over 64 MiB/);
  await expect(contents(declaring(10))).rejects.toThrow(/too many bytes/);
  await expect(contents(sampleFile("a.json.gz", gzipSync(zeros)))).rejects.toThrow(/over 64 MiB/);
  const bytes = Buffer.from(zipBytes({ "a.md": "some text" }));
  await expect(openSource(sampleFile("a.zip", bytes.subarray(0, 40)))).rejects.toThrow(/as a zip/);
  bytes[bytes.indexOf("PK\x01\x02") + 16] ^= 1;
  await expect(contents(sampleFile("a.zip", bytes))).rejects.toThrow(/a.md cannot be read \(its checksum/);
});

test("a live database is read with its WAL, and no byte of it changes", async () => {
  const folder = scratch();
  const live = new DatabaseSync(join(folder, "live.db"));
  live.exec(`PRAGMA journal_mode = WAL; PRAGMA user_version = 3; CREATE TABLE "a""b" (id, text, data);
    INSERT INTO "a""b" VALUES (2, 'x' || char(0) || 'y', x'00'), (1, '["z"]', 9007199254740993)`);
  const state = () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "hex")]);
  const before = state();
  for (const path of [
    folder,
    zipped(Object.fromEntries(before.map(([name, hex]) => [name, Buffer.from(hex, "hex")]))),
  ])
    await withSource(path, async (source) => {
      const db = await source.file("live.db").database();
      expect([db.userVersion, db.columns('a"b'), db.columns("none")]).toEqual([
        3,
        ["id", "text", "data"],
        [],
      ]);
      expect([...db.rows('a"b', "id")]).toEqual([
        { id: 1, text: '["z"]', data: 2 ** 53 },
        { id: 2, text: "x\0y", data: null },
      ]);
    });
  expect(state()).toEqual(before);
  live.close();
});

test("pieces fit, and lose nothing but blanks", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: "grapheme", maxLength: 200 }),
      fc.integer({ min: 4, max: 60 }),
      (text, most) => {
        const pieces = piecesWithin(text, most);
        expect(pieces.filter((piece) => Buffer.byteLength(piece) > most || !piece.isWellFormed())).toEqual(
          [],
        );
        expect(pieces.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
      },
    ),
  );
  expect(piecesWithin("one two three\n\nfour five", 20)).toEqual(["one two three", "four five"]);
});
