import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "../support/scratch.js";
import { sample, sampleFile, withSource, zipBytes, zipped } from "./support.js";

function ownTemporaryFolder() {
  const folder = scratch();
  vi.stubEnv("TMPDIR", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return folder;
}

test("while a database or an inner zip is read, its copy has no name that a kill could leave", async () => {
  const [path, zip] = [join(scratch(), "live.db"), zipped({ "in.zip": zipBytes({ "a.md": "one" }) })];
  const live = new DatabaseSync(path);
  onTestFinished(() => live.close());
  live.exec(
    "PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('only in the WAL')",
  );
  const folder = ownTemporaryFolder();
  await withSource(path, async ({ only }) => {
    const database = await only.database();
    expect([readdirSync(folder), [...database.rows("notes", "text")]]).toEqual([
      [],
      [{ text: "only in the WAL" }],
    ]);
  });
  await withSource(zip, ({ files }) => expect([readdirSync(folder), files.length]).toEqual([[], 1]));
});

test("what an import left that was killed while it copied goes with the next, and a running one's stays", async () => {
  const path = sampleFile("a.md", "one");
  const folder = ownTemporaryFolder();
  sample({ [`rookery-import-${spawnSync("true").pid}-AAAAAA/1`]: "private" }, folder);
  const running = `rookery-import-${process.pid}-BBBBBB`;
  mkdirSync(join(folder, running));
  await withSource(path, () => {});
  expect(readdirSync(folder)).toEqual([running]);
});
