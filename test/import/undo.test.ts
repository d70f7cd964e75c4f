import { expect, test } from "vitest";
import { exported, jsonLines, newHome, texts } from "../support/scratch.js";
import { sampleFile } from "./support.js";

const issue = (id, more) => ({
  id,
  title: `Issue ${id}`,
  status: "open",
  issue_type: "task",
  priority: 2,
  created_at: "2026-01-01T00:00:00Z",
  updated_at: "2026-01-01T00:00:00Z",
  ...more,
});
const decision = (id, title, more = {}) => issue(id, { title, issue_type: "decision", ...more });
const beads = (...issues) => sampleFile("issues.jsonl", jsonLines(issues));
const LATER = "2026-02-01T00:00:00Z";

const OLD = decision("bd-1", "Queue with RabbitMQ");
const SUPERSEDING = [
  {
    ...OLD,
    status: "closed",
    closed_at: LATER,
    updated_at: LATER,
    dependencies: [{ issue_id: "bd-1", depends_on_id: "bd-2", type: "supersedes" }],
  },
  decision("bd-2", "Queue with Kafka", { created_at: LATER, updated_at: LATER }),
];

test("an undo brings back what the import superseded, and a redo supersedes it again", async () => {
  const { human, json } = newHome();
  const rookery = await human();
  const current = async () => (await texts(rookery, "queue")).map((text) => /RabbitMQ|Kafka/.exec(text)[0]);
  await rookery.import(beads(OLD));
  for (let round = 0; round < 2; round++) {
    await rookery.import(beads(...SUPERSEDING));
    expect(await current()).toEqual(["Kafka"]);
    expect(await rookery.imports.undo()).toMatchObject({ undone: 2, kept: 0 });
    expect(await current()).toEqual(["RabbitMQ"]);
  }
  expect([json(["rebuild"]).exit, await current()]).toEqual([0, ["RabbitMQ"]]);
});

test("what the user has superseded in turn revives nothing", async () => {
  const rookery = await newHome().human();
  await rookery.import(beads(OLD));
  await rookery.import(beads(...SUPERSEDING));
  await rookery.remember({ text: "Queue with NATS", supersedes: "bd-2" });
  expect(await rookery.imports.undo()).toMatchObject({ kept: 1 });
  expect(await texts(rookery, "queue")).toEqual(["Queue with NATS"]);
});

test("earlier todos go back step by step, and forward again", async () => {
  const rookery = await newHome().human();
  const stages = [
    issue("bd-1"),
    issue("bd-1", { title: "Renamed", updated_at: LATER }),
    issue("bd-1", {
      title: "Final",
      status: "closed",
      close_reason: "Shipped",
      closed_at: "2026-03-01T00:00:00Z",
      updated_at: "2026-03-01T00:00:00Z",
    }),
  ];
  const state = async () => {
    const { title, status, outcome, doneBy } = await rookery.get("bd-1");
    return { title, status, outcome, doneBy };
  };
  const seen = [];
  for (const stage of stages) seen.push(await rookery.import(beads(stage)).then(state));
  expect(seen.map(({ status }) => status)).toEqual(["open", "open", "done"]);
  for (const expected of [seen[1], seen[0]]) {
    expect(await rookery.imports.undo()).toMatchObject({ undone: 1, kept: 0 });
    expect(await state()).toEqual(expected);
  }
  expect(await rookery.import(beads(stages[2])).then(state)).toEqual(seen[2]);
});

test("the undo of an export puts back every kind of change to what was here, and keeps later ones", async () => {
  const [there, here] = [newHome(), newHome()];
  const [source, ada, rookery] = [await there.human(), await there.agent("ada"), await here.human()];
  const ids = [];
  for (const text of ["Port 1", "Host a", "Linked", "Moved"]) ids.push((await source.remember({ text })).id);
  await source.link([ids[1], ids[2]]);
  ids.push((await source.memos.send({ to: "ada", subject: "Hello", body: "Hi" })).id);
  ids.push((await source.kudos.give({ to: "ada", title: "Thanks", reason: "Quick" })).id);
  await source.profile.set("role", "Chemist");
  const file = async () => sampleFile("home.jsonl", jsonLines(await exported(source)));
  const state = async () => ({
    records: (await Promise.all(ids.map((id) => rookery.get(id)))).map(
      ({ text, status, visibility, links, author }) => ({
        text,
        status,
        visibility,
        links: links?.map(({ id }) => id),
        author,
      }),
    ),
    profile: JSON.stringify(await rookery.profile.show()).match(/Chemist|Physicist/g),
    ada: here.json(["whoami", "--as", "countess"]).exit,
  });
  await rookery.import(await file());
  const before = await state();

  await source.remember({ text: "Port 2", supersedes: ids[0] });
  await source.forget(ids[1]);
  await ada.revise(ids[2], { text: "Reworded", expectVersion: (await ada.get(ids[2])).version });
  await source.revise(ids[3], { visibility: "workspace", expectVersion: 1 });
  await ada.memos.archive(ids[4]);
  await ada.kudos.acknowledge(ids[5]);
  await source.profile.set("role", "Physicist");
  expect(there.json(["agent", "update", "ada", "--alias", "countess"]).exit).toBe(0);
  const later = await file();
  await rookery.import(later);
  const after = await state();
  expect(after.ada).not.toBe(before.ada);

  expect(await rookery.imports.undo()).toMatchObject({ kept: 0 });
  expect(await state()).toEqual(before);
  await rookery.import(later);
  expect(await state()).toEqual(after);
  await rookery.revise(ids[2], { text: "Mine", expectVersion: (await rookery.get(ids[2])).version });
  expect(await rookery.imports.undo()).toMatchObject({ kept: 1 });
  expect((await state()).records.map(({ text }) => text).slice(0, 3)).toEqual(["Port 1", "Host a", "Mine"]);
});
