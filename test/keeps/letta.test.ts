import { cpSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../support/project.js";
import { git, repository, scratch } from "../support/scratch.js";
import { failureOf, newKeep, newRemote } from "./world.js";

async function lettaKeep(files, settings = {}) {
  const [memfs, upstream] = [repository(join(scratch(), "mem fs")), newRemote()];
  git(memfs, "remote", "add", "origin", upstream.address);
  put(memfs, files);
  return { memfs, upstream, ...(await newKeep({}, { memfs, ...settings })) };
}

test("machines with a MEMFS each neither delete nor flip each other's files, and say what they lack", async () => {
  const a = await lettaKeep({ "a.md": "a", "both.md": "from a" });
  await a.sync();
  const b = await lettaKeep({ "b.md": "b", "both.md": "from b" }, { remote: a.remote });
  const [{ file, copy }] = (await b.sync()).conflicts;
  expect([file, copy].map(a.remote.read)).toEqual(["from a", "from b"]);
  put(b.memfs, { "both.md": "edited" });
  b.remove(copy);
  await b.sync();
  const warnings = [/lacks: b\.md/, /another version.*both\.md/].map((told) => expect.stringMatching(told));
  expect(await a.sync()).toMatchObject({ committed: false, warnings });
  expect((await a.status()).problems).toEqual(warnings);

  rmSync(join(a.memfs, "a.md"));
  await a.sync();
  expect(await b.sync()).toMatchObject({ committed: false, warnings: [] });
  expect(a.remote.files().map(a.remote.read)).toEqual(["b", "edited"]);
});

test("a MEMFS that is made anew deletes nothing, and is restored from the mirror", async () => {
  const { memfs, remote, sync, path } = await lettaKeep({ "system/a.md": "a" });
  await sync();
  renameSync(memfs, `${memfs}.lost`);
  repository(memfs, "");
  expect(await sync()).toMatchObject({
    committed: false,
    warnings: [expect.stringContaining("system/a.md")],
  });
  cpSync(path(".memory"), memfs, { recursive: true });
  expect(await sync()).toMatchObject({ committed: false, warnings: [], conflicts: [] });
  expect([git(memfs, "ls-files"), remote.files()]).toEqual(["system/a.md\n", [".memory/system/a.md"]]);
});

test("MEMFS is committed when dirty and mirrored, with its deletions and without its .git", async () => {
  const { memfs, upstream, remote, sync, has, status, scout } = await lettaKeep({
    "system/persona.md": "one",
    "old/a.md": "a",
    b: "b",
  });
  await sync();
  expect(remote.files()).toEqual([".memory/b", ".memory/old/a.md", ".memory/system/persona.md"]);
  for (const name of ["old", "b"]) rmSync(join(memfs, name), { recursive: true });
  put(memfs, { "system/persona.md": "two", old: "a file", "b/c.md": "c" });
  const why = async () => (await scout.keeps.status({ path: join(memfs, "old") }))["reason"];
  expect(await status()).toMatchObject({
    saved: false,
    unsavedFiles: expect.arrayContaining([join(memfs, "old")]),
  });
  expect(await why()).toContain("changed since the last sync");
  await sync();
  expect(await why()).toBe("It is saved and pushed.");
  expect(remote.files()).toEqual([".memory/b/c.md", ".memory/old", ".memory/system/persona.md"]);
  expect([remote.read(".memory/system/persona.md"), has(".memory/.git")]).toEqual(["two", false]);
  expect((await sync()).committed).toBe(false);
  expect([git(memfs, "status", "--porcelain"), git(memfs, "rev-list", "--count", "HEAD")]).toEqual([
    "",
    "3\n",
  ]);
  expect(upstream.commits()).toBe(0);
});

test("the gate stops both commits, and afterwards both are pushed where that is enabled", async () => {
  const { memfs, upstream, remote, sync, root, scout } = await lettaKeep(
    { "MEMORY.md": "x".repeat(8001), "system/SOUL.md": "x".repeat(4001) },
    { pushMemfs: true },
  );
  const { files } = (await failureOf(sync())).details;
  expect(files).toMatchObject(
    ["system/SOUL.md", "MEMORY.md"].map((name) => ({ file: join(memfs, name), over: 1 })),
  );
  expect(readFileSync((await scout.keeps.archive(files[0].file)).copy)).toHaveLength(4001);
  expect([git(memfs, "ls-files"), git(root, "ls-files")]).toEqual(["", ""]);
  put(memfs, { "MEMORY.md": "trimmed", "system/SOUL.md": "trimmed" });
  await sync();
  expect([upstream.read("MEMORY.md"), remote.read(".memory/MEMORY.md")]).toEqual(["trimmed", "trimmed"]);

  put(memfs, { "MEMORY.md": "later" });
  upstream.unplug();
  expect((await failureOf(sync())).message).toContain("The keep itself is saved");
  upstream.plugIn();
  await sync();
  expect(upstream.read("MEMORY.md")).toBe("later");
});

test("a missing MEMFS is an error, and its mirror stays", async () => {
  const { memfs, remote, sync, read, scout } = await lettaKeep({ "a.md": "a" });
  await sync();
  renameSync(memfs, `${memfs}.away`);
  expect((await failureOf(sync())).message).toContain(`${memfs} is missing`);
  await scout.keeps.set({ memfs: "none" });
  await sync();
  expect([read(".memory/a.md"), remote.files()]).toEqual(["a", [".memory/a.md"]]);
});

test("a MEMFS that would be mirrored onto itself is refused", async () => {
  const { scout, root, path, folder } = await newKeep();
  for (const memfs of [root, repository(path(".memory")), repository(folder)])
    expect((await failureOf(scout.keeps.set({ memfs }))).code).toBe("invalid_input");
});

test("a repository that lies where the mirror goes is not emptied", async () => {
  const { sync, path, write, read } = await lettaKeep({ "a.md": "a" });
  repository(path(".memory"));
  write({ ".memory/mine.md": "mine" });
  expect((await failureOf(sync())).message).toContain("a repository of its own");
  expect(read(".memory/mine.md")).toBe("mine");
});
