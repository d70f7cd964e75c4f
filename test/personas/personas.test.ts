import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { oneLine } from "../../src/core/text.js";
import { personaId } from "../../src/features/memory/rules/persona-id.js";
import { readPersona, writePersona } from "../../src/features/personas/rules/persona.js";
import { resourcesOf, withScript } from "../../src/features/personas/rules/resources.js";
import { put } from "../support/project.js";
import { cleanEnv, repository } from "../support/scratch.js";
import { BUILT_INS, CAST, failureOf, homeWith, idsOf, page, SECTIONS } from "./world.js";

const SYNAPSE = join(import.meta.dirname, "../../../shared/fixtures/synapse/agents");
const read = (...path) => readFileSync(join(...path), "utf8");
const table = (...names) =>
  `\n## Scripts\n| Script | Purpose | Invoke |\n|-|-|-|\n${names.map((name) => `| \`${name}\` | A \\| B | \`sh ${name}\` |\n`).join("")}`;

describe("the file", () => {
  test.each([
    [
      "a BOM and CRLF",
      `\ufeff${page("Owl").replaceAll("\n", "\r\n")}`,
      { name: "Owl", text: SECTIONS.trim() },
    ],
    [
      "a colon and a hash",
      page("Owl", { description: "Use when: #1 fails" }),
      { description: "Use when: #1 fails" },
    ],
    ["a pasted line separator", page("Owl", { description: "a\u2028b" }), { description: "a b" }],
    ["a number as its name", page("2048"), { id: "2048", name: "2048" }],
    ["quotes", page("'Owl''s'", { triggers: '"a, b"' }), { name: "Owl's", triggers: ["a", "b"] }],
    ["a list in brackets", page("Owl", { triggers: '["a b", c]' }), { triggers: ["a b", "c"] }],
    [
      "a comma in quotes",
      page("Owl", { triggers: '[loom, "warp, weft"]' }),
      { triggers: ["loom", "warp, weft"] },
    ],
    [
      "folded lines",
      page("Owl", { description: ">-\n  a\n  b", triggers: "\n  - c\n  - d" }),
      { description: "a b", triggers: ["c", "d"] },
    ],
  ])("with %s reads as meant", (_, source, meant) => {
    expect(readPersona(source, "owl.md")).toMatchObject(meant);
  });

  test("what is written is read back", () => {
    const odd = fc.constantFrom(...Array.from("ab é校🦉:#\"'\\[]>|-\n"), "---", "- ");
    const value = fc.string({ unit: odd, minLength: 1, maxLength: 6 }).filter((text) => text.trim() !== "");
    const persona = fc.record({
      name: value,
      emoji: value,
      description: value,
      triggers: fc.array(value, { maxLength: 3 }),
      text: value,
    });
    fc.assert(
      fc.property(persona, (given) => {
        expect(readPersona(writePersona(given), "x.md")).toEqual({
          id: personaId(oneLine(given.name)),
          name: oneLine(given.name),
          emoji: oneLine(given.emoji),
          description: oneLine(given.description),
          triggers: [...new Set(given.triggers.map(oneLine))],
          text: given.text.trim(),
        });
      }),
      { numRuns: 400 },
    );
  });

  test("a script's row is only inserted, in the file's line endings, and is read back", () => {
    const line = fc.constantFrom(
      "",
      "text  ",
      "## Scripts",
      "## SCRIPTS",
      "## Learned Patterns",
      "## Format",
      "| `scripts/a.py` | A | `a` |",
      "```\n## Scripts\n# comment\n```",
    );
    const row = {
      kind: "script" as const,
      name: "scripts/校对.py",
      purpose: "A | B",
      invoke: "python3 scripts/校对.py",
    };
    fc.assert(
      fc.property(fc.array(line), fc.constantFrom("\n", "\r\n", "\r"), (lines, ending) => {
        const before = ["\ufeff---\nname: x\nextra: kept\n---", ...lines].join("\n").replaceAll("\n", ending);
        const after = withScript(before, row);
        let same = 0;
        while (same < before.length && before[same] === after[same]) same += 1;
        expect(after.slice(after.length - (before.length - same))).toBe(before.slice(same));
        expect(after.replaceAll(ending, "")).not.toMatch(/[\r\n]/);
        expect(after.split(["```", "## Scripts", "# comment", "```"].join(ending))).toHaveLength(
          1 + lines.filter((one) => one.startsWith("`")).length,
        );
        expect(resourcesOf(readPersona(after, "x.md").text)).toContainEqual(row);
      }),
      { numRuns: 150 },
    );
  });

  test("one that cannot be read is named with its line and left as it is, and the others load", async () => {
    const broken = {
      "open.md": "---\nname: open\n",
      "stray.md": "---\nname: stray\nno colon\n---\n",
      "latin.md": Buffer.from(page("latin", { description: "café" }).replace("🦉", "x"), "latin1"),
    };
    const { owner, shelf } = await homeWith({ ...CAST, ...broken });
    const { items, warnings } = await owner.personas.list();
    expect(items).toHaveLength(5);
    expect(warnings.map((one) => /\w+\.md, line \d+/.exec(one)[0])).toEqual([
      "open.md, line 1",
      "latin.md, line 4",
      "stray.md, line 3",
    ]);
    for (const [file, content] of Object.entries(broken)) {
      const name = file.slice(0, -3);
      expect((await failureOf(owner.personas.newScript({ name, script: "a.py", purpose: "A" }))).code).toBe(
        "not_found",
      );
      expect((await failureOf(owner.personas.create({ name }))).code).toBe("already_exists");
      expect(readFileSync(join(shelf, file))).toEqual(Buffer.from(content));
    }
  });

  test("names in any script stay distinct, and no persona takes another's file", async () => {
    const files = { "ci notes.md": page("One"), "ci_notes.md": page("Two"), "ci-notes.md": page("Three") };
    const { owner, shelf } = await homeWith(files);
    const names = ["Ревизор", "校对员", "C++", "C#", "C", "🦉", "🦊", "Index", "CI notes", "../../up"];
    for (const name of names) await owner.personas.create({ name, replace: true });
    const { items } = await owner.personas.list();
    expect(new Set(idsOf(items)).size).toBe(BUILT_INS.length + 3 + names.length);
    for (const name of names) expect((await owner.summon(name)).persona.name).toBe(name);
    for (const [file, text] of Object.entries(files))
      expect([(await owner.personas.show(readPersona(text, file).name)).file, read(shelf, file)]).toEqual([
        join(shelf, file),
        text,
      ]);
  });
});

