import { join } from "node:path";
import { expect, test } from "vitest";
import { exported, jsonLines, newHome, repository, texts } from "../support/scratch.js";
import { sampleFile } from "./support.js";

/** A home with every type of record, links and history. */
async function lived() {
  const made = newHome();
  const cwd = repository(join(made.folder, "shop"));
  const [user, ada] = [await made.human({ cwd }), await made.agent("ada", { cwd })];
  await made.agent("bob");
  const rye = await ada.remember({ text: "Rye is dense\u2028and dark", key: "rye", visibility: "public" });
  const oats = await ada.remember({ text: "Oats are cheap", private: true });
  await ada.link([rye.id, oats.id]);
  await ada.revise(oats.id, { text: "Oats are dear", expectVersion: (await ada.get(oats.id)).version });
  await ada.remember({ text: "Rye is light", key: "rye", visibility: "public" });
  await user.forget((await user.remember({ text: "Spelt is sour" })).id);
  await user.purge((await user.remember({ text: "A secret" })).id);
  await ada.todos.claim((await ada.todos.add({ title: "Bake", pool: true })).id);
  await ada.memos.send({ to: "bob", subject: "Hello", body: "Flour is in" });
  await ada.kudos.give({ to: "bob", title: "Good", reason: "Fast" });
  await ada.reserve({ paths: ["src/**"], reason: "Baking" });
  await user.convene("More ovens?", { personas: ["conductor", "domain-researcher"] });
  await user.profile.set("name", "Kim");
  await user.project.on();
  await user.import(sampleFile("rows.jsonl", jsonLines([{ text: "Barley is undone" }])));
  await user.imports.undo();
  return { ...made, user };
}

const everything = async (rookery) => (await rookery.list({ all: true, allProjects: true, limit: 50 })).items;

test("an export comes into an empty home whole, in either form, once, and can be undone", async () => {
  const { user, cli } = await lived();
  const events = await exported(user);
  const records = await everything(user);
  for (const path of [
    sampleFile("backup.txt", cli(["export"]).stdout),
    sampleFile("export.json", `\ufeff${JSON.stringify(events, null, 2).replaceAll("\n", "\r\n")}`),
  ]) {
    const other = await newHome().human();
    expect(await other.import(path, { dryRun: true })).toMatchObject({ imported: events.length });
    expect(await other.import(path)).toMatchObject({
      format: "rookery",
      imported: events.length,
      skipped: 0,
    });
    expect(await exported(other)).toEqual(events);
    expect(await everything(other)).toEqual(records);
    expect(await other.import(path)).toMatchObject({ imported: 0, present: events.length });

    await other.imports.undo();
    expect((await other.list({ allProjects: true })).items).toEqual([]);
    expect((await other.profile.show()).items).toEqual([]);
    expect((await other.recall({ query: "rye oats project", allProjects: true })).hits).toEqual([]);
    await other.import(path);
    const statuses = (items) => items.map(({ id, status }) => [id, status]);
    expect(statuses(await everything(other))).toEqual(statuses(records));
    expect((await other.profile.show()).items).toMatchObject([{ value: "Kim" }]);
  }
});

test("a damaged line is skipped by its place, and an export of a newer release changes nothing", async () => {
  const [from, to] = [await newHome().human(), await newHome().human()];
  for (const text of ["Rye is dense", "Oats are cheap"]) await from.remember({ text });
  const [rye, oats] = await exported(from);
  const newer = sampleFile("a.jsonl", jsonLines([rye, { ...oats, format: 99 }]));
  await expect(to.import(newer)).rejects.toThrow("format 99");
  expect(await exported(to)).toEqual([]);
  const damaged = sampleFile("b.jsonl", jsonLines([rye, { ...oats, time: "soon" }]));
  await expect(to.import(damaged, { visibility: "public" })).rejects.toThrow("keeps its own");
  expect(await to.import(damaged)).toMatchObject({
    imported: 1,
    reasons: [expect.stringContaining("line 2")],
  });
  expect(await texts(to, "rye oats")).toEqual(["Rye is dense"]);
  expect(await to.import(sampleFile("empty.jsonl", ""))).toMatchObject({ imported: 0, skipped: 0 });
});
