import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { harnessNamed } from "../../../src/harnesses/list.js";
import { scratch } from "../../support/scratch.js";

const SOURCE = readFileSync("plugins/opencode.js", "utf8");
const COMMAND_LINE = 'const COMMAND = ["rookery", "hook", "--harness", "opencode"];';
const MODEL = { providerID: "mock", modelID: "m" };
const sessionID = "ses_1";

/** Logs what it is sent, and answers with the name of the event. */
const STAND_IN = `
const fs = require("node:fs");
const sent = JSON.parse(fs.readFileSync(0, "utf8"));
fs.appendFileSync(process.argv[1], JSON.stringify(sent) + "\\n");
console.log(JSON.stringify({ context: sent.event?.type ?? sent.input.tool ?? "recalled", continue: "Save" }));`;

async function load({ script = STAND_IN, program = process.execPath, stored = {} } = {}) {
  const folder = scratch();
  const [file, log] = [join(folder, "plugin.mjs"), join(folder, "sent (log)")];
  const command = JSON.stringify([program, "-e", script, log]);
  writeFileSync(log, "");
  writeFileSync(
    file,
    SOURCE.replace(COMMAND_LINE, () => `const COMMAND = ${command};`),
  );
  const promptAsync = vi.fn<(request) => Promise<void>>();
  const client = { session: { get: async () => ({ data: stored }), promptAsync } };
  const hooks = await (await import(file)).RookeryPlugin({ client, directory: "/work/shop" });
  const emit = (type, properties = {}) =>
    hooks.event({ event: { type, properties: { sessionID, ...properties } } });
  return {
    hooks,
    emit,
    promptAsync,
    sent: () =>
      readFileSync(log, "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    async prompt() {
      const message = { id: "msg_1", sessionID, agent: "plan", model: MODEL };
      const parts = [{ type: "text", text: "Hello" }];
      await hooks["chat.message"]({ sessionID }, { message, parts });
      return parts.slice(1);
    },
    async answer(id, text, extra = {}) {
      await emit("message.updated", { info: { id, sessionID, role: "assistant", ...extra } });
      await emit("message.part.updated", { part: { sessionID, messageID: id, type: "text", text } });
    },
    async request() {
      const messages = [{ info: { id: "msg_2", sessionID, role: "user" }, parts: [] }];
      await hooks["experimental.chat.messages.transform"]({}, { messages });
      return messages[0].parts;
    },
    async tool(tool) {
      const output = { title: "a.txt", output: "Result", metadata: { preview: "Result" } };
      await hooks["tool.execute.after"]({ tool, sessionID, args: { filePath: "a.txt" } }, output);
      return output.output;
    },
  };
}

test("setup finds one line to replace", () => {
  expect(SOURCE.split("\n").filter((line) => line.includes("COMMAND ="))).toEqual([COMMAND_LINE]);
});

test("the first prompt carries the brief, though OpenCode does not wait for the start event", async () => {
  const { emit, prompt, request, sent } = await load();
  void emit("session.created", { info: { id: sessionID } });
  expect(await prompt()).toMatchObject([
    { sessionID, messageID: "msg_1", synthetic: true, text: "session.created\n\nrecalled" },
  ]);
  expect(await request()).toEqual([]);
  expect(await prompt()).toMatchObject([{ text: "recalled" }]);
  expect(sent().slice(0, 2)).toMatchObject([
    { cwd: "/work/shop", event: { type: "session.created" } },
    { cwd: "/work/shop", input: { sessionID }, output: { parts: [{ text: "Hello" }] } },
  ]);
});

test("after a compaction every request has the brief, until a prompt stores it", async () => {
  const { hooks, emit, prompt, request, sent } = await load();
  await hooks["experimental.session.compacting"]({ sessionID }, { context: [] });
  void emit("session.compacted");
  expect(await request()).toMatchObject([{ text: "session.compacted" }]);
  expect(await request()).toMatchObject([{ text: "session.compacted" }]);
  expect(await prompt()).toMatchObject([{ text: "session.compacted\n\nrecalled" }]);
  expect(await request()).toEqual([]);
  expect(sent()[0]).toEqual({ cwd: "/work/shop", input: { sessionID }, output: { context: [] } });
});

test("only the tools that Rookery listens to are passed on, and without their output", async () => {
  const { tool, sent } = await load();
  const listened = harnessNamed("opencode").events["tool.execute.after"].matcher.split("|");
  for (const name of listened) expect(await tool(name)).toBe(`Result\n\n${name}`);
  for (const name of ["webfetch", "todowrite"]) expect(await tool(name)).toBe("Result");
  expect(sent().map(({ input }) => input.tool)).toEqual(listened);
  expect(JSON.stringify(sent())).not.toContain("Result");
});

test("idle sends the last answer once, and one more step keeps the turn's agent and model", async () => {
  const { emit, prompt, answer, sent, promptAsync } = await load();
  await prompt();
  await answer("msg_2", "Done");
  await answer("msg_3", "A summary for compaction", { summary: true });
  await emit("session.idle");
  await emit("session.idle");
  expect(sent().slice(1)).toMatchObject([
    { event: { type: "session.idle" }, last_assistant_message: "Done" },
  ]);
  expect(promptAsync.mock.calls).toEqual([
    [
      {
        path: { id: sessionID },
        body: { agent: "plan", model: MODEL, parts: [{ type: "text", text: "Save" }] },
      },
    ],
  ]);
});

test("an interrupted turn is not continued", async () => {
  const { emit, prompt, answer, promptAsync } = await load();
  await prompt();
  await answer("msg_2", "Half", { error: { name: "MessageAbortedError" } });
  await emit("session.idle");
  expect(promptAsync).not.toHaveBeenCalled();
});

test("shutting down waits for the idle hook, and starts no step", async () => {
  const { hooks, emit, prompt, sent, promptAsync } = await load();
  await prompt();
  void emit("session.idle");
  await hooks.dispose();
  expect(sent().at(-1).event.type).toBe("session.idle");
  expect(promptAsync).not.toHaveBeenCalled();
});

test.each(["new", "resumed"])("a %s subagent session is left alone", async (kind) => {
  const info = { id: sessionID, parentID: "ses_0" };
  const { emit, prompt, tool, sent } = await load({ stored: kind === "resumed" ? info : {} });
  if (kind === "new") await emit("session.created", { info });
  await prompt();
  await tool("edit");
  await emit("session.idle");
  expect(sent()).toEqual([]);
});

test.each([
  ["is missing", { program: "/nowhere/rookery" }],
  ["fails", { script: "process.exit(1)" }],
  ["prints junk", { script: "console.log('junk')" }],
  ["answers in another shape", { script: "console.log(JSON.stringify({ context: 7 }))" }],
  ["hangs", { script: "setTimeout(() => console.log(JSON.stringify({ context: 'late' })), 10_000)" }],
])("a command that %s changes nothing", async (_how, options) => {
  const { prompt, tool } = await load(options);
  expect(await prompt()).toEqual([]);
  expect(await tool("edit")).toBe("Result");
});
