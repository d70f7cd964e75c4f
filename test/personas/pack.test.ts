import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { newHome, repository, texts } from "../support/scratch.js";

async function packer() {
  const made = newHome();
  const rookery = await made.human({ cwd: made.folder });
  await rookery.personas.list();
  function put(name, text, folder = join(made.home, "personas")) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  async function pack(input = {}, by = rookery) {
    const result = await by.packSkill(input);
    const entries = Object.entries(unzipSync(readFileSync(result.file)));
    const files = Object.fromEntries(
      entries.map(([path, bytes]) => [path.replace("rookery-conductor/", ""), Buffer.from(bytes).toString()]),
    );
    return { ...result, files, paths: entries.map(([path]) => path), all: Object.values(files).join("\n") };
  }
  return { ...made, rookery, put, pack };
}

const persona = (name, body = "") => `---\nname: ${name}\n---\n\n## Context\n${body}\n`;

test("the pack is a skill that Claude's apps take, and holds every file that it names", async () => {
  const { rookery, pack, put } = await packer();
  for (const name of ["Ревизор", "校对员", "Skill", "Baker"]) await rookery.personas.create({ name });
  await rookery.personas.newScript({ name: "Baker", script: "rise.sh", purpose: "Times the dough" });
  put("nested.md", persona("Nested", "`references/a/SKILL.md` `references/größe.md` `references/gone.md`"));
  put("references/a/SKILL.md", "x");
  put("references/größe.md", "x");
  await rookery.personas.remove("conductor");

  const { files, paths, warnings, personas } = await pack();
  for (const path of paths) expect(path).toMatch(/^rookery-conductor\/[\w./-]+$/);
  expect(paths.filter((path) => /\/skill\.md$/i.test(path))).toEqual(["rookery-conductor/SKILL.md"]);
  expect(parse(files["SKILL.md"].split("---\n")[1])).toEqual({
    name: "rookery-conductor",
    description: expect.stringMatching(/^[^<>]{1,200}$/),
  });
  const named = new Set(files["SKILL.md"].match(/[\w/-]+\.md/g));
  expect([personas, named.size]).toEqual([7, 10]);
  expect(Object.keys(files).toSorted()).toEqual(
    [...named, "SKILL.md", "personas/scripts/rise.sh"].toSorted(),
  );
  expect(warnings).toEqual(
    ["SKILL.md is left out", "größe.md is left out", "gone.md is missing"].map((text) =>
      expect.stringContaining(text),
    ),
  );
});

test("it has this project's personas, patterns and memory, and no path of this machine", async () => {
  const { rookery, human, folder, pack, put } = await packer();
  const shop = await human({ cwd: repository(join(folder, "shop")) });
  const blog = await human({ cwd: repository(join(folder, "blog")) });
  await shop.personas.create({ name: "Grocer", project: true, context: "`references/domains.md`" });
  put("references/domains.md", "Another", join(folder, "shop/.rookery/personas"));
  await shop.remember({ text: "The shop sells pears" });
  await blog.remember({ text: "The blog is static" });
  await shop.learn({ title: "Weigh", persona: "grocer", triggers: ["fruit"], worked: "Tare first" });
  await rookery.learn({ title: "Guess", everyone: true, mistake: "Assumed", why: "Old", instead: "Look" });

  const { files, all, warnings } = await pack({}, shop);
  expect(files["memory.md"]).toContain("sells pears");
  expect(files["patterns.md"]).toMatch(/## For grocer[^#]*### Patterns[^#]*Tare first/);
  expect(files["patterns.md"]).toMatch(/## For everyone[^#]*### Anti-patterns[^#]*Instead: Look/);
  expect(files["personas/grocer-persona.md"]).toContain("name: Grocer");
  expect(warnings).toEqual([expect.stringContaining("another file is personas/references/domains.md")]);
  expect(all).not.toContain(folder);
  expect(all).not.toContain("static");
  expect((await pack({ allProjects: true }, shop)).all).toContain("static");
});

test("private and direct records go in only on request, and only those that the caller may read", async () => {
  const { agent, folder, pack, json } = await packer();
  for (const id of ["ada", "bob"]) json(["agent", "add", id]);
  const [ada, bob] = [await agent("ada", { cwd: folder }), await agent("bob", { cwd: folder })];
  await ada.remember({ text: "mark-open" });
  await ada.remember({ text: "mark-private", private: true });
  await ada.remember({ text: "mark-pattern", kind: "pattern", private: true });
  await ada.remember({ text: "mark-direct", to: ["bob"] });
  await bob.remember({ text: "mark-bobs", private: true });
  await ada.forget((await ada.remember({ text: "mark-forgotten" })).id);
  expect(json(["todo", "add", "mark-todo", "--as", "ada", "--visibility", "private"]).exit).toBe(0);

  const marks = async (input, by = ada) => (await pack(input, by)).all.match(/(?<=mark-)\w+/g).toSorted();
  expect(await marks({})).toEqual(["open"]);
  expect((await pack()).all.match(/mark-\w+/g)).toEqual(["mark-open"]);
  expect(await marks({ private: true })).toEqual(["direct", "open", "pattern", "private", "todo"]);
});

test("secrets are masked in every file, and hide nothing else", async () => {
  const { rookery, pack, put, json } = await packer();
  await rookery.remember({ text: "Pears are ripe" });
  await rookery.remember({ text: "The password is `hunter22a`" });
  await rookery.remember({ text: "hunter22b", key: "db-password" });
  await rookery.remember({ text: "-----BEGIN PRIVATE KEY-----\nhunter22c" });
  await rookery.remember({ text: "Plums are ripe" });
  await rookery.learn({ title: "Log in", triggers: ["db"], worked: "mysql -phunter22d" });
  expect(json(["profile", "set", "api key", "hunter22e"]).exit).toBe(0);
  put("admin.md", persona("Admin", "Use token: hunter22f and `scripts/in.sh`"));
  put("scripts/in.sh", "DB_PASSWORD=hunter22g\n");

  const { all, warnings } = await pack();
  expect(all.match(/hunter22\w/g)).toBeNull();
  expect(all.match(/\w+ are ripe/g)).toHaveLength(2);
  expect(warnings).toEqual(
    ["admin.md", "in.sh"].map((name) => expect.stringContaining(`${name} seems to hold`)),
  );
});

test("the example in its SKILL.md imports as it stands", async () => {
  const { pack } = await packer();
  const other = newHome();
  writeFileSync(join(other.folder, "back.md"), (await pack()).files["SKILL.md"]);
  expect(other.json(["import", "back.md"])).toMatchObject({ exit: 0, imported: 5, skipped: 0 });
  const rookery = await other.human();
  expect((await rookery.summon("A Name")).patterns).toHaveLength(2);
  expect(await texts(rookery, "decided")).toEqual(["What was decided"]);
});

test("it replaces an earlier pack but no other file, and tells of more files than the apps take", async () => {
  const { cli, folder, put, home } = await packer();
  writeFileSync(join(folder, "notes.md"), "Mine");
  expect(cli(["skill", "pack", "notes.md"]).status).toBe(4);
  expect(readFileSync(join(folder, "notes.md"), "utf8")).toBe("Mine");
  for (let n = 0; n < 195; n++) put(`p${n}.md`, persona(`P${n}`));
  expect(cli(["skill", "pack"]).stdout).toContain("201 files");
  rmSync(join(home, "personas/p0.md"));
  expect(cli(["skill", "pack"]).stdout).toMatch(/^Packed 196 personas.*rookery-conductor\.skill\n$/);
});
