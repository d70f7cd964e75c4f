import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { editsBetween, lengthAfter, withEdits } from "../../src/features/pages/rules/edits.js";
import { talk } from "../harnesses/hook/talk.js";
import { cloneOf, machine, newRemote, newShop, segmentsOf, syncAll } from "../support/machines.js";
import { newProject } from "../support/project.js";
import { exported, jsonLines, newHome, scratch, texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";

const line = (n) => `- Entry ${n}: ${"the night's import ran and nothing was amiss, ".repeat(4)}\n`;
const lines = (count, from = 0) => Array.from({ length: count }, (_, n) => line(from + n)).join("");
const eventsOf = async (rookery, name) =>
  (await exported(rookery)).filter(({ payload }) => payload?.name === name);

async function restored(events) {
  const place = newHome();
  const rookery = await place.human();
  async function add(more) {
    writeFileSync(join(place.folder, "part.jsonl"), jsonLines(more));
    await rookery.restore(join(place.folder, "part.jsonl"));
  }
  await add(events);
  return { ...place, add };
}

test("edits give back the new text, and cut no character in two", async () => {
  const piece = fc.oneof(
    fc.integer({ min: 0, max: 30 }).map((n) => lines(n % 7, n)),
    fc.constantFrom(
      "\n",
      "\r\n",
      " ",
      "😀",
      "😁",
      "-----BEGIN KEY-----\n",
      "-----END KEY-----\n",
      "x".repeat(900),
    ),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(piece, fc.option(piece, { freq: 2 })), { maxLength: 30 }),
      async (pairs) => {
        const [before, after] = [
          pairs.map(([old]) => old).join(""),
          pairs.map(([old, now]) => now ?? old).join(""),
        ];
        const edits = await editsBetween(before, after);
        expect(withEdits(before, edits)).toBe(after);
        expect(lengthAfter(before.length, edits)).toBe(after.length);
        for (const [, , text] of edits) expect(Buffer.from(text).toString()).toBe(text);
      },
    ),
  );
});

