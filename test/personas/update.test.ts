import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { VERSION } from "../../src/core/version.js";
import { compareVersions } from "../../src/harnesses/setup/release.js";
import { installAt, machine } from "../harnesses/setup/machine.js";
import { eventsIn } from "../support/machines.js";
import { cleanEnv, git, repository, scratch } from "../support/scratch.js";

const text = (file) => readFileSync(file, "utf8");
const change = (file, from, to) => writeFileSync(file, text(file).replace(from, to));
const outcomes = ({ files }) =>
  Object.fromEntries(files.map(({ file, outcome }) => [file.split("/").at(-1), outcome]));

/** A global install in a prefix of its own, and the repository that it came from. */
function installed(harnesses = []) {
  const made = machine(harnesses);
  const root = join(made.folder, "prefix/lib/node_modules/rookery");
  const cli = installAt(root);
  const source = repository(join(made.folder, "source"));
  Object.assign(made.env, {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    TMPDIR: scratch(),
    npm_config_offline: "true",
    npm_config_logs_max: "0",
    npm_config_update_notifier: "false",
  });
  /** As small as a release can be: its build writes a command that reports how it was called. */
  function release(version, scripts: object = { prepare: "node build.js" }) {
    const manifest = { name: "rookery", version };
    const command = `console.log(JSON.stringify({ custom: 0, files: [{ file: process.argv.slice(2).join(" "), outcome: "renewed" }] }))`;
    const files = {
      "package.json": JSON.stringify({ ...manifest, files: ["dist"], scripts }),
      "package-lock.json": JSON.stringify({ ...manifest, lockfileVersion: 3, packages: { "": manifest } }),
      "build.js": `const fs = require("fs"); fs.mkdirSync("dist", { recursive: true }); fs.writeFileSync("dist/cli.cjs", ${JSON.stringify(command)});`,
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(source, name), content);
    git(source, "add", ".");
    git(source, "commit", "--allow-empty", "-m", version);
  }
  release(VERSION);
  const commit = git(source, "rev-parse", "HEAD").trim();
  writeFileSync(join(root, "dist/origin.json"), JSON.stringify({ source: `file://${source}`, commit }));
  function tarball() {
    execFileSync("tar", ["czf", "rookery.tgz", "--exclude=.git", "source"], { cwd: made.folder });
    return "rookery.tgz";
  }
  /** A source that brings its tools spares an `npm ci`. */
  function addTools() {
    mkdirSync(join(source, "node_modules"));
    writeFileSync(join(source, "node_modules/.keep"), "");
  }
  const json = (...args) => made.json(args, { cli });
  return { ...made, root, cli, source, release, tarball, addTools, json };
}

test("--check tells of a later commit or version, and changes nothing", () => {
  const { json, run, cli, release, home, source, env } = installed();
  expect(json("update", "--check")).toMatchObject({ exit: 0, available: false, latest: VERSION });
  release(VERSION);
  expect(json("update", "--check").available).toBe(true);
  release("99.0.0");
  expect(run(["update", "--check", "--from", source], { cli }).stdout).toContain("newer build, of 99.0.0");
  expect([existsSync(home), readdirSync(env.TMPDIR)]).toEqual([false, []]);
});

test("versions are ordered by their numbers, and a prerelease comes first", () => {
  const ordered = ["0.9.0", "0.10.0-rc.2", "0.10.0-rc.10", "0.10.0", "0.10.1", "1.0.0"];
  expect(ordered.toReversed().toSorted(compareVersions)).toEqual(ordered);
});

test.each(["a tag of its origin", "a path", "a tarball"])(
  "it installs from %s, and the new release renews",
  (way) => {
    const { json, release, source, root, tarball, addTools, home, env } = installed();
    release("98.0.0");
    git(source, "tag", "v98");
    release("99.0.0");
    if (way === "a path") addTools();
    if (way === "a tarball") execFileSync(process.execPath, ["build.js"], { cwd: source });
    const flags = { "a tag of its origin": ["--tag", "v98"], "a path": ["--from", "source"] }[way] ?? [];
    const version = way.includes("tag") ? "98.0.0" : "99.0.0";
    expect(json("update", ...(way === "a tarball" ? ["--from", tarball()] : flags))).toMatchObject({
      exit: 0,
      installed: version,
      files: [{ file: `update --renew --json --human --home ${home}` }],
    });
    expect(JSON.parse(text(join(root, "package.json"))).version).toBe(version);
    expect(readdirSync(env.TMPDIR).filter((name) => name.startsWith("rookery"))).toEqual([]);
  },
);

test("what cannot be installed is refused, and the command stays", () => {
  const { json, run, cli, release, source, tarball, addTools } = installed();
  const refusal = (args, how = { cli }) => run(["update", ...args], how).stderr;
  addTools();
  release("99.0.0", {});
  expect(refusal(["--tag", "v7"])).toContain("cannot be fetched");
  expect(refusal(["--from", tarball()])).toContain("not a built package");
  expect(refusal([])).toContain("did not build");
  expect(refusal(["--from", source], { cli: undefined })).toContain("no global install");
  change(join(source, "package.json"), "rookery", "other");
  expect(refusal(["--from", source])).toContain("Name Rookery's repository");
  expect(json("remember", "Still here").exit).toBe(0);
});

