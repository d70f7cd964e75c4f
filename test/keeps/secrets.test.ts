import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { machine, newRemote, newShop } from "../support/machines.js";
import { put } from "../support/project.js";
import { git } from "../support/scratch.js";

const token = (mark) => ["ghp", `${mark}B3dE6gH9jK2mN5pQ8sT1vW4yZ7aC0eF3hJ6`].join("_");
const SECRET = token("a");

async function sharing() {
  const remote = newRemote();
  const ann = await machine(remote, { project: newShop(), shared: true });
  await ann.sync({ yes: true });
  async function stopped(input = {}) {
    const tip = remote.tip();
    const error = await ann.sync(input).catch((thrown) => thrown);
    expect(error.code).toBe("secret_found");
    expect(JSON.stringify([error.message, error.details])).not.toContain(SECRET.slice(5));
    expect(remote.tip()).toBe(tip);
    return error;
  }
  return { remote, ann, stopped };
}

test("a private keep is never scanned", async () => {
  const remote = newRemote();
  const ann = await machine(remote);
  await ann.remember(`Deploy with ${SECRET}`);
  put(ann.keep, { "env.txt": token("b") });
  await ann.sync();
  for (const secret of [SECRET, token("b")]) expect(remote.everything()).toContain(secret);
});

test("a secret in a record stops the sync until it is purged, made private or allowed", async () => {
  const { remote, ann, stopped } = await sharing();
  const [forgotten, reworded] = [
    await ann.remember(`Deploy with ${SECRET}`),
    await ann.remember(`Log in with ${SECRET}`),
  ];
  const todo = await ann.rookery.todos.add({ title: "Rotate", pool: true, description: token("b") });
  await ann.remember(`Not scanned: ${token("c")}`, { visibility: "private" });
  const { status, stdout, stderr } = ann.cli(["sync"]);
  expect(status).toBe(6);
  expect(stdout + stderr).not.toContain(SECRET.slice(5));
  expect(stderr).toMatch(/purge[^]*--private[^]*--allow/);

  await ann.rookery.forget(forgotten);
  await ann.revise(reworded, { text: "Log in with the usual token" });
  const { findings } = (await stopped()).details;
  expect(findings.map(({ place }) => place.split(" ")[0])).toEqual(["memory", "memory", "todo"]);
  expect((await ann.rookery.get(findings[2].place.split(/[ ,]/)[1])).id).toBe(todo.id);
  for (const [, command] of [...findings[0].remedy.matchAll(/`rookery (.*?)`/g)].slice(1))
    expect(ann.cli(command.split(" ")).status).toBe(0);
  await ann.revise(reworded, { visibility: "private" });
  await ann.rookery.purge(await ann.remember(SECRET));
  await ann.sync({ allow: [findings[2].code] });
  expect(remote.everything()).toContain(token("b"));

  await ann.revise(reworded, { visibility: "workspace" });
  await ann.sync();
  expect(remote.everything()).toContain("the usual token");
  for (const secret of [SECRET, token("c")]) expect(remote.everything()).not.toContain(secret);
});

test("a secret in a page, also in an earlier version, stops the sync until the page is purged", async () => {
  const { remote, ann, stopped } = await sharing();
  await ann.rookery.project.on();
  ann.write("deploy.md", `# Deploy\n\nUse ${SECRET}\n`);
  expect((await stopped()).message).toContain("page purge deploy.md");
  ann.write("deploy.md", "# Deploy\n\nUse the vault\n");
  await stopped();
  await ann.rookery.pages.purge("deploy.md");
  await ann.sync();
  expect(remote.everything()).toContain("Use the vault");
  expect(remote.everything()).not.toContain(SECRET);
});

test("a secret in a file or an unpushed commit stops the sync until it is taken out and squashed", async () => {
  const { remote, ann, stopped } = await sharing();
  put(ann.keep, { "notes/env.txt": `# Tokens\nTOKEN=${SECRET}\n`, "plan.md": "The plan\n" });
  expect((await stopped()).message).toContain("notes/env.txt, line 2");
  git(ann.keep, "add", "--all");
  git(ann.keep, "commit", "-m", `Add ${token("b")}`);
  await stopped({ squash: true });
  git(ann.keep, "add", "--all");
  git(ann.keep, "commit", "-m", `Add ${token("b")}`);
  rmSync(join(ann.keep, "notes"), { recursive: true });
  expect((await stopped()).message).toMatch(
    /message of commit.*: run .*--squash[^]*env\.txt in a commit[^]*--squash/,
  );
  await ann.sync({ squash: true });
  expect(remote.everything()).toContain("The plan");
  for (const secret of [SECRET, token("b")]) expect(remote.everything()).not.toContain(secret);
});
