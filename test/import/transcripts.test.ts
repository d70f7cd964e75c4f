import { join } from "node:path";
import { expect, test } from "vitest";
import { reminder } from "../../src/features/conversations/own-text.js";
import { claudeCode } from "../../src/harnesses/claude/transcripts.js";
import { codex } from "../../src/harnesses/codex/transcripts.js";
import { gemini } from "../../src/harnesses/gemini/transcripts.js";
import { jsonLines, newHome } from "../support/scratch.js";
import { entriesOf, sample, sampleFile, withSource } from "./support.js";
import { claudeLines, codexMeta, codexSaid, dialogueIn, memoriesIn, timeAt } from "./talks.js";

const read = (importer, lines) => entriesOf(importer, sampleFile("talk.jsonl", jsonLines(lines)));
const keysIn = (entries) => memoriesIn(entries).map(({ key }) => JSON.stringify(key));
const text = (words) => [{ type: "text", text: words }];
const command = (name, args) =>
  `<command-message>${name}</command-message>\n<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`;

test("of Claude Code only the dialogue comes in, and every other line is counted", async () => {
  const lines = claudeLines("s1", [
    ["user", [...text("<ide_opened_file>a.ts</ide_opened_file>"), ...text("Mend the crate")]],
    ["assistant", [{ type: "thinking", thinking: "Hidden" }]],
    ["assistant", [...text("Looking."), { type: "tool_use", name: "Bash", input: { text: "Hidden" } }]],
    ["user", [{ type: "tool_result", content: text("Hidden") }], { cwd: "/work/shop/src" }],
    ["attachment", undefined, { attachment: { type: "queued_command", prompt: "Use oak" } }],
    ["user", "Hidden", { isSidechain: true }],
    ["user", "Hidden", { isCompactSummary: true }],
    ["user", "Hidden", { origin: { kind: "peer" } }],
    ["user", "<bash-stdout>Hidden</bash-stdout>"],
    ["user", "<task-notification>Hidden</task-notification>"],
    ["assistant", text("API Error"), { isApiErrorMessage: true }],
    ["assistant", text("It is mended.")],
    ["user", `Stop hook feedback:\n${reminder("STATE.md", "NEXT.md")}`, { isMeta: true }],
    ["assistant", text("Hidden")],
    ["user", command("compact", "")],
    ["user", command("ship", "the <b> crate")],
    ["user", text("Hidden"), { isMeta: true }],
    ["user", "Thanks\n<system-reminder>\nHidden\n</system-reminder>"],
  ]);
  const entries = await read(claudeCode, lines);
  expect(dialogueIn(entries)).toEqual([
    "user: Mend the crate",
    "claude: Looking.",
    "user: Use oak",
    "claude: It is mended.",
    "user: /ship the <b> crate",
    "user: Thanks",
  ]);
  expect(entries.map(({ place }) => place)).toEqual(lines.map((_, index) => `talk.jsonl, line ${index + 1}`));
  expect(memoriesIn(entries)[2]).toMatchObject({
    at: timeAt(4),
    project: { folder: "/work/shop" },
    captured: true,
    fields: { kind: "turn", thread: "claude:s1" },
  });
});

test("of Codex, instructions, the editor's context and a compaction's summary are left out", async () => {
  const entries = await read(codex, [
    codexMeta("c1", { git: { repository_url: "https://example.invalid/shop.git" } }),
    codexSaid("developer", "Hidden"),
    codexSaid("user", [
      "# AGENTS.md instructions for /work\n\nHidden",
      "<environment_context>\nHidden\n</environment_context>",
    ]),
    codexSaid("user", [
      "<image name=[Image #1]>",
      "</image>",
      "# Context from my IDE setup:\n\nHidden\n## My request for Codex:\nMend the crate",
    ]),
    { type: "event_msg", payload: { type: "user_message", message: "Mend the crate" } },
    { type: "response_item", payload: { type: "reasoning", content: text("Hidden") } },
    codexSaid("assistant", "Hidden", 1, { metadata: { compaction_output: true } }),
    codexSaid("assistant", "A summary", 2),
    { type: "compacted", payload: { message: "Another model left this:\nA summary" } },
    codexSaid("assistant", "It is mended.", 3),
    { type: "compacted", payload: { message: "" } },
    codexSaid("user", `<hook_prompt hook_run_id="1">${reminder("STATE.md", "NEXT.md")}</hook_prompt>`),
    codexSaid("assistant", "Hidden"),
  ]);
  expect(dialogueIn(entries)).toEqual(["user: Mend the crate", "codex: It is mended."]);
  expect(entries).toHaveLength(13);
  expect(memoriesIn(entries)[1]).toMatchObject({
    at: timeAt(3),
    project: { folder: "/work/shop", remote: "https://example.invalid/shop.git" },
    fields: { thread: "codex:c1" },
  });
  const spawned = [codexMeta("c2", { source: { subagent: {} } }), codexSaid("user", "Hidden")];
  expect(await read(codex, spawned)).toMatchObject([{ type: "ignored" }]);
});

