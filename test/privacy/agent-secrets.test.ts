import { join } from "node:path";
import { expect, test } from "vitest";
import { NOTICES } from "../../src/core/secrets/notices.js";
import { sampleFile } from "../import/support.js";
import { holders } from "../support/machines.js";
import { connect } from "../support/mcp.js";
import { newHome, repository, scratch } from "../support/scratch.js";
import { newServer } from "../support/server.js";

const KEY = "9f8Qw7Er6Ty5Ui4O";
const TEXT = `Deploy with --api-key ${KEY} for <private>Zebulon</private>`;
const KEPT = "Deploy with --api-key [masked] for [private]";
const TOLD = { warnings: expect.arrayContaining([NOTICES.secret, NOTICES.private]) };

async function local() {
  const { home, agent } = newHome();
  return { agent, folders: [home] };
}

async function hosted() {
  const server = await newServer();
  const home = join(scratch(), "home");
  return {
    agent: (id, options) => server.agent("ann", id, { home, ...options }),
    folders: [server.serverHome, home],
  };
}

test.each([local, hosted])(
  "every text that an agent stores is masked, and it is told (%o)",
  async (newWorld) => {
    const { agent, folders } = await newWorld();
    const cwd = repository(join(scratch(), "shop"));
    const [claude, codex] = [await agent("claude", { cwd }), await agent("codex", { cwd })];
    const told = async (call) => {
      const result = await call;
      expect(result).toMatchObject(TOLD);
      return result;
    };
    await codex.inbox();
    await claude.project.on();

    const input = {
      text: TEXT,
      rationale: TEXT,
      tags: "a,<private>b,Zebulon,c</private>",
      idempotencyKey: "once",
    };
    const { id } = await told(claude.remember(input));
    expect(await told(claude.remember(input))).toMatchObject({ id });
    expect(await codex.get(id)).toMatchObject({ text: KEPT, rationale: KEPT });
    await told(claude.revise(id, { text: `Now: ${TEXT}`, expectVersion: 1 }));
    await told(claude.forget(id, { reason: TEXT }));
    expect(await claude.rememberMany([{ text: "Plain" }, { text: TEXT }])).toEqual([
      { id: expect.any(String) },
      { id: expect.any(String), ...TOLD },
    ]);
    await told(claude.notes.create({ title: TEXT, body: TEXT }));
    const todo = await told(claude.todos.add({ title: TEXT, constraints: [TEXT] }));
    await told(claude.todos.done(todo.id, { outcome: TEXT }));
    await told(claude.handoff({ to: "codex", summary: TEXT }));
    await told(claude.memos.send({ to: "codex", subject: "Keys", body: TEXT }));
    await told(claude.kudos.give({ to: "codex", title: "Quick", reason: TEXT }));
    await told(claude.reserve({ paths: ["a.js"], reason: TEXT }));
    await told(claude.profile.set("focus", TEXT));
    expect(await claude.profile.set("github-token", KEY)).toMatchObject({ warnings: [NOTICES.secret] });
    await told(claude.pages.write("deploy", TEXT));
    for (const name of ["One", "Other"]) await claude.personas.create({ name, description: TEXT });
    await told(claude.learn({ title: "Deploying", triggers: "deploy", worked: TEXT }));
    await told(claude.convene(TEXT, { personas: ["one", "other"] }));

    for (const folder of [...folders, cwd])
      for (const word of [KEY, KEY.toLowerCase(), "ebulon"]) expect(holders(folder, word)).toEqual([]);
  },
);

test("a server masks for an agent that calls it directly", async () => {
  const server = await newServer();
  const { token } = await server.newToken("ann", { agent: "claude" });
  const { result } = await server.post(token, "remember", { input: { text: TEXT } });
  expect(result).toMatchObject(TOLD);
  expect(await (await server.human("ann")).get(result.id)).toMatchObject({ text: KEPT });
});

test("the command, the tools and an import say so once, and a human's text stays", async () => {
  const place = newHome();
  const { call } = await connect(place, "claude");
  const asClaude = (...args) => place.cli(["--as", "claude", ...args]).stdout;
  for (const said of [
    await call("remember", { text: TEXT }),
    await call("profile", { key: "focus", value: TEXT }),
    asClaude("remember", `Also: ${TEXT}`),
    asClaude("todo", "add", TEXT),
    asClaude("--json", "todo", "add", TEXT),
    asClaude("import", sampleFile("a.csv", `text\nImported: ${TEXT}\n`)),
  ])
    expect(said.split(NOTICES.secret)).toHaveLength(2);
  expect(holders(place.home, KEY)).toEqual([]);

  const rookery = await place.human();
  const stored = await rookery.remember({ text: TEXT });
  expect(stored.warnings).toBeUndefined();
  expect(await rookery.get(stored.id)).toMatchObject({ text: TEXT });
});
