import { renameSync, rmSync } from "node:fs";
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

test("MEMFS is committed when dirty and mirrored, with its deletions and without its .git", async () => {
  const { memfs, upstream, remote, sync, has } = await lettaKeep({
    "system/persona.md": "one",
    "old/a.md": "a",
    b: "b",
  });
  await sync();
  expect(remote.files()).toEqual([".memory/b", ".memory/old/a.md", ".memory/system/persona.md"]);
  for (const name of ["old", "b"]) rmSync(join(memfs, name), { recursive: true });
  put(memfs, { "system/persona.md": "two", old: "a file", "b/c.md": "c" });
  await sync();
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
  const { memfs, upstream, remote, sync, root } = await lettaKeep(
    { "MEMORY.md": "x".repeat(8001) },
    { pushMemfs: true },
  );
  expect((await failureOf(sync())).details.files).toMatchObject([{ file: ".memory/MEMORY.md", over: 1 }]);
  expect([git(memfs, "ls-files"), git(root, "ls-files")]).toEqual(["", ""]);
  put(memfs, { "MEMORY.md": "trimmed" });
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
