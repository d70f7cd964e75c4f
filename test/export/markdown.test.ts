import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { shortId } from "../../src/core/ids.js";
import { notePath } from "../../src/features/export/note.js";
import { newHome, scratch } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { notesIn } from "./support.js";

const noteOf = (folder, { id }) => notesIn(folder).find(({ properties }) => properties.id === id);

test("each record is a note with front matter, and every wiki link leads to one", async () => {
  const { human, agent, folder } = newHome();
  const [me, codex] = [await human(), await agent("codex")];
  const port = await codex.remember({
    text: "Staging listens on 6432\n\n---\ntitle: not front matter",
    title: "Staging: port?",
    tags: ["infra", "two words", "007"],
    rationale: 'The "old" one\n---\nwas taken',
    at: "2026-03-01",
  });
  const pool = await me.remember({ text: "The pool has 20 connections" });
  await me.link([port.id, pool.id]);
  const first = await me.todos.add({ title: "Open the port", to: "codex", memories: [port.id] });
  const second = await me.todos.add({
    title: "Tell the team",
    description: "By Friday",
    blockedBy: [first.id],
  });
  const memo = await me.memos.send({ to: "codex", subject: "Thanks", body: "It works" });

  const vault = join(folder, "new", "vault");
  expect(await me.exportMarkdown(vault)).toEqual({
    folder: vault,
    written: 5,
    unchanged: 0,
    removed: 0,
    kept: [],
    unknown: 0,
  });
  const link = (record) => `[[${noteOf(vault, record).path.replace(/\.md$/, "")}]]`;
  expect(noteOf(vault, port)).toMatchObject({
    path: `Memories/Staging port ${shortId(port.id)}.md`,
    body: "Staging listens on 6432\n\n---\ntitle: not front matter",
    properties: {
      type: "memory",
      kind: "fact",
      author: "agent:codex",
      date: "2026-03-01T00:00:00.000Z",
      tags: ["infra", "two-words", "007"],
      rationale: 'The "old" one\n---\nwas taken',
      links: [link(pool)],
    },
  });
  expect(noteOf(vault, first).properties).toMatchObject({
    status: "assigned",
    to: "agent:codex",
    memories: [link(port)],
  });
  expect(noteOf(vault, second)).toMatchObject({
    body: "By Friday",
    properties: { blockedBy: [link(first)] },
  });
  expect(noteOf(vault, memo)).toMatchObject({ body: "It works", properties: { title: "Thanks" } });
});

test("a text that Obsidian would load, hide or run is put in a code block", async () => {
  const me = await newHome().human();
  const texts = ["![x](https://example.invalid/x.png)", "<iframe>", "a %%b%% c", "```dataviewjs\nrun()\n```"];
  await me.rememberMany(texts.map((text) => ({ text })));
  const vault = scratch();
  await me.exportMarkdown(vault);
  expect(
    notesIn(vault)
      .map(({ body }) => body)
      .toSorted(),
  ).toEqual(
    texts
      .map((text) =>
        text.startsWith("`") ? `\`\`\`\`text\n${text}\n\`\`\`\`` : `\`\`\`text\n${text}\n\`\`\``,
      )
      .toSorted(),
  );
});

test("a second export follows the home, and touches nothing that someone else wrote", async () => {
  const me = await newHome().human();
  const texts = [
    "Stays the same \ud800",
    "To be forgotten",
    "To be purged",
    "To be reworded",
    "Edited there",
    "Edited and forgotten",
  ];
  const [same, forgotten, purged, reworded, edited, both] = await me.rememberMany(
    texts.map((text) => ({ text })),
  );
  await me.link([same.id, purged.id]);
  await me.todos.add({ title: "Use it", memories: [forgotten.id] });
  const vault = scratch();
  mkdirSync(join(vault, "Memories"));
  writeFileSync(join(vault, "Memories", "Mine.md"), "---\nid: mine\n---\nMy own");
  await me.exportMarkdown(vault);
  const mine = [edited, both].map((memory) => noteOf(vault, memory).path);
  for (const path of mine) writeFileSync(join(vault, path), "My remark\n", { flag: "a" });
  const checkedOut = join(vault, noteOf(vault, forgotten).path);
  writeFileSync(checkedOut, readFileSync(checkedOut, "utf8").replaceAll("\n", "\r\n"));

  await me.forget([forgotten.id, both.id]);
  await me.purge(purged.id);
  await me.revise(reworded.id, { text: "Now in other words", expectVersion: 1 });
  const again = await me.exportMarkdown(vault);
  expect({ ...again, kept: again.kept.toSorted() }).toMatchObject({
    written: 3,
    removed: 3,
    kept: mine.toSorted(),
  });
  expect(JSON.stringify(notesIn(vault))).not.toMatch(/To be/);
  expect(notesIn(vault).map(({ body }) => body)).toEqual(
    expect.arrayContaining([
      "My own",
      "Now in other words",
      "Edited there\nMy remark",
      "Edited and forgotten\nMy remark",
    ]),
  );
  expect(await me.exportMarkdown(vault)).toMatchObject({ written: 0, unchanged: 3, removed: 0 });

  // An export from the wrong home must not cost the only copy.
  const before = notesIn(vault);
  expect(await (await newHome().human()).exportMarkdown(vault)).toMatchObject({ removed: 0, unknown: 5 });
  expect(notesIn(vault)).toEqual(before);
});

