import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { newProject, put } from "../../support/project.js";
import { failures, handOffs, hook } from "./talk.js";

const FACT = "The zeppelin invoice exporter needs the quartz certificate";
const QUESTION = "Which certificate does the zeppelin invoice exporter need?";
const holding = (text) => expect.stringContaining(text);

const NOTE = { text: "Mind the gap", files: ["a.txt"] };

async function furnished(memories = [{ text: FACT }, NOTE]) {
  const place = await newProject({ "a.txt": "one" });
  place.write("STATE.md", "# State\n\nHalf migrated\n");
  await place.rookery.rememberMany(memories);
  return { ...place, change: () => put(place.root, { "a.txt": "two" }) };
}

describe("recorded payloads", () => {
  // More recordings can lie beside the repository.
  const recordings = ["payloads", "../../../../shared/fixtures/hook-payloads"]
    .map((path) => join(import.meta.dirname, path))
    .filter(existsSync)
    .flatMap((root) =>
      readdirSync(root)
        .filter((name) => name !== "README.md")
        .map((name) => [name, join(root, name)]),
    );
  /** In the order of a conversation. */
  const STEPS = [
    [/^(?:SessionStart(?:\.startup)?|session\.created)\.json/, "Half migrated"],
    [/^(?:UserPromptSubmit|BeforeAgent|chat\.message)\.json/],
    [/^(?:PreToolUse|AfterTool\.read|tool\.execute\.after)\.json/, "Mind the gap"],
    [/Tool|^tool\./],
    [/^(?:Stop|AfterAgent|session\.idle)\.json/, "NEXT.md"],
    [/repeat|after-block/],
    [/^(?:Pre|Post)Comp|compacting/],
    [/^(?:SessionStart|session\.compacted)/, "Half migrated"],
    [/^SessionEnd/],
  ] as const;
  const stepOf = (file) => STEPS.findIndex(([pattern]) => pattern.test(file));

  test.each(recordings)("%s: each is answered as its moment asks", async (name, folder) => {
    const place = await furnished([{ text: FACT }]);
    const harness = name.split("-")[0];
    for (const file of readdirSync(folder).toSorted((a, b) => stepOf(a) - stepOf(b))) {
      const [, expected] = STEPS[stepOf(file)];
      if (expected === "NEXT.md") place.change();
      // Not earlier: the recorded prompts name the file, and would have shown its note already.
      if (expected === NOTE.text) await place.rookery.remember(NOTE);
      const payload = readFileSync(join(folder, file), "utf8")
        .replaceAll("/home/user/proj", place.root)
        .replace(/("session_id": ?")[^"]+|("sessionID": ?")[^"]+/g, "$1$2one");
      const { status, stdout, stderr } = hook(place, harness, payload, { cwd: place.root });
      expect({ file, status, stderr, stdout }).toEqual({
        file,
        status: 0,
        stderr: "",
        stdout: expected ? holding(expected) : "{}\n",
      });
      // A reply that names an event must name the one it answers.
      expect([undefined, file.split(".")[0]]).toContain(JSON.parse(stdout).hookSpecificOutput?.hookEventName);
    }
    expect(failures(place).warning).toBeUndefined();
    expect(await handOffs(place.rookery)).toMatchObject([{ author: { id: harness } }]);
  });
});

/** Sends events with the fields that all of a harness's events have, and gives the parsed reply. */
function speaker(place, registered, common) {
  return (fields, options = {}) =>
    JSON.parse(hook(place, registered, { ...common, ...fields }, options).stdout);
}
const cursorFields = ({ root }) => ({ conversation_id: "c", cursor_version: "2", workspace_roots: [root] });
const grokFields = ({ root }) => ({ sessionId: "g", cwd: root, workspaceRoot: root });

async function expectHandOff({ rookery }, id) {
  expect(await handOffs(rookery)).toMatchObject([
    { author: { id }, text: holding(`${QUESTION}\nLast answer: The quartz one.`) },
  ]);
}

