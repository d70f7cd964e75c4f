import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Ranges } from "../../src/features/keeps/git/ranges.js";
import {
  blanked,
  lineOf,
  readLine,
  segmentLinesOf,
  unionOfSegments,
} from "../../src/features/keeps/git/segment-text.js";
import { reconcile } from "../../src/features/pages/rules/lineage.js";

test("ranges are a set, with one pair of numbers for each run", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 20 }), { size: "medium" }), (numbers) => {
      const [built, set] = [new Ranges(), new Set(numbers)];
      for (const number of numbers) built.add(number);
      const ranges = new Ranges(JSON.parse(JSON.stringify(built)));
      const all = Array.from({ length: 23 }, (_, n) => n);
      expect(all.filter((n) => ranges.has(n))).toEqual(all.filter((n) => set.has(n)));
      for (const n of all.slice(0, -1))
        expect(ranges.firstGapAfter(n)).toBe(all.find((gap) => gap > n && !set.has(gap)));
      expect(ranges.toJSON()).toHaveLength(2 * [...set].filter((n) => !set.has(n - 1)).length);
    }),
  );
});

const text = fc.string({
  unit: fc.constantFrom("a", "\n", "\r", "\u2028", "\\", '"record":"A"', '"record":"B"', "$&"),
});
const events = fc
  .array(
    fc.record({
      record: fc.constantFrom("A", "B"),
      type: fc.constantFrom("memory.revised", "memory.purged"),
      payload: fc.record({ text }),
    }),
  )
  .map((all) => all.map((event, n) => ({ id: `e${n}`, ...event })));
const segment = (all) => all.map((event) => `${lineOf(event)}\n`).join("");
const read = (lines) => segmentLinesOf(lines).filter(Boolean).map(readLine);
const withoutA = (all) =>
  all.map((event) =>
    event.record === "A" && event.type !== "memory.purged" ? { ...event, payload: null } : event,
  );

test("blanking takes one record's payloads and nothing else, whatever the texts hold", () => {
  fc.assert(
    fc.property(events, (all) => {
      expect(blanked(segment(all), new Set("A"))).toBe(segment(withoutA(all)));
    }),
  );
});

test("two versions of a segment unite to every event once, and a blank wins from either side", () => {
  fc.assert(
    fc.property(events, fc.nat(10), (all, cut) => {
      const [purged, grown] = [segment(withoutA(all.slice(0, cut))), segment(all)];
      const united = [...withoutA(all.slice(0, cut)), ...all.slice(cut)];
      expect(read(unionOfSegments(purged, grown))).toEqual(united);
      expect(read(unionOfSegments(grown, purged))).toEqual(united);
    }),
  );
});

/** Three checkouts of one page, each logging as a sync would, and learning of the others' versions only then. */
function checkouts() {
  const [log, remote, aside] = [[], new Set(), []];
  const known = [new Set(), new Set(), new Set()];
  const ownOf = (n) => log.findLast(({ checkout }) => checkout === `${n}`);
  const add = (n, lines, merges = []) => {
    log.push({ id: `v${log.length}`, checkout: `${n}`, text: lines, merges });
    known[n].add(log.at(-1));
  };
  function sync(n) {
    for (const version of remote) known[n].add(version);
    const [versions, own] = [log.filter((version) => known[n].has(version)), ownOf(n)];
    const { text: next, merges, losers } = reconcile(versions, own);
    aside.push(...losers.map((loser) => loser.text));
    if (next !== own?.text || next !== versions.at(-1).text || losers.length > 0) add(n, next, merges);
    for (const version of known[n]) remote.add(version);
  }
  add(0, "0:\n\n1:\n\n2:\n\n3:\n");
  for (const n of [0, 1, 2]) sync(n);
  return { log, aside, add, sync, textOf: (n) => ownOf(n).text };
}

test.each([
  ["lines of their own merge without a conflict", true],
  ["any lines lose no edit", false],
])("checkouts that edit %s, converge, and stop logging", (_, apart) => {
  const steps = fc.array(fc.tuple(fc.nat(2), fc.option(fc.nat(3), { freq: 2 })), {
    maxLength: 30,
    size: "max",
  });
  fc.assert(
    fc.property(steps, (all) => {
      const { log, aside, add, sync, textOf } = checkouts();
      const words = [];
      for (const [n, line] of all) {
        if (line === null) sync(n);
        else add(n, textOf(n).replace(`${apart ? n : line}:`, `$& w${words.push(`w${words.length + 1}.`)}.`));
      }
      for (const n of [0, 1, 2, 0, 1]) sync(n);
      const logged = log.length;
      for (const n of [0, 1, 2]) sync(n);
      expect([textOf(1), textOf(2), log.length]).toEqual([textOf(0), textOf(0), logged]);
      expect(words.filter((word) => ![textOf(0), ...aside].join().includes(word))).toEqual([]);
      expect(apart ? aside : []).toEqual([]);
    }),
    { numRuns: 500 },
  );
});
