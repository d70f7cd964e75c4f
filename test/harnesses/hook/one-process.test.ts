import { beforeAll, expect, test } from "vitest";
import { connect } from "../../../src/adapters/local/connect.js";
import { loadOperation, operationNames } from "../../../src/app.js";
import { runHook } from "../../../src/harnesses/hook/run.js";
import { harnessNamed } from "../../../src/harnesses/list.js";
import { newProject, put } from "../../support/project.js";
import { CLI } from "../../support/scratch.js";
import { failures, handOffs, hook } from "./talk.js";

const FACT = "The zeppelin invoice exporter needs the quartz certificate";
const QUESTION = "Which certificate does the zeppelin invoice exporter need?";

// Compiling them would use up the first event's deadline.
beforeAll(() => Promise.all(operationNames().map(loadOperation)), 60_000);

async function furnished() {
  const place = await newProject({ "a.txt": "one" });
  place.write("STATE.md", "# State\n\nHalf migrated\n");
  await place.rookery.rememberMany([{ text: FACT }, { text: "Mind the gap", files: ["a.txt"] }]);
  return place;
}

function hostFor({ home, env, root }, harness) {
  const start = performance.now();
  return {
    harness: harnessNamed(harness),
    home,
    connect: (options) => connect({ home, ...options }, true),
    elapsedMs: () => performance.now() - start,
    env,
    cwd: () => root,
    harnessPid: process.pid,
    cli: CLI,
  };
}

const READ = { tool_name: "Read", tool_input: { file_path: "a.txt" } };
/** Four conversations take turns. Two are of one harness, and two of different harnesses have one id. */
const EVENTS = [
  ["claude", "a", "SessionStart"],
  ["gemini", "a", "SessionStart"],
  ["claude", "a", "UserPromptSubmit", { prompt: QUESTION }],
  ["claude", "b", "UserPromptSubmit", { prompt: QUESTION }],
  ["claude", "a", "UserPromptSubmit", { prompt: QUESTION }],
  ["hermes", "c", "pre_llm_call", { extra: { user_message: QUESTION, platform: "discord" } }],
  ["gemini", "a", "BeforeAgent", { prompt: QUESTION }],
  ["claude", "a", "PreToolUse", READ],
  ["claude", "a", "PreToolUse", READ],
  ["claude", "a", "Stop", { last_assistant_message: "The quartz one." }],
  ["claude", "a", "Stop", { stop_hook_active: true }],
  ["hermes", "c", "pre_tool_call", { tool_name: "mcp_rookery_recall" }],
  ["gemini", "a", "SessionEnd"],
  ["claude", "a", "SessionEnd"],
] as const;

/** Gives the answers and the hand-offs, without the ids and paths that differ from home to home. */
async function play(send) {
  const place = await furnished();
  const answers = [];
  for (const [harness, session_id, hook_event_name, fields] of EVENTS) {
    if (hook_event_name === "Stop") put(place.root, { "a.txt": "two" });
    const { stdout } = await send(place, harness, {
      session_id,
      hook_event_name,
      cwd: place.root,
      ...fields,
    });
    answers.push(stdout.replaceAll(place.folder, "").replace(/\b[0-9A-Z]{10}\b|shop-\w+/g, "ID"));
  }
  expect(failures(place).warning).toBeUndefined();
  return { answers, handOffs: (await handOffs(place.rookery)).map(({ text }) => text) };
}

test("one process gives several conversations the same answers as the command", async () => {
  const byCommand = await play(hook);
  expect(await play((place, harness, payload) => runHook(hostFor(place, harness), payload))).toEqual(
    byCommand,
  );
  const gist = (answer) => /Half migrated|quartz|Mind the gap|NEXT\.md|own memory|^\{\}/.exec(answer)?.[0];
  expect(byCommand.answers.map(gist)).toEqual([
    "Half migrated",
    "Half migrated",
    "quartz",
    "quartz",
    "{}",
    "{}",
    "quartz",
    "Mind the gap",
    "{}",
    "NEXT.md",
    "{}",
    "own memory",
    "{}",
    "{}",
  ]);
  expect(byCommand.handOffs).toHaveLength(2);
});

test("what is found after the deadline does not count as shown", async () => {
  const place = await furnished();
  const payload = { session_id: "a", hook_event_name: "UserPromptSubmit", cwd: place.root, prompt: QUESTION };
  const host = hostFor(place, "claude");
  let resume;
  const resumed = new Promise((resolve) => (resume = resolve));
  const stalling = (options) => {
    const service = host.connect(options);
    const run = async (name, input) => {
      const result = await service.run(name, input);
      if (name === "recall") await resumed;
      return result;
    };
    return { run, close: () => service.close() };
  };
  expect(await runHook({ ...host, connect: stalling }, payload)).toEqual({ stdout: "{}\n" });
  resume();
  expect((await runHook(hostFor(place, "claude"), payload)).stdout).toContain(FACT);
});
