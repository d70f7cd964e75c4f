import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  entriesIn,
  mapEntries,
  readPieces,
  withEntries,
  writePieces,
} from "../../src/features/pages/rules/decisions.js";
import { bothEnds, quotedLines, sizeOf } from "../../src/features/pages/rules/excerpt.js";
import { readIndex } from "../../src/features/pages/rules/index-page.js";
import { sectionsOf } from "../../src/features/pages/rules/sections.js";

const line = fc.oneof(
  fc.constantFrom(
    "",
    "# Top",
    "## Part",
    "### 2026-01-02 Deep",
    "```",
    "~~~",
    "**Label:** said",
    "- item",
    "TBD",
    "<!--",
    "-->",
  ),
  fc.string({ unit: "grapheme" }),
);
const page = fc.array(line, { maxLength: 30 });
const SEEDED = { seed: 3, numRuns: 300 };

test("sections come from headings, and from bold labels where there are none", () => {
  const text = [
    "# State\n_As of 2026-01-01_\n**Working:** login\n**In progress:** TBD\n**Broken**:\n- search",
    "## 2026-02-03 — Use pnpm\n**Why:** speed <!-- aside -->\n```sh\n# not a heading\n```\n### Later\nMore",
    "## Risks\nTBD\n## Never deploy on Fridays",
  ].join("\n");
  expect(sectionsOf(text)).toMatchObject([
    { title: "Working", text: "login" },
    { title: "Broken", text: "- search" },
    {
      title: "2026-02-03 — Use pnpm",
      day: "2026-02-03",
      text: "**Why:** speed \n```sh\n# not a heading\n```",
    },
    { title: "2026-02-03 — Use pnpm › Later", text: "More" },
    { text: "Never deploy on Fridays" },
  ]);
});

test("a byte order mark and line endings change no section", () => {
  fc.assert(
    fc.property(page, (lines) => {
      expect(sectionsOf(`\ufeff${lines.join("\r\n")}`)).toEqual(sectionsOf(lines.join("\n")));
    }),
    SEEDED,
  );
});

test("every line of prose is in exactly one section", () => {
  fc.assert(
    fc.property(page, (lines) => {
      const shown = lines.filter((one) => !one.includes("<!--"));
      const found = sectionsOf(shown.flatMap((one, n) => [one, `word${n}x`]).join("\n")).map(
        ({ text }) => text,
      );
      expect(found.join("\n").match(/word\d+x/g) ?? []).toEqual(shown.map((_, n) => `word${n}x`));
    }),
    SEEDED,
  );
});

test("adding an entry and taking it out gives the page back", () => {
  const id = "0".repeat(26);
  const entry = { id, lines: ["## 2026-01-02 — x", `<!-- rookery ${id} by a sum -->`], pristine: true };
  fc.assert(
    fc.property(page, fc.constantFrom("\n", "\r\n"), (lines, ending) => {
      const text = ["# Decisions", ...lines, ""].join(ending);
      const added = readPieces(writePieces(text, withEntries(readPieces(text), [entry])));
      expect(entriesIn(added).map((one) => one.lines)).toEqual([entry.lines]);
      expect(
        writePieces(
          text,
          mapEntries(added, () => undefined),
        ),
      ).toBe(text);
    }),
    SEEDED,
  );
});

test("an excerpt fits its room and quotes every stored line", () => {
  fc.assert(
    fc.property(page, fc.integer({ min: 60, max: 600 }), (lines, room) => {
      const excerpt = bothEnds(quotedLines(lines.join("\n")), room, "X.md");
      expect(sizeOf(excerpt)).toBeLessThanOrEqual(room);
      expect(excerpt.filter((one) => !/^> .*$|^\(\d+ lines? left out/.test(one))).toEqual([]);
    }),
    SEEDED,
  );
});

test("the index is read as people and models write it", () => {
  const text = "- A.md — a · load when: x\r\n* [b c.MD](b.md) - Load When y\r\n1. `./d/e.md`\r\nSee F.md";
  expect(readIndex(text)).toEqual([
    { name: "A.md", loadWhen: "x" },
    { name: "b c.MD", loadWhen: "y" },
    { name: "d/e.md", loadWhen: "" },
  ]);
});
