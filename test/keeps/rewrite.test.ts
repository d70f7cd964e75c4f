import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectSettled, holders, machine, newRemote, newShop, syncAll } from "../support/machines.js";
import { put } from "../support/project.js";
import { cleanEnv, git, scratch } from "../support/scratch.js";
import { failureOf, script } from "./world.js";

function objectsIn(folder) {
  const all = ["cat-file", "--batch-all-objects", "--batch"];
  return execFileSync("git", all, { cwd: folder, env: cleanEnv(), maxBuffer: 1e8 }).toString();
}

/** What a new clone gets. */
function reachable(remote) {
  const clone = scratch();
  git(clone, "clone", "--mirror", "--no-local", remote.path, ".");
  return objectsIn(clone);
}

test("after the command that a purge names, the text is gone, and a machine that was behind keeps its work", async () => {
  const [remote, project] = [newRemote(), newShop()];
  const [a, b] = [await machine(remote, { project }), await machine(remote, { project })];
  const id = await a.remember("The zqx merger");
  await a.rookery.project.on();
  a.write("DEAL.md", "# Deal\n\nThe zqx price\n");
  put(a.keep, { "plan.md": "one\n\ntwo\n\nthree\n" });
  await syncAll(a, b, a);

  await b.revise(id, { text: "The zqx merger, again" });
  await b.remember("Committed offline");
  put(b.keep, { "plan.md": "one\n\ntwo\n\nTHREE\n" });
  await remote.away(() => failureOf(b.sync()));
  await b.remember("Not even committed");

  a.write("DEAL.md", "# Deal\n");
  await a.rookery.pages.purge("DEAL");
  put(a.keep, { "plan.md": "ONE\n\ntwo\n\nthree\n" });
  const [, command] = /`rookery (keep rewrite .*?)`/.exec((await a.rookery.purge(id)).unreachable.join())!;
  expect(a.cli(command.split(" ")).status).toBe(0);
  for (const text of [objectsIn(a.keep), reachable(remote)]) expect(text).not.toContain("zqx");

  expect((await b.sync()).conflicts.filter(({ file }) => !file.includes("DEAL"))).toEqual([]);
  await syncAll(a, b, a);
  for (const text of [objectsIn(a.keep), objectsIn(b.keep), reachable(remote)])
    expect(text).not.toContain("zqx");
  for (const one of [a, b]) {
    expect(holders(one.home, "zqx")).toEqual([]);
    expect(await one.texts()).toEqual(["Committed offline", "Not even committed"]);
    expect(readFileSync(join(one.keep, "plan.md"), "utf8")).toBe("ONE\n\ntwo\n\nTHREE\n");
    expect((await one.rookery.doctor()).ok).toBe(true);
    git(one.keep, "fsck", "--strict");
  }
  expect(git(remote.path, "log", "--patch", "--", "plan.md")).toContain("+three");
  await expectSettled(remote, a, b);
});

test("a push that comes during the rewrite is kept, and a machine can miss two rewrites", async () => {
  const remote = newRemote();
  const [a, b, late] = [await machine(remote), await machine(remote), await machine(remote)];
  const [first, second] = [await a.remember("zqx one"), await a.remember("zqx two")];
  await syncAll(a, b, late);
  await a.rookery.purge(first);
  await syncAll(a, b);
  await b.remember("In between");
  await remote.away(() => failureOf(b.sync()));
  const done = join(a.folder, "pushed");
  const push = `env -u GIT_DIR git -C '${b.keep}' push -q origin HEAD:main`;
  script(join(a.keep, ".git/hooks/pre-push"), `[ -e '${done}' ] || { touch '${done}'; ${push}; }`);

  await a.rookery.keeps.rewrite({ yes: true });
  expect(existsSync(done)).toBe(true);
  expect(await a.texts()).toEqual(["In between", "zqx two"]);
  await b.rookery.purge(second);
  await b.rookery.keeps.rewrite({ yes: true });
  await late.remember("Late");
  await syncAll(late, a, b);
  for (const one of [a, b, late]) {
    expect(await one.texts()).toEqual(["In between", "Late"]);
    expect(objectsIn(one.keep)).not.toContain("zqx");
  }
  expect(reachable(remote)).not.toContain("zqx");
});