test("built-in personas are renewed, merged, set aside or left removed, and the user's own things stay", () => {
  const { json, run, home } = machine();
  json(["persona", "new", "Baker"]);
  json(["remember", "Rye is dense"]);
  json(["learn", "Tare", "--persona", "baker", "--triggers", "flour", "--worked", "Tare first"]);
  const at = (name) => join(home, "personas", name);
  const names = [
    "conductor.md",
    "domain-researcher.md",
    "memory-keeper.md",
    "references/domains.md",
    "baker.md",
  ];
  const [conductor, researcher, keeper, , baker] = names.map((name) => text(at(name)));
  /** Makes the home look as an earlier release left it. */
  function age() {
    for (const name of names.slice(0, 4))
      for (const file of [at(name), at(`.built-in/${name}`)].filter(existsSync))
        change(file, /^# .*/m, "# Old");
  }
  // An export also holds the personas' files, which are meant to change here.
  const events = () => eventsIn(run(["export"]).stdout).filter(({ type }) => type !== "file.copied");
  const log = events();
  age();
  appendFileSync(at("domain-researcher.md"), "- My rule.\n");
  change(at("memory-keeper.md"), "# Old", "# Mine");
  const mine = text(at("memory-keeper.md"));
  rmSync(at("references/domains.md"));

  const result = json(["update", "--renew"]);
  expect(outcomes(result)).toEqual({
    "conductor.md": "renewed",
    "domain-researcher.md": "merged",
    "memory-keeper.md": "set aside",
    "domains.md": "kept",
  });
  expect(names.map((name) => existsSync(at(name)) && text(at(name)))).toEqual([
    conductor,
    `${researcher}- My rule.\n`,
    keeper,
    false,
    baker,
  ]);
  expect(outcomes(json(["update", "--renew"]))).toEqual({
    "domain-researcher.md": "kept",
    "domains.md": "kept",
  });

  age();
  change(at("memory-keeper.md"), "# Old", "# Mine again");
  const { stdout } = run(["update", "--renew"]);
  expect(stdout).toContain(`Your version is ${at("memory-keeper.md.2.local-MERGE")}`);
  expect(stdout).toContain("your memory, your patterns and 1 persona of your own");
  expect(text(at("memory-keeper.md.local-MERGE"))).toBe(mine);
  expect(events()).toEqual(log);
});

test("installed skills are renewed, an edit is kept beside the new file, and a broken harness stops no other", () => {
  const { json, root, read, write, path, run } = installed([
    "claude",
    "codex",
    "gemini",
    "hermes",
    "opencode",
  ]);
  json("setup", "--yes");
  const [own, shared, removed] = [".claude", ".agents", ".hermes"].map(
    (home) => `${home}/skills/rookery-memory/SKILL.md`,
  );
  write(own, "Mine");
  rmSync(path(removed));
  const renew = () => {
    const { files, warnings } = json("update");
    return [Object.fromEntries(files.map(({ file, outcome }) => [file, outcome])), warnings];
  };
  expect(renew()).toEqual([{ [path(own)]: "kept", [path(removed)]: "kept" }, undefined]);

  const skill = join(root, "skill/rookery-memory/SKILL.md");
  appendFileSync(skill, "\nNews.\n");
  expect(run(["update", "--renew"]).stdout).not.toContain("SKILL.md");
  write(".codex/config.toml", `${read(".codex/config.toml")}\n[broken`);
  expect(renew()).toEqual([
    { [path(own)]: "set aside", [path(shared)]: "renewed", [path(removed)]: "kept" },
    [expect.stringContaining("codex is not renewed")],
  ]);
  expect([own, shared, `${own}.local-MERGE`].map(read)).toEqual([text(skill), text(skill), "Mine"]);
  expect(json("setup", "claude").changes).toEqual([]);
});

test("a build notes where it came from, without credentials", () => {
  const folder = repository(scratch());
  const origin = (env = {}) =>
    JSON.parse(
      execFileSync(process.execPath, [resolve("scripts/origin.js")], {
        cwd: folder,
        env: cleanEnv(env),
        encoding: "utf8",
      }),
    );
  expect(origin()).toEqual({ source: folder, commit: git(folder, "rev-parse", "HEAD").trim() });
  for (const [remote, source] of [
    ["HTTPS://token@example.invalid/r.git?key=k", "HTTPS://example.invalid/r.git"],
    ["ssh://me:p@ss@example.invalid/r.git", "ssh://example.invalid/r.git"],
    ["git@example.invalid:r.git", "git@example.invalid:r.git"],
  ]) {
    git(folder, "config", "remote.origin.url", remote);
    expect(origin().source).toBe(source);
  }
  expect(origin({ _PACOTE_NO_PREPARE_: "git+https://me:pass@example.invalid/r.git#abc1" })).toEqual({
    source: "https://example.invalid/r.git",
    commit: "abc1",
  });
});