test("what a fork of Codex copies keeps its keys, and what is merely said again does not", async () => {
  const said = (second) => [codexSaid("user", "Again", second), codexSaid("assistant", "Done", second)];
  const parent = keysIn(await read(codex, [codexMeta("a"), ...said(0), ...said(1)]));
  const metas = [
    codexMeta("c", { forked_from_id: "b" }),
    codexMeta("b", { forked_from_id: "a" }),
    codexMeta("a"),
  ];
  const fork = keysIn(await read(codex, [...metas, ...said(9), codexSaid("user", "Otherwise", 10)]));
  const stranger = keysIn(await read(codex, [codexMeta("d"), ...said(0)]));
  expect(fork.slice(0, 2)).toEqual(parent.slice(0, 2));
  expect(new Set([...parent, ...fork, ...stranger]).size).toBe(4 + 1 + 2);
});

const HEADER = { sessionId: "g1", projectHash: "f8", startTime: timeAt(0) };
const GEMINI = [
  [
    "0",
    "user",
    "<session_context>\n- **Workspace Directories:**\n  - C:\\work\\shop\nHidden\n</session_context>",
  ],
  [
    "1",
    "user",
    [
      { text: "<hook_context>Hidden</hook_context>\n\nMend @crate" },
      { text: "\n--- Content from referenced files ---" },
      { text: "Hidden" },
    ],
  ],
  ["2", "gemini", ""],
  ["2", "gemini", [{ text: "Hidden", thought: true }, { text: "Looking." }]],
  ["2", "gemini", "Looking."],
  ["3", "user", [{ functionResponse: { response: { text: "Hidden" } } }]],
  ["4", "info", "Hidden"],
  ["5", "gemini", "It is mended."],
].map(([id, type, content]) => ({ id, timestamp: timeAt(Number(id)), type, content }));

test("Gemini CLI's two layouts give the same turns, each once", async () => {
  const lines = await read(gemini, [HEADER, ...GEMINI, { $patch: { removeIds: ["1"] } }]);
  expect(dialogueIn(lines)).toEqual(["user: Mend @crate", "gemini: Looking.", "gemini: It is mended."]);
  expect(memoriesIn(lines)[0]).toMatchObject({
    project: { folder: "C:\\work\\shop" },
    fields: { thread: "gemini:g1" },
  });

  const whole = JSON.stringify({ ...HEADER, messages: GEMINI.slice(1) }, null, 2);
  const folder = sample({ "shop/chats/session-1.json": whole, "shop/.project_root": "/work/shop\n" });
  const entries = await entriesOf(gemini, folder);
  expect(keysIn(entries)).toEqual(keysIn(lines));
  expect(memoriesIn(entries)[0].project).toEqual({ folder: "/work/shop" });
  expect(memoriesIn(await entriesOf(gemini, join(folder, "shop/chats")))[0].project).toEqual({
    name: "shop",
  });
});

test("each harness's reader takes its own transcripts, and no table or note", async () => {
  const claude = jsonLines(claudeLines("s", [["user", "Hello"]]));
  const files = {
    "claude-code": `\ufeff${claude.replaceAll("\n", "\r\n")}`,
    codex: jsonLines([codexMeta("c")]),
    gemini: jsonLines([HEADER, ...GEMINI]),
    table: jsonLines([{ sessionId: "s", startTime: timeAt(0), type: "note", text: claude }]),
    note: `# The format\n\n${claude}`,
  };
  for (const [name, content] of Object.entries(files))
    for (const importer of [claudeCode, codex, gemini])
      expect([
        name,
        importer.name,
        await withSource(sampleFile("a.txt", content), importer.recognises),
      ]).toEqual([name, importer.name, name === importer.name]);
});

test("words after a very long added block are kept", async () => {
  const said = `<system-reminder>\n${"Hidden\n".repeat(200_000)}</system-reminder>\nMend the crate`;
  expect(dialogueIn(await read(claudeCode, claudeLines("s", [["user", said]])))).toEqual([
    "user: Mend the crate",
  ]);
});

test("tool output is reported as left out on purpose, apart from a line that is broken", () => {
  const lines = claudeLines("s1", [
    ["user", "Mend the crate"],
    ["user", [{ type: "tool_result", content: text("Hidden") }]],
    ["assistant", [{ type: "thinking", thinking: "Hidden" }]],
    ["assistant", text("It is mended.")],
  ]);
  const { cli, json } = newHome();
  const path = sampleFile(
    "talk.jsonl",
    `${jsonLines(lines.slice(0, 3))}{ broken\n${jsonLines(lines.slice(3))}`,
  );
  expect(json(["import", path, "--dry-run"])).toMatchObject({ imported: 2, skipped: 4 });
  expect(cli(["import", path]).stdout).toMatch(
    /\nLeft out on purpose:\n- 3 × Tool calls.*\nSkipped 1:\n- 1 × /,
  );
});
