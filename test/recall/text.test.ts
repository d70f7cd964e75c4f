import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeCursor, encodeCursor } from "../../src/core/paging.js";
import { clip } from "../../src/core/text.js";
import { analyze } from "../../src/search/analyze.js";
import { bestPassage } from "../../src/search/passage.js";
import { blockOf, decodePostings, PendingPostings, parting } from "../../src/store/postings.js";

const terms = (text) => analyze(text).map((term) => term.text);
const anyText = fc.string({ unit: "binary", maxLength: 300, size: "max" });

test("terms are safe to bind, and do not depend on Unicode form", () => {
  fc.assert(
    fc.property(anyText, (text) => {
      expect(
        terms(text).filter((term) => term === "" || term.includes("\0") || !term.isWellFormed()),
      ).toEqual([]);
      expect(terms(text.normalize("NFD"))).toEqual(terms(text.normalize("NFC")));
    }),
    { numRuns: 500 },
  );
});

test("ASCII text gives the same terms beside other text as alone", () => {
  fc.assert(
    fc.property(fc.string({ maxLength: 40, size: "max" }), (text) => {
      expect(terms(`${text} é`)).toEqual([...terms(text), "e"]);
    }),
    { numRuns: 1000 },
  );
});

test("a clip or a passage keeps to its length and splits no character", () => {
  fc.assert(
    fc.property(anyText, fc.integer({ min: 40, max: 200 }), (text, length) => {
      for (const cut of [clip(text, length), bestPassage(text, new Map([["a", 1]]), length)]) {
        expect(cut.length).toBeLessThanOrEqual(length);
        expect(cut.isWellFormed()).toBe(true);
        expect(text).toContain(cut.replace(/^…|…$/g, ""));
      }
    }),
  );
});

test("postings read back as they were written, in any order and without the removed or filtered", () => {
  const entry = fc.record({
    document: fc.integer({ min: 1, max: 40_000 }),
    count: fc.integer({ min: 1, max: 255 }),
    fate: fc.constantFrom("kept", "removed", "filtered"),
  });
  fc.assert(
    fc.property(
      fc.uniqueArray(entry, { selector: ({ document }) => document, maxLength: 60, size: "max" }),
      (entries) => {
        const pending = new PendingPostings();
        const lengths = new Uint32Array(40_001).fill(1);
        for (const { document, count } of entries) pending.add(document, new Map([["w", count]]));
        const blocks = Array.from(pending.drain(), ({ block, data }) => ({
          block,
          data: Uint8Array.from(data) as Uint8Array,
        }));
        for (const { document, fate } of entries) {
          const block = blocks.find((one) => one.block === blockOf(document));
          if (fate === "removed") block.data = parting([document])(block.data)?.rest() ?? block.data;
          if (fate === "filtered") lengths[document] = 0;
        }
        const { documents, counts } = decodePostings(blocks, lengths);
        const kept = entries
          .filter(({ fate }) => fate === "kept")
          .toSorted((a, b) => a.document - b.document);
        expect([[...documents], [...counts]]).toEqual([
          kept.map(({ document }) => document),
          kept.map(({ count }) => count),
        ]);
      },
    ),
  );
});

test("a cursor reads back for its own feed only", () => {
  fc.assert(
    fc.property(fc.array(fc.maxSafeInteger(), { minLength: 1, maxLength: 2 }), (position) => {
      const cursor = encodeCursor("list", position);
      expect(decodeCursor("list", cursor, "cursor")).toEqual(position);
      expect(() => decodeCursor("changes", cursor, "after")).toThrow("not a cursor");
    }),
  );
});
