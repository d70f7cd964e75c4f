import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { failures, talk } from "../harnesses/hook/talk.js";
import { put } from "../support/project.js";
import { finished, git, newHome, repository } from "../support/scratch.js";

const MINUTE = 60_000;

async function shop() {
  const place = newHome();
  const root = repository(join(place.folder, "shop"));
  put(root, { "src/db/pool.ts": "", "app/[slug]/page.tsx": "", "v1.2/notes.md": "", Makefile: "" });
  const time = { now: Date.now() };
  const as = (id, options = {}) =>
    place.agent(id, { cwd: root, clock: () => new Date(time.now), ...options });
  return { ...place, root, time, as, ann: await as("ann"), bob: await as("bob") };
}

const reserve = (who, paths, more = {}) => who.reserve({ paths, reason: "work", ...more });
const held = async (who, input = {}) =>
  (await who.reservations(input)).items.flatMap(({ paths }) => paths).toSorted();
const taken = (message = "") => ({ code: "already_reserved", message: expect.stringContaining(message) });

test("an overlap names each holder once and reserves nothing, and one's own is no conflict", async () => {
  const { ann, bob, as } = await shop();
  await reserve(ann, ["src/db/**"], { reason: "moving to cents" });
  await reserve(ann, ["app/[slug]/page.tsx"]);
  await reserve(await as("cat"), ["src/api"]);
  for (const path of ["./src/db/pool.ts", "src", "app/[slug]/page.tsx"])
    await expect(reserve(bob, [path, "free.ts"])).rejects.toMatchObject(taken("ann holds"));

  const { message, details } = await reserve(bob, ["src", "app"]).catch((error) => error);
  expect(message.match(/\b(?:ann|cat)\b/g).toSorted()).toEqual(["ann", "cat"]);
  expect([message, details.conflicts.length]).toEqual([expect.stringContaining("moving to cents"), 3]);
  expect(await held(bob)).not.toContain("free.ts");
  await reserve(bob, ["app/s/page.tsx"]);
  await reserve(ann, ["src/db/pool.ts"]);
});

test("a path is the same however it is spelled", async () => {
  const { ann, bob } = await shop();
  const cases = [
    [
      "src/db/pool.ts",
      ["SRC/Db/Pool.TS", "src//db/../db/pool.ts", "src\\db\\pool.ts", "."],
      ["src/db/pool.tsx"],
    ],
    ["src/db", ["src/db/new/deep.ts", "src/", "**/*.sql", "src/d?/x.ts"], ["src/db2/x.ts", "src/db.ts"]],
    ["src/*.ts", ["src/a.*", "**/a.ts"], ["src/db/pool.ts", "src/*.md", "*.ts"]],
    ["src/*", ["src/db/pool.ts"], ["srcs/a.ts"]],
    ["src/{a,b}.{ts,js}", ["src/b.js", "{./src,lib}/a.ts"], ["src/c.ts", "src/a.md"]],
    ["{docs,README.md}", ["docs/a.md", "readme.md"], ["doc/a.md"]],
    ["app/[slug]/page.tsx", ["app/\\[slug\\]/page.tsx", "app/*/page.tsx"], ["app/[id]/page.tsx"]],
    ["caf\u00e9.md", ["cafe\u0301.md"], ["cafe.md"]],
    ["v1.2", ["v1.2/notes.md", "**/*.md"], ["v1.20/a.md"]],
    [".github", [".github/workflows/ci.yml"], [".gitignore"]],
    ["Makefile", ["makefile"], ["**/*.ts"]],
  ];
  for (const [path, same, other] of cases) {
    await reserve(ann, [path]);
    const hits = [];
    for (const asked of [same, other].flat())
      if ((await held(bob, { paths: [asked] })).length > 0) hits.push(asked);
    expect([path, hits]).toEqual([path, same]);
    await ann.release();
  }
});

test("subfolders, links and worktrees lead to the same files, and another project does not", async () => {
  const { ann, bob, as, root, folder } = await shop();
  const tree = join(folder, "tree");
  git(root, "worktree", "add", tree);
  symlinkSync(root, join(folder, "link"));
  symlinkSync("src/db", join(root, "data"));
  await reserve(await as("ann", { cwd: join(root, "src") }), ["db/*.ts"]);
  expect(await held(ann)).toEqual(["src/db/*.ts"]);
  for (const [cwd, path] of [
    [join(root, "app"), "../src/db/pool.ts"],
    [join(root, "src/db"), "."],
    [root, join(root, "src/db/pool.ts")],
    [root, join(folder, "link/src/db/new.ts")],
    [join(folder, "link"), "src/db/new.ts"],
    [root, "data/*"],
    [tree, "src/db/pool.ts"],
    [tree, join(tree, "src/db/pool.ts")],
  ])
    await expect(reserve(await as("bob", { cwd }), [path])).rejects.toMatchObject(taken("ann"));

  await reserve(await as("bob", { cwd: repository(join(folder, "other")) }), ["src"]);
  expect(await held(bob)).toEqual(["src/db/*.ts"]);
  expect(await held(await as("bob", { cwd: folder }))).toEqual([]);
});

