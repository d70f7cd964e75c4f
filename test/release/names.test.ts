import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { newHome } from "../support/scratch.js";
import { namesOf } from "./names.js";

// names.txt has what `namesOf` gives for 0.1.0.
test("every name that 0.1.0 documented is still there", async () => {
  const now = new Set(await namesOf(process.cwd(), newHome().home));
  const released = readFileSync(new URL("names.txt", import.meta.url), "utf8")
    .trim()
    .split("\n");
  expect(released.length).toBeGreaterThan(500);
  expect(released.filter((name) => !now.has(name))).toEqual([]);
});
