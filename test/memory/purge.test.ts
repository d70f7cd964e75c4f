import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exported, jsonLines, newHome, texts } from "../support/scratch.js";

/** By another process: closing a database file in this one would drop SQLite's locks on it. */
function filesHolding(folder, word) {
  return spawnSync("grep", ["-ril", word, folder], { encoding: "utf8" }).stdout.split("\n").filter(Boolean);
}

const filler = (count) =>
  Array.from({ length: count }, (_, n) => ({ text: `filler number ${n} `.repeat(10) }));

test("afterwards no file of the home holds any field of any version, while others have it open", async () => {
  const { human, agent, home, folder } = newHome();
  const [rookery, ann] = [await human(), await agent("ann")];
  await rookery.rememberMany(filler(300));
  const secret = {
    text: "token zquosecret1",
    title: "zquotitle",
    key: "zquokey",
    tags: "zquotag",
    people: "zquoperson",
    thread: "zquothread",
  };
  const { id } = await ann.remember({ ...secret, idempotencyKey: "first" });
  await ann.remember({ text: "token other2", idempotencyKey: "advised of it" });
  await rookery.backup();
  await rookery.backup(join(home, "by-hand.db"));
  const outside = await rookery.backup(join(folder, "outside.db"));
  await ann.revise(id, { text: `token zquosecret2 ${"long ".repeat(5000)} zquoend`, expectVersion: 1 });
  await ann.forget(id, { reason: "zquoreason" });
  await rookery.rememberMany(filler(300));
  expect(filesHolding(home, "zquo").length).toBeGreaterThanOrEqual(3);

  const { unreachable } = await rookery.purge(id);
  expect(filesHolding(home, "zquo")).toEqual([]);
  expect(unreachable.join("\n")).toContain(outside.path);
  expect(await ann.get(id)).toMatchObject({ status: "purged", text: "" });
  expect((await ann.history(id)).items).toHaveLength(4);
  await expect(ann.unforget(id)).rejects.toMatchObject({ code: "wrong_state" });
  expect((await ann.remember({ ...secret, idempotencyKey: "first" })).id).toBe(id);
  expect(await rookery.doctor()).toMatchObject({ ok: true });

  await rookery.restore(outside.path);
  expect(filesHolding(home, "zquo")).toEqual([]);
  expect(await texts(ann, "token")).toEqual(["token other2"]);
});

test("it names other memories that hold or held the text, and files in the home that are not its own", async () => {
  const { human, home } = newHome();
  const rookery = await human();
  const [{ id }, copy] = await rookery.rememberMany([
    { text: "pin 4821" },
    { text: "He said: pin 4821." },
    { text: "pin 1" },
  ]);
  await rookery.revise(copy.id, { text: "He said nothing", expectVersion: 1 });
  await rookery.forget(copy.id);
  writeFileSync(join(home, "dump.jsonl"), jsonLines(await exported(rookery)));
  expect((await rookery.purge(id)).unreachable).toEqual([
    expect.stringContaining(copy.id.slice(-10)),
    expect.stringContaining("dump.jsonl"),
    expect.stringContaining("transcripts"),
  ]);
});

test("a purge that arrives from another home takes effect", async () => {
  const [source, target] = [newHome(), newHome()];
  const [a, b] = [await source.human(), await target.human()];
  const { id } = await a.remember({ text: "zquosecret" });
  await b.restore((await a.backup()).path);
  await b.revise(id, { text: "zquorevised", expectVersion: 1 });
  await a.purge(id);
  writeFileSync(join(source.folder, "events"), jsonLines(await exported(a)));
  await b.restore(join(source.folder, "events"));
  expect(await b.get(id)).toMatchObject({ status: "purged" });
  expect(filesHolding(target.home, "zquo")).toEqual([]);
});

test("only a human purges, and on the command line only with --yes", async () => {
  const { agent, json } = newHome();
  const { id } = await (await agent("ann")).remember({ text: "mine" });
  expect(json(["purge", id, "--yes", "--as", "ann"]).exit).toBe(5);
  expect(json(["purge", id])).toMatchObject({
    exit: 2,
    error: { message: expect.stringContaining("--yes") },
  });
  expect(json(["get", id]).text).toBe("mine");
  expect(json(["purge", id, "--yes"])).toMatchObject({ exit: 0, status: "purged" });
});
