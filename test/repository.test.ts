import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { referencePages } from "../scripts/reference.js";
import { GLOBAL_FLAGS, readWords } from "../src/adapters/cli/arguments.js";
import { allCommands } from "../src/adapters/cli/commands.js";
import { flagsOf } from "../src/adapters/cli/flags.js";
import { loadOperation } from "../src/app.js";
import { cleanEnv, scratch } from "./support/scratch.js";

const COMMANDS = await allCommands();

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "SECURITY.md",
  "AGENTS.md",
  ...readdirSync("docs")
    .filter((name) => !name.endsWith(".png"))
    .map((name) => `docs/${name}`),
];

test("the generated reference is current (if not, run `npm run docs`)", async () => {
  for (const [path, text] of Object.entries(await referencePages()))
    expect(readFileSync(path, "utf8")).toBe(text);
});

test("every link between pages leads somewhere", () => {
  const links = PAGES.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) =>
      join(dirname(page), target),
    ),
  );
  expect(links.length).toBeGreaterThan(10);
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});

test("every command line that the pages show names a real command and real flags", async () => {
  const shown = PAGES.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/^ *rookery ([^>#\n]+)/gm)].map(([, line]) => line),
  );
  expect(shown.length).toBeGreaterThan(40);
  for (const line of shown) {
    const args = line.match(/"[^"]*"|\S+/g);
    const [first, second, third] = readWords(args, GLOBAL_FLAGS, "").positionals;
    const command =
      COMMANDS[`${first} ${second} ${third}`] ?? COMMANDS[`${first} ${second}`] ?? COMMANDS[first];
    const flags = flagsOf((await command.load(loadOperation)).fields, command.positionals);
    expect([line, readWords(args, [...GLOBAL_FLAGS, ...flags], "").mistake]).toEqual([line, undefined]);
  }
});

test("the demo runs, and the second agent gets the current value", () => {
  const { status, stdout } = spawnSync(process.execPath, ["scripts/demo.js"], {
    env: cleanEnv(),
    encoding: "utf8",
  });
  const afternoon = stdout.slice(stdout.indexOf("--as codex recall"));
  expect(status).toBe(0);
  expect(afternoon).toMatch(/by claude.*\n.*6432/);
  expect(afternoon).not.toContain("5432");
});

test("the linter refuses imports that run the wrong way", () => {
  const value = (from) => `import { x } from "${from}";\nexport const y = x;\n`;
  const type = (from) => `import type { X } from "${from}";\nexport type Y = X;\n`;
  const wrong = {
    "core/up.ts": value("../search/rank.js"),
    "engine/feature-type.ts": type("../features/memory/index.js"),
    "features/memory/up.ts": value("../recall/index.js"),
    "features/memory/later.ts": 'export const y = import("../recall/index.js");\n',
    "features/memory/passed-on.ts": 'export { x } from "../recall/index.js";\n',
    "features/memory/adapter.ts": value("../../adapters/cli/run.js"),
    "features/memory/app.ts": value("../../app.js"),
    "features/memory/database.ts": value("../../store/sqlite/store.js"),
    "features/memory/rules/impure.ts": value("node:fs"),
    "features/recall/inside.ts": value("../memory/save.js"),
    "features/unlisted/any.ts": "export const y = 1;\n",
    "adapters/http/driver.ts": value("@photostructure/sqlite"),
  };
  const right = {
    "features/recall/down.ts": value("../memory/index.js"),
    "features/memory/service.ts": type("../../app.js"),
    "adapters/cli/down.ts": value("../../features/memory/save.js"),
    "store/sqlite/driver.ts": value("@photostructure/sqlite"),
  };
  const cwd = scratch();
  for (const path of [".oxlintrc.json", "scripts/lint-layers.js", "package.json"])
    cpSync(path, join(cwd, path));
  for (const [path, text] of Object.entries({ ...wrong, ...right })) {
    mkdirSync(dirname(join(cwd, "src", path)), { recursive: true });
    writeFileSync(join(cwd, "src", path), text);
  }
  const { stdout } = spawnSync(
    process.execPath,
    [resolve("node_modules/oxlint/bin/oxlint"), "--format=json"],
    { cwd, encoding: "utf8" },
  );
  const refused = JSON.parse(stdout).diagnostics.filter(({ code }) => /layers|restricted-imports/.test(code));
  expect(refused.map(({ filename }) => filename.replace("src/", "")).toSorted()).toEqual(
    Object.keys(wrong).toSorted(),
  );
});
