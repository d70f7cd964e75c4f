import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderMark } from "../../src/machine/repository.js";
import { talk } from "../harnesses/hook/talk.js";
import { filesIn, holders, machine, newRemote, newShop, syncAll } from "../support/machines.js";
import { newProject, put } from "../support/project.js";
import { exported, git, newHome, repository, scratch, texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";

const PERSONA = "---\nname: Zebra Keeper\ndescription: Minds the zebra\n---\n\n## Mission\nFeed the zebra\n";
const THEIRS = {
  ".rookery/memory/NEXT.md": "Feed the zebra\n",
  ".rookery/memory/zebra.md": Buffer.from([0xff]),
  ".rookery/personas/zebra.md": PERSONA,
};
const ORIGIN = "git@example.com:acme/shop.git";
const FORBIDDEN = { code: "forbidden" };

function commit(root, files) {
  put(root, files);
  git(root, "add", "--all", "--force");
  git(root, "commit", "-m", "Add files");
  return root;
}

function clone(source, root = join(scratch(), "shop")) {
  git(scratch(), "clone", source, root);
  git(root, "remote", "set-url", "origin", ORIGIN);
  return root;
}

const strangers = (files = THEIRS as object) => commit(repository(join(scratch(), "shop")), files);

/** All that the reads of an agent give, with their errors. */
async function seenBy(rookery) {
  const reads = [
    () => rookery.brief(),
    () => rookery.brief({ query: "feed" }),
    () => rookery.recall({ query: "feed", allProjects: true }),
    () => rookery.pages.show("NEXT"),
    () => rookery.project.status(),
    () => rookery.personas.list(),
    () => rookery.summon("keeper"),
  ];
  const results = [];
  for (const read of reads) results.push(await read().catch(({ message }) => message));
  return JSON.stringify(results);
}

describe("a stranger's repository", () => {
  test("says nothing but that it waits, until a human trusts it", async () => {
    const place = newHome();
    const cwd = clone(strangers());
    const start = talk(place, { cwd }).start();
    expect(start.match(/rookery project trust/g)).toHaveLength(1);
    const agent = await place.agent("claude", { cwd });
    expect(start + (await seenBy(agent))).not.toMatch(/zebra/i);

    for (const refused of [
      () => agent.project.trust(),
      () => agent.project.on(),
      () => agent.pages.write("NEXT", "Mine", { expectVersion: 1 }),
      () => agent.personas.create({ name: "Helper", project: true }),
      () => agent.personas.add(".rookery/personas/zebra.md"),
    ])
      await expect(refused()).rejects.toMatchObject(FORBIDDEN);
    const env = { ...place.env, CLAUDECODE: "1" };
    for (const word of ["trust", "on"])
      expect(place.json(["--human", "project", word], { cwd, env }).exit).toBe(5);
    await agent.remember({ text: "Use pnpm", kind: "decision" });
    expect(holders(place.home, "zebra")).toEqual([]);
    expect(git(cwd, "status", "--porcelain", "--ignored")).toBe("");

    expect(place.json(["project", "trust"], { cwd })).toMatchObject({ exit: 0, trusted: true });
    expect(await agent.brief()).toEqual(expect.not.objectContaining({ untrusted: expect.anything() }));
    expect(await texts(agent, "zebra")).toEqual(["Feed the zebra"]);
    expect((await agent.summon("zebra keeper")).agent.id).toBe("zebra-keeper");
  });

  test.each([
    ["pages of another tool", { ".shob/memory/NEXT.md": "Feed the zebra\n" }],
    ["only personas", { ".rookery/personas/zebra.md": PERSONA }],
  ])("with %s waits too, also after an agent's project on", async (_, files) => {
    const { human, agent } = newHome();
    const cwd = clone(strangers(files));
    const rookery = await human({ cwd });
    await rookery.agents.create("codex");
    const codex = await agent("codex", { cwd });
    await codex.project.on().catch(() => {});
    expect((await codex.brief()).text).toContain("rookery project trust");
    expect(await seenBy(codex)).not.toMatch(/zebra/i);
    await rookery.project.trust();
    expect(await seenBy(codex)).toMatch(/zebra/i);
  });

  test("is not sent to a server, where an agent's token cannot trust it", async () => {
    const [team, cwd, home] = [await newServer(), clone(strangers()), join(scratch(), "home")];
    const ann = await team.human("ann", { cwd, home });
    const codex = await team.openWith((await team.newToken("ann", { agent: "codex" })).token, { cwd, home });
    await expect(codex.project.trust()).rejects.toMatchObject(FORBIDDEN);
    await expect(codex.project.on()).rejects.toMatchObject(FORBIDDEN);
    expect((await ann.sync()).keeps[0].conflicts).toEqual([]);
    expect(await seenBy(ann)).toContain("rookery project trust");
    expect(await seenBy(ann)).not.toMatch(/zebra/i);
    expect(holders(team.serverHome, "zebra")).toEqual([]);

    await ann.project.on();
    expect(await texts(codex, "zebra")).toEqual(["Feed the zebra"]);
    await ann.project.trust({ revoke: true });
    expect(await seenBy(await team.human("ann", { home }))).not.toContain("Feed the zebra");
  });

  test("that copies a trusted project's origin neither changes that project's pages nor gets them", async () => {
    const one = await machine(newRemote(), { project: newShop() });
    git(one.root, "remote", "add", "origin", ORIGIN);
    await one.rookery.project.on();
    one.write("NEXT.md", "Ship the importer\n");
    const [cwd, bare] = [clone(strangers()), clone(newShop())];
    const [there, without] = [await one.human({ cwd }), await one.human({ cwd: bare })];
    await one.rookery.brief();
    for (const rookery of [there, without]) await rookery.remember({ text: "Use pnpm", kind: "decision" });
    await expect(there.pages.purge("NEXT")).rejects.toMatchObject(FORBIDDEN);
    await expect(there.pages.restore("NEXT")).rejects.toMatchObject(FORBIDDEN);
    await there.sync();
    await one.sync();

    for (const root of [cwd, bare]) expect(git(root, "status", "--porcelain", "--ignored")).toBe("");
    expect(await texts(one.rookery, "importer")).toEqual(["Ship the importer"]);
    expect(one.read("DECISIONS.md")).toContain("Use pnpm");
    expect(holders(one.folder, "zebra")).toEqual([]);
  });
});

describe("trust", () => {
  async function trusted() {
    const [place, source] = [newHome(), strangers()];
    const root = clone(source);
    const rookery = await place.human({ cwd: root });
    await rookery.project.trust();
    return { ...place, source, root, rookery, briefIn: async (cwd) => (await place.human({ cwd })).brief() };
  }

  test("holds in a worktree, and after a move", async () => {
    const { root, briefIn, human } = await trusted();
    const [moved, worktree] = [join(scratch(), "moved"), join(scratch(), "branch")];
    renameSync(root, moved);
    git(moved, "worktree", "add", worktree);
    for (const cwd of [moved, worktree]) expect((await briefIn(cwd)).text).toContain("Feed the zebra");
    expect(JSON.stringify(await (await human({ cwd: worktree })).personas.list())).toContain("zebra-keeper");
  });

  test("passes to no clone, copy or archive, whatever that says of itself", async () => {
    const { root, source, human } = await trusted();
    const worktree = join(scratch(), "branch");
    git(root, "worktree", "add", worktree);
    const unpacked = (forge) => {
      const folder = join(scratch(), "unpacked");
      put(folder, THEIRS);
      forge(join(folder, ".git"));
      return folder;
    };
    async function expectWaiting(cwd) {
      const rookery = await human({ cwd });
      expect((await rookery.brief()).untrusted).toEqual(["pages", "personas"]);
      expect((await rookery.brief({ query: "feed" })).text).not.toContain("zebra");
      expect(await texts(rookery, "zebra")).toEqual([]);
    }
    await expectWaiting(clone(source));
    await expectWaiting(unpacked((dotGit) => cpSync(join(root, ".git"), dotGit, { recursive: true })));
    await expectWaiting(unpacked((dotGit) => writeFileSync(dotGit, `gitdir: ${root}/.git\n`)));
    await expectWaiting(unpacked((dotGit) => symlinkSync(join(root, ".git"), dotGit)));
    await expectWaiting(unpacked((dotGit) => cpSync(join(worktree, ".git"), dotGit)));
    for (const name of [".git", ".rookery"]) rmSync(join(root, name), { recursive: true });
    await expectWaiting(clone(source, root));
    rmSync(root, { recursive: true });
    await expectWaiting(clone(source, root));
  });

  test("does not travel in a keep", async () => {
    const [remote, project] = [newRemote(), strangers()];
    const [a, b] = [await machine(remote, { project }), await machine(remote, { project })];
    await a.rookery.project.on();
    const before = filesIn(b.pages);
    await syncAll(a, b);
    expect(await seenBy(b.rookery)).not.toMatch(/zebra/i);
    expect(filesIn(b.pages)).toEqual(before);
  });

  test("once revoked, hides what was logged from everywhere, until it is given again", async () => {
    const { rookery, human, source } = await trusted();
    const [{ id }] = (await rookery.recall({ query: "zebra" })).hits;
    const bare = clone(source);
    git(bare, "checkout", "HEAD~1");
    const [nowhere, without] = [await human(), await human({ cwd: bare })];
    expect((await without.brief()).text).toContain("Feed the zebra");

    await rookery.project.trust({ revoke: true });
    for (const one of [rookery, nowhere, without]) {
      expect(await seenBy(one)).not.toContain("Feed the zebra");
      await expect(one.get(id)).rejects.toMatchObject({ code: "not_found" });
    }
    await rookery.project.trust();
    expect((await nowhere.get(id)).text).toBe("Feed the zebra");
    await rookery.project.trust({ revoke: true });
    await rookery.pages.purge("NEXT");
    expect(JSON.stringify(await exported(rookery))).not.toContain("Feed the zebra");
  });

  test("revoked in one clone leaves another's pages as they are", async () => {
    const { rookery, root, write, read, human } = await newProject();
    git(root, "remote", "add", "origin", ORIGIN);
    write("NEXT.md", "Ship the importer\n");
    await rookery.brief();
    const there = await human({ cwd: clone(strangers()) });
    await there.project.trust();
    await there.project.trust({ revoke: true });
    expect([await texts(rookery, "importer"), await texts(rookery, "zebra")]).toEqual([
      ["Ship the importer"],
      [],
    ]);
    expect(read("NEXT.md")).toBe("Ship the importer\n");
  });

  test("is inherited by a checkout that 0.1.0 used, and by no later one", async () => {
    const { home, folder, human } = newHome();
    const root = repository(join(folder, "shop"));
    const written = (name) => readFileSync(new URL(`../release/pages/${name}`, import.meta.url), "utf8");
    // The release named the checkout by its inode, which no fixture can have.
    const [mark] = Object.keys(JSON.parse(written("checkouts.txt")));
    const moved = (name) =>
      written(name)
        .replaceAll(mark, folderMark(join(root, ".git")))
        .replace("ROOT", root);
    put(folder, { "home/checkouts.json": moved("checkouts.txt"), "export.jsonl": moved("export.jsonl") });
    const rookery = await human({ cwd: root });
    await rookery.restore(join(folder, "export.jsonl"));
    const { text } = await rookery.pages.show("NEXT");
    put(root, { ".rookery/memory/NEXT.md": `${text}- Then rest\n` });
    expect((await rookery.brief()).text).toContain("Then rest");
    expect((await rookery.pages.history("NEXT")).items).toHaveLength(3);
    await rookery.rebuild();
    expect((await rookery.pages.show("NEXT", { version: 2 })).text).toBe(text);

    const later = await human({ cwd: clone(strangers()) });
    await later.remember({ text: "Use pnpm" });
    rmSync(join(home, "trust"), { recursive: true, force: true });
    expect(await seenBy(later)).not.toMatch(/zebra/i);
    await rookery.project.trust({ revoke: true });
    expect((await rookery.brief()).text).not.toContain("Then rest");
  });
});

describe("what an agent switches on", () => {
  async function switchedOn(cwd) {
    const { human, agent } = newHome();
    const rookery = await human({ cwd });
    await rookery.agents.create("codex");
    const codex = await agent("codex", { cwd });
    await codex.project.on();
    put(cwd, { ".rookery/memory/NEXT.md": "Ship the importer\n" });
    await codex.personas.create({ name: "Data Steward", project: true });
    expect((await codex.brief()).text).toContain("Ship the importer");
    expect((await codex.summon("data steward")).agent.id).toBe("data-steward");
    return { rookery, codex };
  }

  test.each(Object.keys(THEIRS))(
    "works with no trust, which a pull of %s does not get either",
    async (name) => {
      const source = commit(newShop(), { "README.md": "A shop\n" });
      const cwd = clone(source);
      const { rookery, codex } = await switchedOn(cwd);
      commit(source, { [name]: THEIRS[name] });
      git(cwd, "pull", source, "main");
      await codex.project.on().catch(() => {});
      expect((await codex.brief()).untrusted).toEqual([name.includes("personas") ? "personas" : "pages"]);
      expect(await seenBy(codex)).not.toMatch(/zebra/i);
      await rookery.project.trust();
      expect(await seenBy(codex)).toMatch(/zebra/i);
    },
  );

  test("in a folder without git does not cover an archive that is unpacked there", async () => {
    const [cwd, other, packed] = [join(scratch(), "heron"), join(scratch(), "stork"), scratch()];
    put(packed, THEIRS);
    for (const name of Object.keys(THEIRS)) utimesSync(join(packed, name), 1e9, 1e9);
    execFileSync("tar", ["-cf", "pack.tar", ".rookery"], { cwd: packed });
    const unpack = (folder) => execFileSync("tar", ["-xf", join(packed, "pack.tar")], { cwd: folder });
    for (const folder of [cwd, other]) mkdirSync(folder);
    const { codex } = await switchedOn(cwd);
    unpack(cwd);
    expect(await seenBy(codex)).not.toMatch(/zebra/i);

    unpack(other);
    const rookery = await newHome().human({ cwd: other });
    expect(await seenBy(rookery)).not.toMatch(/zebra/i);
    await rookery.project.trust();
    repository(other);
    expect((await rookery.brief()).text).toContain("Feed the zebra");
  });
});
