import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  cloneOf,
  DAY,
  expectSettled,
  filesIn,
  holders,
  logOf,
  machine,
  newRemote,
  newShop,
  syncAll,
} from "../support/machines.js";
import { git } from "../support/scratch.js";

const PLAN = "# State\n\nOne: open\n\nTwo: open\n\nThree: open\n";

async function pair({ shared = false, skew = -DAY } = {}) {
  const [remote, project] = [newRemote(), newShop()];
  const [a, b] = [
    await machine(remote, { project, shared }),
    await machine(remote, { project, shared, skew }),
  ];
  await a.rookery.project.on();
  a.write("STATE.md", PLAN);
  await a.sync({ yes: true });
  await b.sync({ yes: true });
  if (shared) await b.rookery.project.on();
  return { remote, project, a, b };
}

const edit = (one, from, to, name = "STATE.md") => one.write(name, one.read(name).replace(from, to));

async function expectAgreed(remote, a, b) {
  expect(filesIn(b.pages)).toEqual(filesIn(a.pages));
  for (const one of [a, b]) await one.rookery.brief();
  await syncAll(b, a);
  await expectSettled(remote, a, b);
  expect(filesIn(b.pages)).toEqual(filesIn(a.pages));
}

test.each([false, true])("edits flow both ways and merge three-way (shared: %s)", async (shared) => {
  const { remote, a, b } = await pair({ shared });
  expect(b.read("STATE.md")).toBe(PLAN);
  expect(git(b.root, "status", "--porcelain")).toBe("");
  edit(b, "Two: open", "Two: done");
  await syncAll(b, a);
  edit(a, "One: open", "One: done");
  edit(b, "Three: open", "Three: done");
  expect((await syncAll(a, b, a)).flatMap(({ conflicts }) => conflicts)).toEqual([]);
  expect(a.read("STATE.md")).toBe(PLAN.replaceAll("open", "done"));
  edit(a, "One: done", "One: open");
  await syncAll(a, b);
  expect(b.read("STATE.md")).toContain("One: open");
  await expectAgreed(remote, a, b);
});

test("pages reach a trusted clone that is made later, also when the sync runs elsewhere", async () => {
  const { remote, project, a } = await pair();
  const c = await machine(remote);
  await c.sync();
  const root = cloneOf(project, c.folder);
  const there = await c.human({ cwd: root });
  expect((await there.brief()).text).toContain("Two: open");
  c.cli(["project", "trust"], { cwd: root });
  edit(a, "Two: open", "Two: done");
  await syncAll(a, c);
  expect(filesIn(join(root, ".rookery/memory"))).toEqual(filesIn(a.pages));
  await syncAll(a);
  await expectSettled(remote, c, a);
});

test("two edits of one line are both kept and shown, no marker reaches a brief, and later syncs go on", async () => {
  const { remote, a, b } = await pair();
  edit(a, "Two: open", "Two: shipped");
  edit(b, "Two: open", "Two: dropped");
  const [, second, first] = await syncAll(a, b, a);
  for (const [one, { conflicts }] of [
    [b, second],
    [a, first],
  ]) {
    expect(conflicts).toEqual([
      { file: join(one.pages, "STATE.md"), copy: expect.stringMatching(/STATE\.conflict-/) },
    ]);
    for (const word of ["shipped", "dropped"]) expect(holders(one.pages, `Two: ${word}`)).toHaveLength(1);
    expect((await one.rookery.brief()).text).not.toMatch(/<{7}|={7}|>{7}/);
  }
  await expectAgreed(remote, a, b);
  for (const one of [a, b]) expect(one.read("INDEX.md")).not.toContain("conflict");
  rmSync(first.conflicts[0].copy);
  await syncAll(a, b);
  expect(existsSync(second.conflicts[0].copy)).toBe(false);
});

test("new pages arrive, deleted ones go, and an edit beats a deletion", async () => {
  const { remote, a, b } = await pair();
  a.write("topics/billing.md", "# Billing\n\nMonthly\n");
  b.write("tax.md", "# Tax\n\nYearly\n");
  expect((await syncAll(a, b, a)).flatMap(({ conflicts }) => conflicts)).toEqual([]);
  for (const name of ["topics/billing.md", "tax.md"]) {
    expect(
      a
        .read("INDEX.md")
        .split("\n")
        .filter((line) => line.includes(name)),
    ).toHaveLength(1);
    rmSync(join(a.pages, name));
  }
  edit(b, "Yearly", "Quarterly", "tax.md");
  await syncAll(a, b, a);
  expect(existsSync(join(b.pages, "topics/billing.md"))).toBe(false);
  expect(a.read("tax.md")).toContain("Quarterly");
  await expectAgreed(remote, a, b);
});

