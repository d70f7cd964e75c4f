import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HARNESS_NAMES } from "../../src/harnesses/list.js";

const ROOT = join(import.meta.dirname, "../../src/harnesses");

test("every harness's folder is in the list", () => {
  const folders = readdirSync(ROOT).filter((name) => existsSync(join(ROOT, name, "harness.ts")));
  expect(folders.toSorted()).toEqual(HARNESS_NAMES.toSorted());
});

test("the code that all harnesses share names none of them", () => {
  const named = new RegExp(`"(?:${HARNESS_NAMES.join("|")})"`);
  const files = ["hook", "setup"]
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((name) =>
        join(folder, name),
      ),
    )
    .filter((name) => name.endsWith(".ts"));
  expect(files.filter((name) => named.test(readFileSync(join(ROOT, name), "utf8")))).toEqual([]);
});
