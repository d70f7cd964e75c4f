import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exported, newHome, texts } from "../support/scratch.js";

test("a retry returns the first result after the record has moved on, and after a rebuild", async () => {
  const { agent, folder } = newHome();
  const ann = await agent("ann", { cwd: folder });
  writeFileSync(join(folder, "a.txt"), "a");
  await ann.remember({ text: "Staging listens on 1" });
  const request = { text: "Staging listens on 2", files: ["a.txt"], due: "tomorrow", idempotencyKey: "k" };
  const first = await ann.remember(request);
  expect(first.similar).toHaveLength(1);

  await ann.revise(first.id, { text: "changed", expectVersion: 1 });
  await ann.forget(first.id);
  rmSync(join(folder, "a.txt"));
  await ann.rebuild();
  const before = await exported(ann);
  expect(await ann.remember(request)).toEqual(first);
  expect(await exported(ann)).toEqual(before);
});

test("every write can be retried", async () => {
  const rookery = await newHome().human();
  const { id } = await rookery.remember({ text: "subject" });
  const writes = [
    (options) => rookery.revise(id, { text: "revised", expectVersion: 1, ...options }),
    (options) => rookery.forget(id, options),
    (options) => rookery.unforget(id, options),
    (options) => rookery.rememberMany([{ text: "a" }, { text: "a" }], options),
    (options) => rookery.agents.create("ann", options),
    (options) => rookery.profile.set("name", "A", options),
    (options) => rookery.profile.unset("name", options),
    (options) => rookery.purge(id, options),
  ];
  const runAll = async () => {
    const results = [];
    for (const [n, write] of writes.entries()) results.push(await write({ idempotencyKey: `key ${n}` }));
    return { results, log: await exported(rookery) };
  };
  expect(await runAll()).toEqual(await runAll());
});

test("a write that changed nothing is not repeated once it would change something", async () => {
  const rookery = await newHome().human();
  const { id } = await rookery.remember({ text: "said twice" });
  const first = await rookery.remember({ text: "said twice", idempotencyKey: "k" });
  await rookery.forget(id);
  expect(await rookery.remember({ text: "said twice", idempotencyKey: "k" })).toEqual(first);
  expect(await texts(rookery, "twice")).toEqual([]);
  expect(await rookery.doctor()).toMatchObject({ ok: true });
});

test("the same key with other content is a conflict, but only for the same actor", async () => {
  const { agent, human } = newHome();
  const ann = await agent("ann");
  const { id } = await ann.remember({ text: "one", idempotencyKey: "k" });
  await expect(ann.remember({ text: "two", idempotencyKey: "k" })).rejects.toMatchObject({
    code: "idempotency_conflict",
  });
  await expect(ann.forget(id, { idempotencyKey: "k" })).rejects.toMatchObject({
    code: "idempotency_conflict",
  });
  await (await agent("bob")).remember({ text: "three", idempotencyKey: "k" });
  await (await human({ actor: { kind: "human", id: "ann" } })).remember({
    text: "four",
    idempotencyKey: "k",
  });
  expect((await texts(ann, "one two three four")).toSorted()).toEqual(["four", "one", "three"]);
});

test("retries that race store one record", async () => {
  const { agent } = newHome();
  const windows = await Promise.all([1, 2, 3].map(() => agent("ann")));
  const results = await Promise.all(
    windows.map((ann) => ann.remember({ text: "hi", kind: "turn", idempotencyKey: "k" })),
  );
  expect(new Set(results.map(({ id }) => id)).size).toBe(1);
});

test("a bulk write that stopped halfway is finished by its retry", async () => {
  const { human } = newHome();
  const entries = Array.from({ length: 12 }, (_, n) => ({ text: `entry${n} ${"x".repeat(250_000)}` }));
  const failing = await human({
    onProgress(task) {
      if (task === "Storing") throw new Error("interrupted");
    },
  });
  await expect(failing.rememberMany(entries, { idempotencyKey: "k" })).rejects.toThrow("interrupted");
  const rookery = await human();
  expect((await exported(rookery)).length).toBe(8);
  const stored = await rookery.rememberMany(entries, { idempotencyKey: "k" });
  expect((await exported(rookery)).map(({ record }) => record)).toEqual(stored.map(({ id }) => id));
  expect(stored).toHaveLength(12);
});
