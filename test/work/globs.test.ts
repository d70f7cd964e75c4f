import * as fc from "fast-check";
import { expect, test } from "vitest";
import { overlapWith } from "../../src/features/work/reservations/globs.js";

const overlap = (a, b) => overlapWith([a])([b]).length > 0;
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** Every sequence of these, up to a length. */
function sequences(items, longest) {
  return longest === 0
    ? [""]
    : ["", ...sequences(items, longest - 1).flatMap((rest) => items.map((item) => item + rest))];
}

/** Gives the verdicts that came up. */
function checkByBruteForce(pattern, candidates, toRegExp) {
  const verdicts = new Set();
  fc.assert(
    fc.property(pattern, pattern, (a, b) => {
      const [x, y] = [toRegExp(a), toRegExp(b)];
      const shared = candidates.some((path) => x.test(path) && y.test(path));
      verdicts.add(shared);
      expect(overlap(a, b)).toBe(shared);
    }),
    { numRuns: 1500 },
  );
  return verdicts;
}

test("two names overlap exactly where some name fits both", () => {
  const name = fc.array(fc.constantFrom("a", "b", "?", "*", "{a,b}"), { minLength: 1, maxLength: 5 });
  const verdicts = checkByBruteForce(
    name.map((parts) => `${parts.join("")}/x`),
    sequences(["a", "b"], 9),
    (glob) =>
      new RegExp(
        `^${glob
          .slice(0, -2)
          .replace(/\?|\{a,b\}/g, ".")
          .replace(/\*+/g, ".*")}$`,
      ),
  );
  expect(verdicts.size).toBe(2);
});

test("two paths overlap exactly where some path fits both", () => {
  const folders = fc.array(fc.constantFrom("a/", "b/", "*/", "**/"), { maxLength: 4 });
  const parts = { "**/": "(?:./)*", "*/": "./" };
  const verdicts = checkByBruteForce(
    fc.tuple(folders, fc.constantFrom("xx", "yy")).map(([names, file]) => names.join("") + file),
    sequences(["a/", "b/"], 7).flatMap((path) => [`${path}xx`, `${path}yy`]),
    (glob) => new RegExp(`^${glob.replace(/\*+\//g, (stars) => parts[stars])}$`),
  );
  expect(verdicts.size).toBe(2);
});

// Backtracking, or a table for each pair of names, would outlast the test's time on these.
test("the worst globs within the limits are answered, or refused before others wait long", () => {
  const starry = (end) => `${"*{a,b}".repeat(6)}${"*a".repeat(480)}${end}`;
  expect([overlap(starry("x"), starry("y")), overlap(starry("x"), starry("x"))]).toEqual([false, true]);
  expect(overlap(`${"**/a/".repeat(200)}x`, `${"a/".repeat(500)}y`)).toBe(false);

  const full = times(2000, (n) => `packages/shop/src/components/Part${n}.tsx`);
  expect(overlapWith(times(100, (n) => `packages/shop/src/**/*t${n}.tsx`))(full)).toHaveLength(100);

  const nearMisses = overlapWith(times(100, (n) => `*${"a".repeat(500)}b${n}*.ts`));
  expect(() => nearMisses(times(2000, (n) => `${"a".repeat(1000)}${n}.ts`))).toThrow("too long to compare");
});