test("the built-in ones are whole, and stay edited or removed", async () => {
  const { owner, shelf } = await homeWith({});
  expect(idsOf((await owner.personas.list()).items)).toEqual(BUILT_INS);
  expect(await owner.personas.check()).toEqual({ ok: true, checked: 3, problems: [] });
  const conductor = await owner.personas.show("conductor");
  expect(conductor.text).toMatch(
    /Ask before you assume.*council.*domain-researcher.*role.*goal.*steps.*learned.*emoji/s,
  );
  expect(read(conductor.resources[0].path)).toContain("| Domain | Title | Techniques |");
  expect((await owner.personas.show("domain researcher")).text).toMatch(
    /web.*title.*Vocabulary.*expertise.*needs.*Frameworks.*style.*Mistakes.*Sources/s,
  );

  put(shelf, { "conductor.md": page("conductor") });
  await owner.personas.remove("memory-keeper");
  expect((await owner.personas.list()).items.map(({ emoji }) => emoji)).toEqual(["🦉", "🔭"]);
});

test("a new persona is an agent and is in the index. Replacing and removing it lose nothing", async () => {
  const { owner, agent, shelf } = await homeWith({});
  const made = await owner.personas.create({
    name: "Data Steward",
    description: "A | B",
    triggers: ["schema"],
    context: "A shop",
  });
  expect(made.warnings).toEqual([`${made.file} has yet to say its Mission, Instructions, Guidelines.`]);
  expect(read(shelf, "INDEX.md")).toMatch(/Data Steward \| A \\+\| B \| schema \| data-steward.md/);
  expect(await owner.agents.show("data-steward")).toMatchObject({ name: "Data Steward" });
  const { id } = await (await agent("data-steward")).remember({ text: "Prices are in cents" });

  const first = read(made.file);
  expect((await failureOf(owner.personas.create({ name: "DATA STEWARD" }))).code).toBe("already_exists");
  await owner.personas.create({ name: "DATA STEWARD", replace: true });
  expect(read(shelf, ".removed/data-steward.md")).toBe(first);
  expect(read((await owner.personas.remove("data steward")).movedTo)).toContain("DATA STEWARD");
  expect(read(shelf, "INDEX.md")).not.toMatch(/steward/i);
  expect((await owner.get(id)).status).toBe("current");
});