describe("as their documentation has it", () => {
  test("Cursor", async () => {
    const place = await furnished();
    const say = speaker(place, "cursor", cursorFields(place));
    const read = { hook_event_name: "postToolUse", tool_name: "Read", tool_input: { file_path: "a.txt" } };
    expect(say({ hook_event_name: "sessionStart" })).toEqual({
      additional_context: holding("Half migrated"),
    });
    expect(say({ hook_event_name: "beforeSubmitPrompt", prompt: QUESTION })).toEqual({ continue: true });
    expect(say(read)).toEqual({ additional_context: holding("Mind the gap") });
    place.change();
    say({ hook_event_name: "afterAgentResponse", text: "The quartz one." });
    expect(say({ hook_event_name: "stop", status: "completed", loop_count: 0 })).toEqual({
      followup_message: holding("NEXT.md"),
    });
    expect(say({ hook_event_name: "preCompact" })).toEqual({});
    expect(say(read)).toEqual({ additional_context: holding("Half migrated") });
    await expectHandOff(place, "cursor");
  });

  test("Hermes", async () => {
    const place = await furnished();
    const say = speaker(place, "hermes", { session_id: "h", cwd: place.root });
    const turn = (user_message, is_first_turn) =>
      say({ hook_event_name: "pre_llm_call", extra: { user_message, is_first_turn } });
    expect(turn("Good morning to you", true)).toEqual({ context: holding("Half migrated") });
    expect(turn(QUESTION, false).context).not.toContain("Half migrated");
    place.change();
    expect(say({ hook_event_name: "pre_verify", extra: { attempt: 0 } })).toEqual({
      action: "continue",
      message: holding("NEXT.md"),
    });
    say({ hook_event_name: "post_llm_call", extra: { assistant_response: "The quartz one." } });
    await expectHandOff(place, "hermes");
  });

  test("OpenClaw, through Rookery's plugin", async () => {
    const place = await furnished();
    const say = speaker(place, "openclaw", { session_id: "o", cwd: place.root });
    const prompt = { hook_event_name: "before_prompt_build", prompt: QUESTION };
    expect(say(prompt).context).toMatch(/Half migrated.*may bear on the request.*quartz/s);
    expect(say(prompt)).toEqual({});
    place.change();
    expect(
      say({ hook_event_name: "before_agent_finalize", last_assistant_message: "The quartz one." }),
    ).toEqual({ continue: holding("NEXT.md") });
    say({ hook_event_name: "before_compaction" });
    await expectHandOff(place, "openclaw");
    expect(say(prompt).context).toContain("Half migrated");
  });

  test("Grok", async () => {
    const place = await furnished();
    const say = speaker(place, "grok", grokFields(place));
    expect(say({ hookEventName: "user_prompt_submit", prompt: QUESTION })).toEqual({});
    place.change();
    expect(
      say({ hookEventName: "stop", reason: "end_turn", lastAssistantMessage: "The quartz one." }),
    ).toEqual({ decision: "block", reason: holding("NEXT.md") });
    say({ hookEventName: "session_end" });
    await expectHandOff(place, "grok");
    expect(say({ sessionId: "other", hookEventName: "stop", reason: "shutdown" })).toEqual({});
  });

  test("Letta: plain text, and exit 2 once, with no flag to say that it repeats", async () => {
    const place = await furnished();
    const say = (fields) =>
      hook(place, "letta", { working_directory: place.root, conversation_id: "l", ...fields });
    expect(say({ event_type: "SessionStart" }).stdout).toMatch(/^<rookery-memory>.*Half migrated/s);
    expect(say({ event_type: "UserPromptSubmit", prompt: QUESTION }).stdout).toContain(FACT);
    place.change();
    const stop = { event_type: "Stop", stop_reason: "end_turn", assistant_message: "The quartz one." };
    expect(say(stop)).toMatchObject({ status: 2, stdout: "", stderr: holding("NEXT.md") });
    place.change();
    expect(say(stop)).toMatchObject({ status: 0, stdout: "", stderr: "" });
    say({ event_type: "SessionEnd" });
    await expectHandOff(place, "letta");
  });
});

describe("when one harness also runs another's hooks", () => {
  test("Cursor is answered once, in its own dialect and as its own agent", async () => {
    const place = await furnished();
    const both = (fields) =>
      ["claude", "cursor"].map((via) =>
        speaker(place, via, cursorFields(place))(fields, { args: ["--as", via] }),
      );
    expect(both({ hook_event_name: "sessionStart" })).toEqual([
      { additional_context: holding("Half migrated") },
      {},
    ]);
    both({ hook_event_name: "beforeSubmitPrompt", prompt: QUESTION });
    both({ hook_event_name: "afterAgentResponse", text: "The quartz one." });
    both({ hook_event_name: "sessionEnd" });
    await expectHandOff(place, "cursor");
  });

  test("Grok is asked for one step, through three registrations", async () => {
    const place = await furnished();
    const all = (fields) =>
      ["cursor", "claude", "grok"].map((via) => speaker(place, via, grokFields(place))(fields));
    all({ hookEventName: "user_prompt_submit", prompt: QUESTION });
    place.change();
    expect(all({ hookEventName: "stop", reason: "end_turn" }).map(({ decision }) => decision)).toEqual([
      "block",
      undefined,
      undefined,
    ]);
  });

  test("the plugin and setup together give one brief", async () => {
    const place = await furnished();
    const say = speaker(place, "claude", {
      session_id: "s",
      cwd: place.root,
      hook_event_name: "SessionStart",
    });
    expect(say({})).toHaveProperty("hookSpecificOutput");
    expect(say({}, { env: { ...place.env, CLAUDE_PLUGIN_ROOT: "/plugin" } })).toEqual({});
  });
});
