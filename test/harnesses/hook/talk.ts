import { spawn } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CLI, finished } from "../../support/scratch.js";

/** Sends one event to the built command, as a harness does. */
export function hook({ cli }, harness, payload, { args = [], ...options } = {}) {
  const input = typeof payload === "string" ? payload : JSON.stringify(payload);
  return cli(["hook", "--harness", harness, ...args], { input, ...options });
}

/** The same, with the pipe left open for the caller. */
export function startHook({ env, folder }, harness) {
  const child = spawn(process.execPath, [CLI, "hook", "--harness", harness], { env, cwd: folder });
  child.stdin.on("error", () => {});
  return { stdin: child.stdin, done: finished(child) };
}

/** A conversation in Claude Code's dialect, which Codex shares. Each step gives the text that the model gets. */
export function talk(place, { harness = "claude", session = "one", cwd = place.root ?? place.folder } = {}) {
  const send = (event, fields = {}) => {
    const payload = { session_id: session, cwd, hook_event_name: event, ...fields };
    const { status, stdout, stderr } = hook(place, harness, payload);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    const reply = JSON.parse(stdout);
    return reply.hookSpecificOutput?.additionalContext ?? reply.reason;
  };
  return {
    send,
    start: (source = "startup") => send("SessionStart", { source }),
    prompt: (prompt) => send("UserPromptSubmit", { prompt }),
    edit: (file_path) => send("PreToolUse", { tool_name: "Edit", tool_input: { file_path } }),
    stop: (answer = "Done.", fields = {}) => send("Stop", { last_assistant_message: answer, ...fields }),
    compact: (fields = {}) => send("PreCompact", { trigger: "auto", ...fields }),
    end: (fields = {}) => send("SessionEnd", fields),
  };
}

export async function handOffs(rookery) {
  return (await rookery.list({ kind: ["handoff"], limit: 50 })).items;
}

/** What `doctor` says of the hooks. */
export function failures({ json }) {
  return json(["doctor"]).checks.find(({ name }) => name === "hooks");
}

/** Moves a time in every conversation's notes into the past, in place of waiting. */
export function turnBack({ home }, minutes, pick) {
  const folder = join(home, "hooks", "conversations");
  for (const name of readdirSync(folder)) {
    const notes = JSON.parse(readFileSync(join(folder, name), "utf8"));
    const [holder, field] = pick(notes);
    holder[field] -= minutes * 60_000;
    writeFileSync(join(folder, name), JSON.stringify(notes));
  }
}