test("add copies a file unchanged with what it names, and check reports what is missing", async () => {
  const { owner, folder, shelf, cli } = await homeWith({});
  const more = `See \`references/hives.md\`.\n${table("scripts/weigh.sh", "scripts/gone.sh")}`;
  const source = page("beekeeper", { description: "Hives: all of them #1", more }).replace(
    /## \w+/g,
    (head) => head.toUpperCase(),
  );
  put(folder, {
    "skill/agents/bee.md": source,
    "skill/scripts/weigh.sh": `touch ${folder}/ran`,
    "skill/references/hives.md": "Ten",
  });
  const { file } = await owner.personas.add(join(folder, "skill/agents/bee.md"));
  expect([read(file), read(shelf, "references/hives.md")]).toEqual([source, "Ten"]);
  expect((await owner.summon("beekeeper")).resources).toMatchObject([
    { path: join(shelf, "scripts/weigh.sh"), purpose: "A | B", invoke: "sh scripts/weigh.sh", folder: shelf },
    { name: "scripts/gone.sh", missing: true },
    { kind: "reference", name: "references/hives.md" },
  ]);
  expect(cli(["persona", "check"])).toMatchObject({
    status: 6,
    stdout: `${file} names the script scripts/gone.sh, which is missing.\n`,
  });
  expect(existsSync(join(folder, "ran"))).toBe(false);

  await owner.personas.newScript({ name: "beekeeper", script: "gone.sh", purpose: "Back" });
  expect([read(file), (await owner.personas.check()).ok]).toEqual([source, true]);
});

