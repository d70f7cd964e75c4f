import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newPlaces } from "../memory/places.js";
import { put } from "../support/project.js";
import { git, repository, texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";

async function onServer() {
  const [team, local] = [await newServer(), newPlaces()];
  return {
    team,
    ...newPlaces({ ...local, human: (options) => team.human("ann", { home: local.home, ...options }) }),
  };
}

test("on a server a folder is a project too, and what is saved there stays its owner's", async () => {
  const { team, dir, say, seen, human } = await onServer();
  const heron = dir("clients", "heron");
  await say(heron, "note heron");
  const ann = await human({ cwd: heron });
  await ann.rememberMany([{ text: "note many" }]);
  await ann.todos.add({ title: "note todo" });
  const all = ["note heron", "note many", "note todo"];
  expect([await seen(dir("clients", "heron", "docs")), await seen(dir("clients", "ibis"))]).toEqual([
    all,
    [],
  ]);
  const bob = await team.human("bob");
  expect([
    await texts(bob, "note", { allProjects: true }),
    (await team.post(await team.tokenOf("bob"), "project.list")).result.items,
  ]).toEqual([[], []]);
  git(heron, "init");
  expect(await seen(heron)).toEqual(all);
  rmSync(heron, { recursive: true });
  expect(await seen(dir("clients", "heron"))).toEqual([]);
});

test("on a server a submodule reads its superproject's, and a file names its repository", async () => {
  const { dir, say, seen, human } = await onServer();
  const app = repository(dir("code", "app"));
  git(app, "-c", "protocol.file.allow=always", "submodule", "add", repository(dir("core")), "core");
  put(app, { "x.ts": "app", "core/x.ts": "core" });
  expect(await say(dir("code"), "note app", { files: ["app/x.ts"] })).toMatchObject({ project: "app" });
  expect(await seen(join(app, "core"))).toEqual(["note app"]);
  const core = await human({ cwd: join(app, "core") });
  expect([(await core.about(["x.ts"])).items.length, (await core.about(["../x.ts"])).items.length]).toEqual([
    0, 1,
  ]);
});

test("on a server a conversation follows its repository", async () => {
  const team = await newServer();
  const { folder, cli, json } = await team.machine(await team.tokenOf("ann"));
  const [code, app] = [join(folder, "code"), repository(join(folder, "code", "app"))];
  const tool = { tool_name: "Read", tool_input: { file_path: join(app, "x.ts") } };
  const input = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "one", cwd: code, ...tool });
  await cli(["hook", "--harness", "claude"], { input });
  const env = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "one" };
  expect(await json(["remember", "note"], { cwd: code, env })).toMatchObject({ project: "app" });
});
