import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { keptHome, newRemote } from "../keeps/world.js";
import { put } from "../support/project.js";
import { BUILT_INS, idsOf, page } from "./world.js";

async function machine(remote) {
  const { owner, home } = await keptHome(remote);
  const path = (file = "") => join(home, "personas", file);
  return {
    owner,
    path,
    write: (files) => put(path(), files),
    read: (file) => readFileSync(path(file), "utf8"),
    ids: async () => idsOf((await owner.personas.list()).items),
    sync: async () => (await owner.sync()).keeps[0],
  };
}

const carried = (remote) => remote.files().filter((path) => path.startsWith("personas/"));

test("personas travel with their scripts, patterns, edits and removals, and unedited built-in ones do not", async () => {
  const remote = newRemote();
  const [a, b] = [await machine(remote), await machine(remote)];
  expect(await b.ids()).toEqual(BUILT_INS);
  await a.owner.personas.create({ name: "Owl" });
  await a.owner.personas.newScript({ name: "owl", script: "hoot.sh", purpose: "Hoots" });
  await a.owner.learn({ title: "Listen", triggers: ["snow"], worked: "Ears", persona: "owl" });
  a.write({ "conductor.md": page("conductor") });
  expect([(await a.sync()).conflicts, (await b.sync()).conflicts]).toEqual([[], []]);
  expect(carried(remote)).toEqual(["personas/conductor.md", "personas/owl.md", "personas/scripts/hoot.sh"]);
  expect(b.read("conductor.md")).toBe(page("conductor"));
  expect(await b.owner.summon("owl")).toMatchObject({
    patterns: [{ title: "Listen" }],
    resources: [{ purpose: "Hoots" }],
  });
  expect(["scripts/hoot.sh", "owl.md"].map((file) => statSync(b.path(file)).mode & 0o100)).toEqual([
    0o100, 0,
  ]);

  b.write({ "conductor.md": page("conductor", { more: "Edited" }) });
  await b.owner.personas.remove("owl");
  await b.sync();
  await a.sync();
  expect([await a.ids(), a.read("conductor.md")]).toEqual([BUILT_INS, b.read("conductor.md")]);
});

test("a conflict keeps both texts, and an edit wins over a removal", async () => {
  const remote = newRemote();
  const [a, b] = [await machine(remote), await machine(remote)];
  a.write({ "owl.md": page("owl"), "fox.md": page("fox") });
  await a.sync();
  await b.sync();
  const versions = ["Ann's", "Bob's"].map((description) => page("owl", { description }));
  a.write({ "owl.md": versions[0], "fox.md": page("fox", { more: "Edited" }) });
  b.write({ "owl.md": versions[1] });
  await b.owner.personas.remove("fox");
  await a.sync();
  const { copy } = (await b.sync()).conflicts.find(({ file }) => file === "personas/owl.md");
  await a.sync();
  for (const one of [a, b]) {
    expect([one.read("owl.md"), one.read(`../${copy}`)].toSorted()).toEqual(versions);
    expect(one.read("fox.md")).toContain("Edited");
    expect((await one.owner.personas.show("owl")).file).toBe(one.path("owl.md"));
    expect((await one.owner.personas.check()).problems).toEqual([expect.stringContaining(copy)]);
  }
});

test("a lost folder deletes nothing and comes back, even if it was made anew before the sync", async () => {
  const remote = newRemote();
  const a = await machine(remote);
  const files = { "conductor.md": page("conductor"), "owl.md": page("owl") };
  a.write(files);
  await a.sync();
  for (const madeAnew of [false, true]) {
    rmSync(a.path(), { recursive: true });
    if (madeAnew) await a.owner.summon("conductor");
    expect((await a.sync()).conflicts).toEqual([]);
    for (const [file, text] of Object.entries(files))
      expect([a.read(file), remote.read(`personas/${file}`)]).toEqual([text, text]);
  }
  rmSync(a.path("owl.md"));
  await a.sync();
  expect([carried(remote), existsSync(a.path("owl.md"))]).toEqual([["personas/conductor.md"], false]);
});
