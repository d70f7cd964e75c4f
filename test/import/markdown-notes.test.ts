import { utimesSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parted } from "../../src/features/import/formats/markdown/front-matter.js";
import { markdown } from "../../src/features/import/formats/markdown/vaults.js";
import { entriesOf, sampleFile } from "./support.js";

// How one note is read. `markdown.test.ts` has the tools' folders, through `import`.

const MODIFIED = "2026-05-05T05:05:05.000Z";

async function read(text, name = "Kitchen.md", options = {}) {
  const path = sampleFile(name, text);
  utimesSync(path, new Date(MODIFIED), new Date(MODIFIED));
  return entriesOf(markdown, path, options);
}

const said = async (...args: Parameters<typeof read>) =>
  (await read(...args)).flatMap(({ type, fields }) =>
    type === "memory" ? [[fields.title, fields.text]] : [],
  );

const NOTE = [
  "---",
  "Tags: [home, 007]",
  "aliases:",
  "  - Galley",
  "created: 2026-01-02",
  "---",
  "# The kitchen",
  "It faces north.",
  "## Machines #gear",
  "### Kettle",
  "Descale it monthly. #chores/monthly <!-- a remark --> See #12 and `#code`.",
  "",
  "```sh",
  "# not a heading #nor-a-tag %%",
  "```",
  "%% hidden",
  "## Not a section %%",
  "## Risks",
  "## Keep the window shut",
  "",
  "Shelves",
  "-------",
  "Oak.",
].join("\n");

test("a section has its note's and its own tags, and none from code or comments", async () => {
  expect(await read(NOTE)).toMatchObject([
    {
      at: "2026-01-02",
      place: "Kitchen.md, line 8",
      fields: {
        title: "The kitchen",
        text: "It faces north.\n\naliases: Galley",
        tags: ["home", "007"],
        source: "Kitchen.md",
      },
    },
    {
      place: "Kitchen.md, line 10",
      fields: {
        title: "The kitchen › Machines #gear › Kettle",
        text: "Descale it monthly. #chores/monthly  See #12 and `#code`.\n\n```sh\n# not a heading #nor-a-tag %%\n```",
        tags: ["home", "007", "gear", "chores/monthly"],
      },
    },
    { type: "ignored", place: "Kitchen.md, line 18" },
    { fields: { text: "Keep the window shut" } },
    { fields: { title: "The kitchen › Shelves", text: "Oak." } },
  ]);
});

test("a note saved on Windows, or pasted from a web page, reads the same, with the same keys", async () => {
  const keyed = async (text) =>
    (await read(text)).map(({ key, fields }) => [key, fields?.text, fields?.tags]);
  expect(await keyed(`\ufeff${NOTE.replaceAll("\n", "\r\n")}\r\n\r\n`)).toEqual(await keyed(NOTE));
  expect(await keyed(NOTE.replaceAll(" ", "\u00a0"))).toEqual(await keyed(NOTE));
});

test("front matter is read as its writer meant it, or else stays in the text", async () => {
  const { properties } = await parted(
    '---\nsummary: Fix: see PR #12\ntags: #a #b\nup: [[Home]]\nquote: "No" she said\nmetadata:\n  type: user\n---\n',
  );
  expect(Object.fromEntries(properties)).toEqual({
    summary: "Fix: see PR #12",
    tags: "#a #b",
    up: "[[Home]]",
    quote: '"No" she said',
    type: "user",
  });
  for (const text of [
    "---\n\nJust a rule.\n\n---\nMore",
    "---\na: 1\n b: 2\n\tc\n---\nText",
    "---\nnever: closed",
  ])
    expect((await parted(text)).body).toBe(text);
});

test.each([
  ["## 2026-02-03 Standup\nText", "2026-04-04.md", {}, "2026-02-03"],
  ["Text", "2026-04-04-retro.md", {}, "2026-04-04"],
  ["---\ndate: 3 March 2026\n---\nText", "a.md", {}, "2026-03-03"],
  ["---\ndate: 03/04/2026\n---\nText", "a.md", { dates: "day-first" }, "2026-04-03"],
  ["---\ndate: 03/04/2026\n---\nText", "a.md", {}, MODIFIED],
  ["Text", "2026-13-45.md", {}, MODIFIED],
])("%j in %s with %j is from %s", async (text, name, options, at) => {
  const [entry] = await read(text, name, options);
  expect(entry.at).toBe(at);
  expect(entry.fields.text.includes("03/04/2026")).toBe(at === MODIFIED && text !== "Text");
});

test("a section over the limit is split, and each piece has a key of its own", async () => {
  const entries = await read(`## Log\n${"A paragraph of the log.\n\n".repeat(25_000)}`);
  expect(entries).toHaveLength(3);
  expect(new Set(entries.flatMap(({ key, fields }) => [key, fields.key])).size).toBe(6);
});

test("no word outside a comment is lost, whatever stands around it", async () => {
  const marks = [
    "",
    "## Head\n",
    "- ",
    "  ",
    "```\n",
    "\n---\n\n",
    "\n",
    "> ",
    "[[",
    "`",
    "<!-- x -->",
    "%% x %%",
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...marks), { minLength: 1, maxLength: 12 }), async (before) => {
      const all = (await said(before.map((mark, index) => `${mark}word${index}x\n`).join(""))).join(" ");
      expect(before.map((_, index) => `word${index}x`).filter((word) => !all.includes(word))).toEqual([]);
    }),
  );
});