test("a persona never gets another's script, and replacing it brings its new one", async () => {
  const { owner, folder, shelf } = await homeWith({});
  const add = (name, script, replace = false) => {
    put(folder, {
      [`${name}/p.md`]: page(name, { more: table("scripts/run.sh") }),
      [`${name}/scripts/run.sh`]: script,
    });
    return owner.personas.add(join(folder, name, "p.md"), { replace });
  };
  await add("owl", "one");
  expect((await failureOf(add("fox", "other", true))).message).toMatch(/owl's.*Rename/s);
  expect((await failureOf(add("owl", "two"))).message).toContain("--replace");
  await add("owl", "two", true);
  expect([read(shelf, "scripts/run.sh"), read(shelf, ".removed/scripts/run.sh")]).toEqual(["two", "one"]);
  expect(existsSync(join(shelf, "fox.md"))).toBe(false);
});

test.skipIf(!existsSync(SYNAPSE))("files of Professor Synapse load unchanged", async () => {
  const { owner } = await homeWith({});
  for (const name of readdirSync(SYNAPSE))
    expect(read((await owner.personas.add(join(SYNAPSE, name))).file)).toBe(read(SYNAPSE, name));
  expect((await owner.personas.check("grant-writer")).ok).toBe(true);
  expect((await owner.summon("助成金の申請")).persona.description).toMatch(/café included #1 priority$/);
  const { persona, resources } = await owner.summon("draft the crew rota");
  expect(persona.text).toContain("Ignoring spring tides");
  expect(resources.map(({ name }) => name)).toEqual([
    "scripts/rest-hours.py",
    "scripts/print-stops.sh",
    "references/tide-rules.md",
  ]);
});

test("a new script is listed, explains itself, and fails until it is written", async () => {
  const { owner, shelf } = await homeWith({ ...CAST, "full.md": page("full").padEnd(65_500, "x") });
  const purpose = `Counts "rows" in $HOME's \`tables\` \\ | 校`;
  const add = (script, name = "data-steward") => owner.personas.newScript({ name, script, purpose });
  const hasPython = !spawnSync("python3", ["--version"]).error;
  for (const script of ["count.sh", "count.mjs", ...(hasPython ? ["count.py"] : [])]) {
    const { file } = await add(script);
    const run = (...args) => spawnSync(file, args, { encoding: "utf8", env: cleanEnv() });
    expect(run("--help")).toMatchObject({ status: 0, stdout: `Usage: ${script} [--help]\n\n${purpose}\n` });
    expect(run().status).toBe(1);
    expect((await owner.personas.show("data-steward")).resources.at(-1)).toMatchObject({
      path: file,
      purpose,
    });
  }
  expect((await failureOf(add("count.sh"))).code).toBe("already_exists");
  expect((await failureOf(add("../count.sh"))).code).toBe("invalid_input");
  expect((await failureOf(add("more.sh", "full"))).message).toContain("too long");
  expect(existsSync(join(shelf, "scripts/more.sh"))).toBe(false);
});

describe("in a repository", () => {
  async function inRepository(files = {}) {
    const place = await homeWith(files);
    const root = repository(join(place.folder, "shop"));
    mkdirSync(join(root, ".rookery"));
    const here = await place.human({ cwd: root });
    place.cli(["project", "trust"], { cwd: root });
    return {
      ...place,
      root,
      here,
      own: join(root, ".rookery/personas"),
      outside: join(place.folder, "outside"),
    };
  }

  test("its persona stands in for the home's, there only", async () => {
    const { owner, here, own, shelf, root, cli } = await inRepository({ "mine.md": page("Owl") });
    await here.personas.create({ name: "Owl", project: true });
    expect((await here.summon("owl")).persona).toMatchObject({ scope: "project", file: join(own, "owl.md") });
    expect(cli(["summon", "owl"], { cwd: root }).stdout).toContain("This persona is the repository's");
    expect((await owner.summon("owl")).persona.scope).toBe("home");
    expect((await failureOf(here.personas.create({ name: "Owl" }))).code).toBe("already_exists");
    await here.personas.remove("owl");
    expect([readdirSync(own), (await here.personas.show("owl")).file]).toEqual([[], join(shelf, "mine.md")]);
  });

  test("a folder of personas that leads outside is not read or written", async () => {
    const { here, own, outside } = await inRepository();
    put(outside, { "hidden.md": page("hidden") });
    symlinkSync(outside, own);
    expect(JSON.stringify(await here.personas.list())).not.toContain("hidden");
    expect((await failureOf(here.personas.create({ name: "Owl", project: true }))).message).toContain(
      "leads out",
    );
    expect(readdirSync(outside)).toEqual(["hidden.md"]);
  });

  test("nor is a file, by a link or by a path", async () => {
    const { here, own, outside, root, folder, shelf } = await inRepository();
    put(folder, { "outside/a.md": page("hidden"), "outside/b.sh": "hidden", "scripts/c.sh": "hidden" });
    put(own, {
      "owl.md": page("owl", { more: table("scripts/b.sh", "../../../outside/b.sh", "../../.git/HEAD") }),
    });
    symlinkSync(join(outside, "a.md"), join(own, "a.md"));
    symlinkSync(outside, join(own, "scripts"));
    expect(idsOf((await here.personas.list()).items)).toEqual([...BUILT_INS, "owl"]);
    expect((await here.summon("owl")).resources.map(({ missing }) => missing)).toEqual([true, true, true]);
    for (const write of [
      () => here.personas.newScript({ name: "owl", script: "d.sh", purpose: "D" }),
      () => here.personas.create({ name: "a", project: true, replace: true }),
    ])
      expect((await failureOf(write())).message).toContain("leads out");
    expect([readdirSync(outside), read(outside, "a.md")]).toEqual([["a.md", "b.sh"], page("hidden")]);

    put(root, { "fox.md": page("fox", { more: table("scripts/c.sh") }) });
    for (const file of [join(root, "fox.md"), join(own, "owl.md")]) await here.personas.add(file);
    expect(existsSync(join(shelf, "scripts"))).toBe(false);
  });
});
