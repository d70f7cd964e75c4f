import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { erasedLines, erasedOf, hasOwnLines } from "../../src/features/pages/rules/erased.js";
import { cloneOf, holders, machine, newRemote, newShop, syncAll } from "../support/machines.js";
import { exported, git, newHome, scratch, texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";

const CLEAN = "# Vault\n\nSee below.\n";
const TELLING = `${CLEAN}\nThe walrus code opens it\n`;

async function inOneHome() {
  const { human } = newHome();
  return (_, cwd) => human({ cwd });
}

async function onAServer() {
  const team = await newServer();
  return (member, cwd) => team.human(member, { cwd });
}

describe.each([
  ["in one home", inOneHome],
  ["on a server", onAServer],
])("a page that was purged %s", (_, setUp) => {
  async function purged(mend = (file) => writeFileSync(file, CLEAN)) {
    const [project, openAs] = [newShop(), await setUp()];
    async function checkout(member) {
      const root = cloneOf(project, scratch());
      const rookery = await openAs(member, root);
      await rookery.project.on();
      return { rookery, file: join(root, ".rookery/memory/vault.md") };
    }
    const a = await checkout("ann");
    writeFileSync(a.file, TELLING);
    await a.rookery.brief();
    const b = await checkout("bob");
    mend(a.file);
    await a.rookery.pages.purge("vault");
    await a.rookery.brief();
    async function expectGone() {
      expect((await b.rookery.brief({ query: "vault" })).text).not.toContain("walrus");
      for (const { rookery } of [b, a]) expect(await texts(rookery, "walrus")).toEqual([]);
      expect(JSON.stringify(await exported(a.rookery))).not.toContain("walrus");
    }
    return { a, b, expectGone };
  }

  test.each([
    ["reworded", undefined],
    ["deleted", (file) => rmSync(file)],
  ])("and %s does not return from another checkout, however that is edited around it", async (__, mend) => {
    const { b, expectGone } = await purged(mend);
    await expectGone();
    appendFileSync(b.file, "\nAsk Ann\n");
    await expectGone();
    expect((await b.rookery.project.status()).findings).toContainEqual(
      expect.objectContaining({ page: "vault.md", detail: expect.stringContaining("purged text") }),
    );
    expect(readFileSync(b.file, "utf8")).toBe(`${TELLING}\nAsk Ann\n`);

    writeFileSync(b.file, "# Vault\n\nAsk the narwhal\n");
    expect(await texts(b.rookery, "narwhal")).toEqual(["Ask the narwhal"]);
  });

  test("does not return with its line edited", async () => {
    const { b, expectGone } = await purged();
    for (const line of [
      "The walrus code opens it (done)",
      "- [x] The walrus code opens it",
      "The **walrus** code now opens it.",
      "Ann says that the walrus code\nopens it, and that nobody else has to know of that",
    ]) {
      writeFileSync(b.file, `${CLEAN}\n${line}\n`);
      await expectGone();
      expect(readFileSync(b.file, "utf8")).toContain(line);
    }
  });

  test("keeps what stayed in its file", async () => {
    const { a, expectGone } = await purged();
    await expectGone();
    expect(await texts(a.rookery, "see below")).toContain("See below.");
  });
});

test("a team that never had a page gets no hash of its lines", async () => {
  const remote = newRemote();
  const one = await machine(remote, { project: newShop(), shared: true });
  await one.rookery.project.on();
  await one.rookery.pages.write("vault", TELLING);
  one.write("vault.md", CLEAN);
  await one.rookery.pages.purge("vault");
  await one.sync({ yes: true });
  expect(remote.everything()).toContain("page.purged");
  expect(remote.everything()).not.toContain("erased");
});

test("a sync with a server replaces the old file of a purged page", async () => {
  const [team, project] = [await newServer(), newShop()];
  const [hers, his] = [cloneOf(project, scratch()), cloneOf(project, scratch())];
  const [ann, bob] = [await team.human("ann", { cwd: hers }), await team.human("bob", { cwd: his })];
  await ann.project.on();
  await ann.pages.write("vault", TELLING);
  await bob.project.on();
  await ann.pages.write("vault", CLEAN, { expectVersion: 1 });
  await ann.pages.purge("vault");
  await ann.brief();
  await bob.sync();
  expect(readFileSync(join(his, ".rookery/memory/vault.md"), "utf8")).toBe(CLEAN);
});

test.each([false, true])(
  "committed pages, which a sync leaves to git, do not bring it back (shared: %s)",
  async (shared) => {
    const [remote, project] = [newRemote(), newShop()];
    const a = await machine(remote, { project, shared });
    await a.rookery.project.on({ track: true });
    a.write("vault.md", TELLING);
    git(a.root, "add", "--all");
    git(a.root, "commit", "-m", "Add the pages");
    await a.sync({ yes: true });
    const b = await machine(remote, { project: a.root, shared });
    await b.rookery.project.on({ track: true });
    await b.sync({ yes: true });

    rmSync(join(a.pages, "vault.md"));
    await a.rookery.pages.purge("vault");
    await syncAll(a, b, a);
    const late = await b.human({ cwd: cloneOf(a.root, scratch()) });
    await late.project.on();
    for (const rookery of [b.rookery, late]) expect(await texts(rookery, "walrus")).toEqual([]);
    await syncAll(b, a);
    for (const one of [a, b]) expect(holders(one.home, "walrus")).toEqual([]);
    expect(existsSync(join(b.pages, "vault.md"))).toBe(true);
  },
);

test("a short line and a key are known again, and an edit is not taken for nobody's work", () => {
  const text = "# Vault\n- PIN 4711\nswordfish\nStaging takes 9f8Qw7Er6Ty5Ui4O since May\n";
  const purges = [{ id: "page", erased: erasedOf("page", [{ text }]) }];
  const edited = "# Vault\n- [x] PIN 4711 (done)\n~~swordfish~~ old\nTry 9f8Qw7Er6Ty5Ui4O\nStaging is down\n";
  expect(erasedLines(purges, edited, "# Vault\n")).toEqual([2, 3, 4]);
  expect(hasOwnLines(purges, "- PIN 4711 (done)", "# Vault\n")).toBe(true);
});