test("it follows no link, and names a file that is in the way", async () => {
  const me = await newHome().human();
  const { id } = await me.remember({ text: "Tea" });
  const [vault, other, elsewhere] = [scratch(), scratch(), scratch()];
  writeFileSync(join(elsewhere, "precious"), "precious");
  mkdirSync(join(vault, "Memories"));
  symlinkSync(join(elsewhere, "precious"), join(vault, "Memories", `Tea ${shortId(id)}.md`));
  symlinkSync(elsewhere, join(other, "Memories"));
  expect(await me.exportMarkdown(vault)).toMatchObject({
    written: 0,
    kept: [`Memories/Tea ${shortId(id)}.md`],
  });
  for (const folder of [other, join(elsewhere, "precious"), " "])
    await expect(me.exportMarkdown(folder)).rejects.toMatchObject({ code: "invalid_input" });
  expect(readdirSync(elsewhere)).toEqual(["precious"]);
  expect(readFileSync(join(elsewhere, "precious"), "utf8")).toBe("precious");
});

test("any label gives a name that Windows, macOS, Linux and a wiki link allow", () => {
  const odd = fc.constantFrom("CON", "nul.txt", "../..", "a/b\\c", "[[x|y]]#^", "...", " ", "é", "語", "😀");
  const label = fc.array(fc.oneof(odd, fc.string({ unit: "binary" }))).map((parts) => parts.join(""));
  fc.assert(
    fc.property(label, (words) => {
      const [folder, name, ...more] = notePath({
        id: "01JABCDEFGHJKMNPQRSTVWXYZ0",
        type: "memory",
        label: words,
      }).split("/");
      expect([folder, more]).toEqual(["Memories", []]);
      expect(name).toMatch(/^(?:(?! )[^\p{C}<>:"\\|?*#^[\].]+ )?QRSTVWXYZ0$/u);
      expect(Buffer.byteLength(`${name}.md`.normalize("NFD"))).toBeLessThanOrEqual(255);
    }),
  );
});

test("from a server, each gets all that they may read, over several pages, and no name of anything else", async () => {
  const server = await newServer();
  const [ann, bob] = [await server.human("ann"), await server.agent("bob", "codex")];
  const open = await ann.rememberMany(
    Array.from({ length: 205 }, () => ({ text: "The same words", visibility: "workspace" })),
  );
  const secret = await ann.remember({ text: "Hidden from Bob", private: true });
  await ann.link([open[0].id, secret.id]);
  const [hers, his] = [scratch(), scratch()];
  expect(await ann.exportMarkdown(hers)).toMatchObject({ written: 206 });
  expect(await bob.exportMarkdown(his)).toMatchObject({ written: 205 });
  expect(noteOf(hers, open[0]).properties.links).toHaveLength(1);
  expect(JSON.stringify(notesIn(his))).not.toMatch(new RegExp(`Hidden|${shortId(secret.id)}`));
});

test("the command writes the folder, and says what goes with which format", () => {
  const { cli, json, folder } = newHome();
  cli(["remember", "Tea is at four"]);
  expect(cli(["export", "--format", "markdown", "notes"]).stdout).toContain("1 note written");
  expect(notesIn(join(folder, "notes"))).toMatchObject([{ body: "Tea is at four" }]);
  expect(cli(["export", "--format", "csv"]).stdout).toMatch(/^\ufeff"id",.*\r\n.*"Tea is at four".*\r\n$/);
  for (const flags of [["--format", "markdown"], ["notes"], ["--format", "markdown", "notes", "--public"]])
    expect(json(["export", ...flags])).toMatchObject({ exit: 2 });
});