test("what is outside the project, empty or past a limit is refused", async () => {
  const { ann, as, folder } = await shop();
  for (const [path, problem] of [
    ["../other.ts", "outside the project"],
    [join(folder, "shop2/a.ts"), "outside the project"],
    ["~/a.ts", "outside the project"],
    ["{..,src}/a.ts", ".. in braces"],
    ["a{1..999999999}.ts", "over 64 paths"],
    ["a\0b", "not a path"],
    [" ", "is empty"],
  ])
    await expect(reserve(ann, [path])).rejects.toThrow(problem);
  await expect(
    reserve(
      ann,
      Array.from({ length: 32 }, (_, n) => `${n}-{1..64}.ts`),
    ),
  ).rejects.toThrow("past 2000");
  await expect(reserve(await as("ann", { cwd: undefined }), ["a.ts"])).rejects.toThrow(/project|repository/);
  expect(await held(ann)).toEqual([]);
});

test("reserving again extends it, and when it ends the paths are free", async () => {
  const { ann, bob, time } = await shop();
  const { id } = await reserve(ann, ["b.ts", "a.ts"]);
  time.now += 50 * MINUTE;
  const until = new Date(time.now + 120 * MINUTE).toISOString();
  expect(await reserve(ann, ["./a.ts", "b.ts"], { for: "2h" })).toMatchObject({ id, until });
  expect(await reserve(ann, ["a.ts", "b.ts"])).toMatchObject({ id, until });
  time.now += 120 * MINUTE - 1;
  await expect(reserve(bob, ["a.ts"])).rejects.toMatchObject(taken());
  time.now += 1;
  await reserve(bob, ["a.ts"]);
  expect((await ann.get(id)).status).toBe("expired");
  await expect(reserve(ann, ["a.ts", "b.ts"])).rejects.toMatchObject(taken("bob"));
});

test("its holder releases some paths or all, a human anyone's, and another agent none", async () => {
  const { ann, bob, human, root } = await shop();
  const { id } = await reserve(ann, ["a.ts", "b.ts", "src/db"]);
  expect((await ann.release({ paths: ["src"] })).released).toMatchObject([{ id, status: "active" }]);
  await reserve(bob, ["src/db"]);
  await expect(bob.release({ id, force: true })).rejects.toMatchObject({ code: "forbidden" });
  await expect(bob.release({ paths: ["a.ts"], force: true })).rejects.toMatchObject({ code: "not_found" });
  await bob.release({ force: true });

  const owner = await human({ cwd: root });
  await owner.release();
  expect(await held(bob)).toEqual(["a.ts", "b.ts"]);
  await owner.release({ paths: ["a.ts"], force: true });
  expect(await held(bob)).toEqual(["b.ts"]);
  expect((await (await human()).release({ id })).released).toMatchObject([{ status: "released" }]);
  await reserve(bob, ["."]);
});

test.each(["conversation", "worktree"])("one agent in another %s is another worker", async (kind) => {
  const { as, root, folder } = await shop();
  git(root, "worktree", "add", join(folder, "tree"));
  const [one, two] =
    kind === "worktree"
      ? [await as("ann"), await as("ann", { cwd: join(folder, "tree") })]
      : [await as("ann", { source: { session: "one" } }), await as("ann", { source: { session: "two" } })];
  const { id } = await reserve(one, ["a.ts"]);
  await expect(reserve(two, ["a.ts"])).rejects.toMatchObject(taken(`ann in another ${kind}`));
  expect([await held(one, { others: true }), await held(two, { others: true })]).toEqual([[], ["a.ts"]]);
  expect((await two.release()).released).toEqual([]);
  await expect(two.release({ id })).rejects.toMatchObject(taken("--force"));
  await two.release({ force: true });
  await reserve(two, ["a.ts"]);
});

