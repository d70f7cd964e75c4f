import { expect, test } from "vitest";
import { newHome } from "../support/scratch.js";

async function pages(next) {
  const all = [];
  let cursor;
  do {
    const page = await next(cursor);
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThanOrEqual(24 * 1024);
    all.push(page.items);
    cursor = page.cursor;
  } while (cursor);
  return all;
}

const notes = (count, text = "note") => Array.from({ length: count }, (_, n) => ({ text: `${n} ${text}` }));

test("list gives ten summaries, the latest first, and pages without gaps while others write", async () => {
  const rookery = await newHome().human();
  const stored = await rookery.rememberMany(notes(25, "long ".repeat(500)));
  const all = await pages(async (cursor) => {
    const page = await rookery.list({ cursor });
    await rookery.rememberMany(notes(1));
    return page;
  });
  expect(all.map((page) => page.length)).toEqual([10, 10, 5]);
  expect(all.flat().map(({ id }) => id)).toEqual(stored.map(({ id }) => id).toReversed());
  expect(all[0][0]).toMatchObject({
    truncated: true,
    author: { kind: "human" },
    text: expect.stringMatching(/^.{1,200}$/),
  });
});

test("changes gives twenty, in order, and goes on from a cursor or from list's watermark", async () => {
  const rookery = await newHome().human();
  const stored = await rookery.rememberMany(notes(25));
  const all = await pages((after) => rookery.changes({ after }));
  expect(all.map((page) => page.length)).toEqual([20, 5, 0]);
  expect(all.flat().map(({ id }) => id)).toEqual(stored.map(({ id }) => id));

  const { watermark } = await rookery.list();
  expect(await rookery.changes({ after: watermark })).toEqual({ items: [], more: false, watermark });
  await rookery.forget(stored[3].id);
  expect((await rookery.changes({ after: watermark })).items).toMatchObject([
    { id: stored[3].id, event: "memory.forgotten" },
  ]);
});

test("a page of wide characters stays within 24 KiB and loses nothing", async () => {
  const rookery = await newHome().human();
  await rookery.rememberMany(notes(100, "鳥".repeat(300)));
  const lists = await pages((cursor) => rookery.list({ cursor, limit: 50 }));
  const feeds = await pages((after) => rookery.changes({ after, limit: 100 }));
  expect(lists[0].length).toBeLessThan(50);
  for (const all of [lists, feeds]) expect(new Set(all.flat().map(({ id }) => id)).size).toBe(100);
});

test("list filters by kind, status, pin and due date", async () => {
  const rookery = await newHome().human();
  const [gone] = await rookery.rememberMany([
    { text: "gone" },
    { text: "soon", due: "2030-01-01", kind: "lesson" },
    { text: "later", due: "2031-01-01", pin: true },
  ]);
  await rookery.forget(gone.id);
  const listed = async (input) =>
    (await pages((cursor) => rookery.list({ ...input, cursor, limit: 1 }))).flat().map(({ text }) => text);
  expect(await listed({ type: "memory" })).toEqual(["later", "soon"]);
  expect(await listed({ due: true })).toEqual(["soon", "later"]);
  expect(await listed({ pin: true })).toEqual(["later"]);
  expect(await listed({ kind: "lesson" })).toEqual(["soon"]);
  expect(await listed({ status: "forgotten" })).toEqual(["gone"]);
});

test("limits past the most, and cursors from elsewhere, are refused", async () => {
  const rookery = await newHome().human();
  await rookery.rememberMany(notes(11));
  const { cursor, watermark } = await rookery.list();
  const other = await newHome().human();
  const calls = [
    () => rookery.list({ limit: 51 }),
    () => rookery.changes({ limit: 101 }),
    () => rookery.list({ cursor: "nonsense" }),
    () => rookery.changes({ after: cursor }),
    () => other.changes({ after: watermark }),
  ];
  for (const call of calls) await expect(call()).rejects.toMatchObject({ code: "invalid_input" });
});
