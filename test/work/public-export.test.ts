import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../support/project.js";
import { newHome, repository } from "../support/scratch.js";

const PUBLIC = { visibility: "public" };
const KEY = ["ghp", "a1B2".repeat(9)].join("_");

async function published(rookery, options = {}) {
  const records = [];
  for await (const record of rookery.exportPublic(options)) records.push(record);
  return records;
}

const idsOf = (records) => records.map(({ id }) => id).toSorted();

test("it holds the public records as they are now, and nothing of any other or of the machine", async () => {
  const { folder, agent, human, cli } = newHome();
  const cwd = repository(join(folder, "shop"));
  put(folder, { "shop/a.ts": "", "outside.ts": "" });
  const ann = await agent("ann", { cwd, source: { session: "hidden-session", branch: "hidden-branch" } });
  const [bob, owner] = [await agent("bob", { cwd }), await human()];
  const publish = ({ id, version }, more = {}) =>
    owner.revise(id, { expectVersion: version, ...PUBLIC, ...more });

  const hidden = [];
  for (const visibility of ["private", "personal", "workspace"])
    hidden.push(await ann.remember({ text: `hidden ${visibility}`, visibility }));
  const [blocker, parent] = [
    await ann.todos.add({ title: "hidden" }),
    await ann.todos.add({ title: "hidden" }),
  ];
  const question = await ann.memos.send({ to: "bob", subject: "hidden", body: "hidden" });
  const [forgotten, purged, superseded] = await Promise.all(
    ["one", "two", "three"].map((name) => ann.remember({ text: `hidden ${name}`, ...PUBLIC })),
  );
  const revoked = await ann.kudos.give({ to: "bob", title: "hidden", reason: "hidden", ...PUBLIC });
  await ann.forget(forgotten.id);
  await owner.purge(purged.id);
  await ann.kudos.revoke(revoked.id, { reason: "hidden" });
  hidden.push(blocker, parent, question, forgotten, purged, superseded, revoked);
  hidden.push(
    await ann.remember({ text: "hidden successor", supersedes: superseded.id, visibility: "workspace" }),
  );
  hidden.push(await ann.reserve({ paths: ["a.ts"], reason: "hidden" }));

  const files = ["a.ts"];
  const outside = await (await agent("ann", { cwd: folder })).remember({
    text: "Moved",
    files: ["outside.ts"],
  });
  const fact = await ann.remember({ text: "A fact", files, thread: "hidden-session", ...PUBLIC });
  const links = {
    blockedBy: [blocker.id],
    parent: parent.id,
    memories: [fact.id, hidden[2].id, forgotten.id],
  };
  const todo = await publish(await ann.todos.add({ title: "Ship", ...links }));
  const shown = [
    fact,
    todo,
    await ann.todos.claim((await ann.todos.add({ title: "Claimed", ...PUBLIC })).id),
    await publish(outside, { project: "shop" }),
    await publish(await ann.remember({ text: "hidden draft", private: true }), { text: "Final" }),
    await publish(await bob.memos.reply(question.id, { subject: "Answer", body: "Yes" })),
    await ann.kudos.give({ to: "bob", title: "Quick", reason: "It helped", ...PUBLIC }),
  ];

  const { stdout } = cli(["export", "--public", "--format", "json"]);
  const records = JSON.parse(stdout);
  expect(idsOf(records)).toEqual(idsOf(shown));
  for (const trace of ["hidden", folder, ...hidden.map(({ id }) => id.slice(-10))])
    expect(stdout).not.toContain(trace);
  expect(records.find(({ id }) => id === fact.id).files).toMatchObject([{ path: "a.ts" }]);
  expect(records.find(({ id }) => id === todo.id).memories).toMatchObject([{ id: fact.id }]);
  expect(await published(bob)).toEqual(records);
});

test("a secret in any field stops it", async () => {
  const { folder, agent, human } = newHome();
  const cwd = repository(join(folder, "shop"));
  put(cwd, { [`${KEY}.txt`]: "" });
  const user = await human({ cwd });
  await agent("bob");
  await user.remember({ text: KEY });
  const leaks = [
    await user.remember({ text: "Deploy", rationale: `use ${KEY}`, ...PUBLIC }),
    await user.remember({ text: "A file", files: [`${KEY}.txt`], ...PUBLIC }),
    await user.remember({ key: "db password", text: "hunter2hunter2", ...PUBLIC }),
    await user.todos.add({ title: "Ship", constraints: [KEY], ...PUBLIC }),
    await user.memos.send({ to: "bob", subject: "Key", body: KEY, ...PUBLIC }),
    await user.kudos.give({ to: "bob", title: "Quick", reason: "Yes", evidence: [KEY], ...PUBLIC }),
  ];
  const { code, message, details } = await published(user).catch((error) => error);
  expect([code, details.ids.toSorted()]).toEqual(["secret_found", idsOf(leaks)]);
  expect(message).not.toContain(KEY);
  expect(idsOf(await published(user, { allow: idsOf(leaks) }))).toEqual(idsOf(leaks));
});

test("over many pages each record comes once, and a secret on the last lets nothing out", async () => {
  const { human, cli } = newHome();
  const user = await human();
  const { id } = await user.remember({ text: KEY, at: "2020-01-01", ...PUBLIC });
  // The middle page has no public record.
  const entries = Array.from({ length: 650 }, (_, n) => ({
    text: `Fact ${n} ${"words ".repeat(100)}`,
    visibility: n < 150 || n >= 500 ? "public" : "private",
  }));
  await user.rememberMany(entries);
  const short = id.slice(-10);
  expect(cli(["export", "--public"])).toMatchObject({
    status: 6,
    stdout: "",
    stderr: expect.stringContaining(short),
  });
  const lines = cli(["export", "--public", "--allow", short]).stdout.trim().split("\n");
  expect([lines.length, new Set(lines).size]).toEqual([301, 301]);
  expect(cli(["export", "--allow", short])).toMatchObject({ status: 2, stdout: "" });
});