describe("a long page", () => {
  test("costs the log and the keep what was changed, and every version comes back", async () => {
    const [remote, project] = [newRemote(), newShop()];
    const [a, b] = [await machine(remote, { project }), await machine(remote, { project })];
    await a.rookery.project.on();
    const version = (n) => `# Journal, as of ${n}\n\n${lines(250 + n)}`;
    for (let n = 1; n <= 60; n++) {
      a.write("journal.md", version(n));
      await a.rookery.brief();
    }
    await syncAll(a, b);

    const size = version(60).length;
    expect(jsonLines(await exported(a.rookery)).length).toBeLessThan(5 * size);
    expect(Object.values(segmentsOf(a.keep)).join("").length).toBeLessThan(5 * size);
    expect(b.read("journal.md")).toBe(version(60));
    await b.rookery.rebuild();
    for (const n of [1, 2, 31, 60])
      expect((await b.rookery.pages.show("journal", { version: n })).text).toBe(version(n));
    expect((await a.rookery.pages.history("journal")).items[3]).toMatchObject({
      version: 57,
      bytes: version(57).length,
    });

    a.write("journal.md", version(60).replace("Entry 5:", "Entry five:"));
    b.write("journal.md", version(60).replace("Entry 200:", "Entry last:"));
    await syncAll(a, b, a);
    expect(a.read("journal.md")).toMatch(/Entry five:[^]*Entry last:/);
    await a.rookery.pages.restore("journal", { version: 7 });
    expect(a.read("journal.md")).toBe(version(7));
    expect((await a.rookery.doctor()).checks.filter(({ ok }) => !ok)).toEqual([]);
  });

  test("stays cheap where two clones have drifted apart", async () => {
    const { rookery, write, root, human } = await newProject();
    const clone = cloneOf(root, scratch());
    const other = await human({ cwd: clone });
    await other.project.on();
    for (let n = 0; n < 10; n++) {
      write("journal.md", lines(100 + n));
      await rookery.brief();
      writeFileSync(join(clone, ".rookery/memory/journal.md"), lines(100 + n, 5000));
      await other.brief();
    }
    expect(jsonLines(await eventsOf(rookery, "journal.md")).length).toBeLessThan(4 * lines(110).length);
    expect((await rookery.pages.show("journal", { version: 6 })).text).toBe(lines(102, 5000));
  });

  test("has no made-up text while an event is missing, and all versions once that arrives", async () => {
    const { rookery, write, root } = await newProject();
    for (const count of [50, 51, 52]) {
      write("journal.md", lines(count));
      await rookery.brief();
    }
    const [, second] = await eventsOf(rookery, "journal.md");
    const copy = await restored((await exported(rookery)).filter(({ id }) => id !== second.id).toReversed());
    const there = await copy.human({ cwd: cloneOf(root, copy.folder) });
    expect((await there.pages.show("journal")).text).toBe(lines(50));
    expect((await there.pages.history("journal")).items).toHaveLength(1);
    await copy.add([second]);
    expect((await there.pages.show("journal")).text).toBe(lines(52));
    expect((await there.pages.history("journal")).items).toHaveLength(3);
  });

  test.each([
    ["a value that is changed in place", "The password is unknown\n", "The password is marzipan1\n"],
    [
      "a key that is pasted into its block",
      `-----BEGIN PRIVATE KEY----\n${"a line of the key\n".repeat(80)}-----END PRIVATE KEY-----\n`,
      `-----BEGIN PRIVATE KEY-----\n${"a line of the key\n".repeat(80)}-----END PRIVATE KEY-----\n`,
    ],
  ])("does not get %s past a shared keep's or a server's gate", async (_, before, after) => {
    const one = await machine(newRemote(), { project: newShop(), shared: true });
    const member = await (await newServer()).human("ann", { cwd: one.root });
    await one.rookery.project.on();
    await member.project.on();
    const write = (middle) => one.write("journal.md", lines(40) + middle + lines(40, 40));
    write(before);
    await one.sync({ yes: true });
    await member.brief();
    write(after);
    await one.rookery.brief();
    await expect(member.pages.show("journal")).rejects.toMatchObject({ code: "secret_found" });
    write(before);
    await expect(one.sync({ yes: true })).rejects.toMatchObject({ code: "secret_found" });
    expect((await eventsOf(one.rookery, "journal.md"))[1].payload.text).toBeUndefined();
  });
});

test("a page that grows past the limit is not deleted in another checkout", async () => {
  const [remote, project] = [newRemote(), newShop()];
  const [a, b] = [await machine(remote, { project }), await machine(remote, { project })];
  await a.rookery.project.on();
  a.write("journal.md", lines(3));
  await syncAll(a, b);
  a.write("journal.md", lines(6000));
  await syncAll(a, b, a);
  expect([a.read("journal.md"), b.read("journal.md")]).toEqual([lines(6000), lines(3)]);
});

test("changing one field of a long memory does not store its text again", async () => {
  const rookery = await newHome().human();
  const text = lines(200);
  const { id } = await rookery.remember({ text });
  for (let n = 1; n <= 5; n++) await rookery.revise(id, { text, title: `Take ${n}`, expectVersion: n });
  expect(jsonLines(await exported(rookery)).length).toBeLessThan(1.5 * text.length);
});

test("with 190 new pages, the first hooks answer before all is indexed, and a recall finds the rest", async () => {
  const place = await newProject();
  for (let n = 0; n < 190; n++)
    place.write(`topics/t${n}.md`, `# Topic\n\n${lines(60, n)}\n## Owner\n\nThe keeper of unit${n} is Ann\n`);
  place.write("NEXT.md", "Ship the importer\n");
  const conversation = talk(place);
  expect(conversation.start()).toContain("Ship the importer");
  expect(conversation.prompt("Who is the keeper of unit99?")).toContain("unit99 is Ann");
  expect(await texts(place.rookery, "unit98", { limit: 1 })).toEqual(["The keeper of unit98 is Ann"]);
  expect((await place.rookery.project.status()).pages).toHaveLength(197);
});