test("of processes that race for overlapping paths in a new project, one wins", async () => {
  const { program, root, ann } = await shop();
  const code = `const [, id, cwd, path] = process.argv;
    const rookery = await open({ actor: { kind: "agent", id }, cwd });
    console.log(await rookery.reserve({ paths: [path], reason: "race" }).then(() => "won", ({ code }) => code));`;
  const racers = ["src", "src/db/**", "src/db/pool.ts", "**/*.ts"].map((path, n) =>
    program(code, `w${n}`, root, path),
  );
  const said = (await Promise.all(racers.map(finished))).map(({ stdout }) => stdout.trim());
  expect(said.toSorted()).toEqual([...Array(3).fill("already_reserved"), "won"]);
  expect(await held(ann)).toHaveLength(1);
});

test("the edit hook warns the others once, and not the holder or its subagent", async () => {
  const place = await shop();
  await reserve(await place.as("claude", { source: { session: "one" } }), ["src/db"], { reason: "cents" });
  const file = join(place.root, "src/db/pool.ts");
  const edit = { tool_name: "Edit", tool_input: { file_path: file } };
  expect(talk(place).edit(file)).toBeUndefined();
  expect(talk(place).send("PreToolUse", { ...edit, agent_id: "explorer" })).toBeUndefined();

  const other = talk(place, { session: "two" });
  expect(other.edit(join(place.root, "Makefile"))).toBeUndefined();
  expect(other.edit(file)).toMatch(/has reserved this.*by claude.*src\/db\/ \(cents\)/s);
  expect(other.edit(join(place.root, "src/db/new.ts"))).toBeUndefined();
});

test("the edit hook never blocks or fails, whatever path it is given", async () => {
  const place = await shop();
  await reserve(place.ann, ["."]);
  const edit = (file_path, session_id) => {
    const payload = { session_id, cwd: place.root, hook_event_name: "PreToolUse", tool_name: "Edit" };
    const input = JSON.stringify({ ...payload, tool_input: { file_path } });
    const { status, stdout } = place.cli(["hook", "--harness", "claude"], { input });
    expect([status, stdout]).toEqual([0, expect.not.stringMatching(/decision"|"continue"/i)]);
    return stdout.includes("has reserved this");
  };
  const paths = ["a{1..999}.txt", "Makefile/under-a-file", "x".repeat(900), "../outside.ts", "a\0b"];
  expect(paths.slice(0, -1).map((path, n) => edit(path, `s${n}`))).toEqual([true, true, true, false]);
  expect(failures(place).ok).toBe(true);
  expect(edit(paths.at(-1), "last")).toBe(false);
});

test("release frees only the paths that it covers whole, and names them", async () => {
  const { ann } = await shop();
  await reserve(ann, ["src/db/**", "app/*.ts", "v1.sql", "{a,b}.md", "lib"]);
  await expect(ann.release({ paths: ["v1.sql", "src/db/pool.ts"] })).rejects.toThrow('reserved "src/db/**"');
  for (const part of ["src/**/*.ts", "app/?.ts", "app/a*", "a.md", "lib/x"])
    await expect(ann.release({ paths: [part] })).rejects.toMatchObject({ code: "wrong_state" });
  const whole = {
    "src/db": "src/db/**",
    "**/*.ts": "app/*.ts",
    "v?.sql": "v1.sql",
    "*.md": "{a,b}.md",
    "lib/*": "lib/",
  };
  for (const [path, freed] of Object.entries(whole))
    expect((await ann.release({ paths: [path] })).released).toMatchObject([{ paths: [freed] }]);
});

test("an agent shows what it holds, and archiving it frees that", async () => {
  const { ann, bob, human, cli } = await shop();
  const { id } = await bob.todos.add({ title: "Sweep", pool: true });
  await ann.todos.claim(id);
  await reserve(ann, ["a.ts"]);
  expect(cli(["agent", "show", "ann"]).stdout).toMatch(/claimed by ann.*Sweep.*a\.ts/s);
  await (await human()).agents.archive("ann");
  await bob.todos.claim(id);
  await reserve(bob, ["a.ts"]);
});

test("another conversation's claim and reservation are named so, also from above the repository", async () => {
  const place = await shop();
  const one = await place.as("claude", { source: { session: "one" } });
  await one.todos.claim((await one.todos.add({ title: "Sweep" })).id);
  await reserve(one, ["src"]);
  expect((await one.brief()).text).toContain("claimed by claude until");
  const two = talk(place, { session: "two", cwd: place.folder });
  expect(two.start()).toContain("claimed by claude in another conversation until");
  expect(two.edit(join(place.root, "src/new/a.ts"))).toContain(
    "reservation by claude in another conversation",
  );
});
