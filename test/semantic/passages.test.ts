import * as fc from "fast-check";
import { expect, test } from "vitest";
import { passagesOf } from "../../src/search/embedded-text.js";

const piece = fc.constantFrom(
  "a",
  "word ",
  "End. ",
  "\n",
  " ",
  "汉",
  "。",
  "😀",
  "e\u0301",
  "\u200d",
  "👩‍👧",
);
const runs = (longest) =>
  fc
    .array(fc.tuple(piece, fc.integer({ min: 1, max: longest })), { maxLength: 12 })
    .map((all) => all.map(([text, times]) => text.repeat(times)).join(""));

/** With a mark of its own every few characters, since a passage that repeats is given once. */
const marked = (text) =>
  Array.from(text, (character, at) =>
    at % 40 ? character : String.fromCharCode(0x5000 + at / 40) + character,
  ).join("");
const ink = (text) => text.replace(/\s/g, "");

test("passages are bounded, hold all of the text, and split no character", () => {
  fc.assert(
    fc.property(runs(400).map(marked), fc.option(runs(60), { nil: undefined }), (text, title) => {
      const [bare, titled] = [passagesOf({ text }), passagesOf({ text, title })];
      expect(ink(bare.join(""))).toBe(ink(text));
      expect(bare.length).toBeLessThanOrEqual(2 + text.length / 140);
      expect(bare.filter(({ length }) => length === 0 || length > 600)).toEqual([]);
      expect(titled.map((passage, at) => passage.endsWith(bare[at]))).toEqual(bare.map(() => true));
      expect(titled.filter((passage) => passage.length > 702 || !passage.isWellFormed())).toEqual([]);
    }),
    { numRuns: 200, examples: [[`a${"😀".repeat(599)}b`, `a${"😀".repeat(60)}`]] },
  );
});

test("a decision's reasons and outcome are read too, under its key", () => {
  expect(passagesOf({ text: "Use queues", key: "jobs", rationale: "Spikes", outcome: "Calm" })).toEqual([
    "jobs: Use queues\nSpikes\nCalm",
  ]);
});

test("a long text's last paragraph is a passage of its own", () => {
  const text = `${"The weather was mild all week. ".repeat(25)}\r\n\r\nThe spare key is under the mat.`;
  expect(passagesOf({ text }).at(-1)).toBe("The spare key is under the mat.");
});