test("a team's keep is rewritten too, by a human who agrees, and what it cannot reach is named", async () => {
  const [remote, project] = [newRemote(), newShop()];
  const ann = await machine(remote, { project, shared: true });
  const bob = await machine(remote, { project, shared: true });
  const id = await ann.remember("The zqx merger");
  for (const one of [ann, bob]) await one.sync({ yes: true });
  await bob.remember("Bob's own");
  await ann.rookery.purge(id);

  const agent = await ann.agent("codex");
  expect((await failureOf(agent.keeps.rewrite({ yes: true }))).code).toBe("forbidden");
  expect((await failureOf(ann.rookery.keeps.rewrite())).code).toBe("unconfirmed");
  const refusing = script(
    join(remote.path, "hooks/pre-receive"),
    "read old new ref; git merge-base --is-ancestor $old $new",
  );
  expect((await failureOf(ann.rookery.keeps.rewrite({ yes: true }))).message).toContain("forced pushes");
  rmSync(refusing);

  git(ann.keep, "tag", "before");
  expect((await ann.rookery.keeps.rewrite({ yes: true })).unreachable[0]).toContain("refs/tags/before");
  git(ann.keep, "tag", "--delete", "before");
  await ann.rookery.keeps.rewrite({ yes: true });
  await syncAll(bob, ann);
  for (const text of [objectsIn(ann.keep), objectsIn(bob.keep), reachable(remote)])
    expect(text).not.toContain("zqx");
  expect(await ann.texts()).toEqual(["Bob's own"]);
});

test("a purged profile value does not return from a clone in which the new history was pulled by hand", async () => {
  const remote = newRemote();
  const [a, b] = [await machine(remote), await machine(remote)];
  await a.rookery.profile.set("city", "zqx");
  await a.rookery.profile.set("name", "Ann");
  await syncAll(a, b);
  expect((await a.rookery.profile.purge("city")).unreachable.join()).toContain("keep rewrite home");
  await a.rookery.keeps.rewrite({ yes: true });
  git(
    b.keep,
    "pull",
    "--no-rebase",
    "--no-edit",
    "--allow-unrelated-histories",
    "-Xtheirs",
    "origin",
    "main",
  );
  await syncAll(b, a);
  for (const text of [objectsIn(a.keep), objectsIn(b.keep), reachable(remote)]) {
    expect(text).not.toContain("zqx");
    expect(text).toContain("Ann");
  }
});

test("what is purged before it was pushed never reaches the remote", async () => {
  const remote = newRemote();
  const a = await machine(remote);
  for (const round of ["first", "later"]) {
    const id = await a.remember(`zqx ${round}`);
    await a.remember(round);
    await remote.away(() => failureOf(a.sync()));
    await a.rookery.purge(id);
    await a.sync();
    expect(remote.everything()).not.toContain("zqx");
    expect(remote.everything()).toContain(round);
  }
  await expectSettled(remote, a);
});

test("a rewrite takes away the past of a project that was left out later", async () => {
  const [remote, project] = [newRemote(), newShop()];
  const [a, b] = [await machine(remote, { project }), await machine(remote, { project })];
  await a.remember("The zqx contract");
  await a.remember("I like tea", { global: true });
  await syncAll(a, b);
  await a.rookery.keeps.set({ removeProjects: ["shop"] });
  await a.rookery.keeps.rewrite({ yes: true });
  await syncAll(b, a);
  for (const text of [objectsIn(a.keep), objectsIn(b.keep), reachable(remote)]) {
    expect(text).not.toMatch(/zqx|"shop"/);
    expect(text).toContain("I like tea");
  }
  expect(await b.texts()).toEqual(["I like tea", "The zqx contract"]);
  await expectSettled(remote, a, b);
});
