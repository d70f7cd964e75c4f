import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { machine, newRemote, newShop } from "../support/machines.js";
import { put } from "../support/project.js";
import { git } from "../support/scratch.js";
import { failureOf } from "./world.js";

const KEY = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_");

async function sharing() {
  const remote = newRemote();
  const ann = await machine(remote, { project: newShop(), shared: true });
  await ann.sync({ yes: true });
  const expectStopped = async () => {
    const error = await failureOf(ann.sync({ yes: true }));
    expect(error.code).toBe("secret_found");
    expect(JSON.stringify([error.message, error.details])).not.toContain(KEY.slice(4));
  };
  return { remote, ann, expectStopped };
}

test("a secret in a file's or a folder's name stops the sync, also from an unpushed commit, and is not shown", async () => {
  const { remote, ann, expectStopped } = await sharing();
  for (const path of [`${KEY}.txt`, `notes/backup_${KEY}/empty`, `old-${KEY}.tar.gz`]) {
    put(ann.keep, { [path]: "" });
    await expectStopped();
    rmSync(join(ann.keep, path));
  }
  // Its content is on the remote already, so the commit brings only a name.
  put(ann.keep, { "notes-npm-publishing-2024-plan.md": "Harmless\n" });
  await ann.sync();
  for (const names of [
    ["notes-npm-publishing-2024-plan.md", `${KEY}.md`],
    [`${KEY}.md`, "plan.md"],
  ]) {
    git(ann.keep, "mv", ...names);
    git(ann.keep, "commit", "-m", "Rename");
  }
  await expectStopped();
  await ann.sync({ squash: true });
  expect(remote.everything()).not.toContain(KEY);
});

test("so does one in a page's name, until the page is renamed", async () => {
  const { remote, ann, expectStopped } = await sharing();
  await ann.rookery.project.on();
  await ann.sync();
  const index = ann.read("INDEX.md");
  ann.write(`key_${KEY}.md`, "# Deploying\n");
  await expectStopped();
  renameSync(join(ann.pages, `key_${KEY}.md`), join(ann.pages, "deploying.md"));
  ann.write("INDEX.md", index);
  // The index has listed it.
  await expectStopped();
  await ann.rookery.pages.purge("INDEX");
  await ann.sync();
  expect(remote.everything()).toContain("# Deploying");
  expect(remote.everything()).not.toContain(KEY);
});

test("and one in the path of a memory's file stops a sync and a public export", async () => {
  const { ann, expectStopped } = await sharing();
  put(ann.root, { [`deploy_${KEY}.sh`]: "" });
  await ann.remember("How to deploy", { visibility: "public", files: [`deploy_${KEY}.sh`] });
  await expectStopped();
  const error = await failureOf(ann.rookery.exportPublic()[Symbol.asyncIterator]().next());
  expect(error.code).toBe("secret_found");
  expect(error.message).not.toContain(KEY);
});