test("a page that `project on` copied can be deleted before the next sync", async () => {
  const { remote, project, a } = await pair();
  a.write("tax.md", "# Tax\n");
  const c = await machine(remote);
  await syncAll(a, c);
  const { folder } = await (await c.human({ cwd: cloneOf(project, c.folder) })).project.on();
  rmSync(join(folder, "tax.md"));
  await syncAll(c, a);
  expect([folder, a.pages].filter((pages) => existsSync(join(pages, "tax.md")))).toEqual([]);
});

test.each([-3 * DAY, 3 * DAY])(
  "`project on` on both machines before the first sync is no conflict (skew %i)",
  async (skew) => {
    const [remote, project] = [newRemote(), newShop()];
    const [a, b] = [await machine(remote, { project }), await machine(remote, { project, skew })];
    for (const one of [a, b]) await one.rookery.project.on();
    a.write("STATE.md", PLAN);
    b.write("NEXT.md", "# Next\n\nShip it\n");
    expect((await syncAll(a, b, a)).flatMap(({ conflicts }) => conflicts)).toEqual([]);
    expect([b.read("STATE.md"), a.read("NEXT.md")]).toEqual([PLAN, "# Next\n\nShip it\n"]);
    await expectAgreed(remote, a, b);
  },
);

test("decisions from both machines are in DECISIONS.md once, and leave when forgotten", async () => {
  const { remote, a, b } = await pair();
  const id = await a.remember("Use SQLite", { kind: "decision" });
  await b.remember("Bill monthly", { kind: "decision" });
  expect((await syncAll(a, b, a)).flatMap(({ conflicts }) => conflicts)).toEqual([]);
  expect(a.read("DECISIONS.md").match(/Use SQLite|Bill monthly/g)).toHaveLength(2);
  expect(b.read("DECISIONS.md")).toBe(a.read("DECISIONS.md"));
  await b.rookery.forget(id);
  await syncAll(b, a);
  expect(a.read("DECISIONS.md")).not.toContain("SQLite");
  await expectAgreed(remote, a, b);
});

test("a purged decision leaves DECISIONS.md also where project memory has been switched off", async () => {
  const { a, b } = await pair();
  const id = await a.remember("Use the walrus vault", { kind: "decision" });
  await syncAll(a, b);
  expect(b.read("DECISIONS.md")).toContain("walrus");
  await a.rookery.project.off();
  await a.rookery.purge(id);
  await syncAll(a, b);
  expect(holders(b.folder, "walrus")).toEqual([]);
});

test("tracked pages are left to git", async () => {
  const [remote, project] = [newRemote(), newShop()];
  const [a, b] = [await machine(remote, { project }), await machine(remote, { project })];
  await a.rookery.project.on({ track: true });
  git(a.root, "add", "--all");
  git(a.root, "commit", "-m", "Add pages");
  await syncAll(a, b);
  git(b.root, "pull", a.root, "main");
  a.write("STATE.md", PLAN);
  a.write("tax.md", "# Tax\n");
  await syncAll(a, b, a, b, a);
  expect(git(b.root, "status", "--porcelain")).toBe("");
  await expectSettled(remote, b, a);
});

test.each([
  ["deleted", (a) => rmSync(join(a.pages, "vault.md")), () => {}],
  [
    "reworded, while the other machine was offline",
    (a) => edit(a, "walrus", "usual", "vault.md"),
    (b, remote) => remote.away(() => b.sync().catch(() => {})),
  ],
])("a page that was %s and purged does not come back", async (_, mend, meanwhile) => {
  const { remote, a, b } = await pair();
  a.write("vault.md", "# Vault\n\nSee below.\n\n## Code\n\nThe walrus code\n");
  await syncAll(a, b, a);
  mend(a);
  await a.rookery.pages.purge("vault.md");
  await meanwhile(b, remote);
  await syncAll(a, b, a);
  for (const one of [a, b]) expect(holders(one.folder, "walrus")).toEqual([]);
  await expectAgreed(remote, a, b);
});

test("an edit that races a purge is set aside, and stays out of the log", async () => {
  const { a, b } = await pair();
  a.write("vault.md", "# Vault\n\nSee below.\n\n## Code\n\nThe walrus code\n");
  await syncAll(a, b, a);
  edit(a, "walrus", "usual", "vault.md");
  await a.rookery.pages.purge("vault.md");
  edit(b, "See below", "Ask Ann", "vault.md");
  const [, { conflicts }] = await syncAll(a, b, a);
  expect(holders(b.pages, "Ask Ann").map((name) => join(b.pages, name))).toEqual(
    conflicts.map(({ copy }) => copy),
  );
  expect(conflicts).toHaveLength(1);
  for (const one of [a, b]) expect(JSON.stringify(await logOf(one))).not.toContain("walrus");
});
