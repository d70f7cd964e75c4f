import * as fc from "fast-check";
import { expect, test } from "vitest";
import { chatgpt } from "../../src/features/import/formats/conversations/chatgpt.js";
import { claudeAi } from "../../src/features/import/formats/conversations/claude-ai.js";
import { jsonItems } from "../../src/features/import/formats/json-items.js";
import { entriesOf, sampleFile, zipped } from "./support.js";
import { chatgptTalk, dialogueIn, memoriesIn, timeAt } from "./talks.js";

const read = (importer, talks) => entriesOf(importer, sampleFile("renamed.json", JSON.stringify(talks)));

test("ChatGPT's tools, thoughts and hidden messages are left out, and its memories come in", async () => {
  const content = (content_type, rest) => ({ content: { content_type, ...rest } });
  const talk = chatgptTalk("ferries", [
    [
      "a",
      "root",
      "user",
      "",
      content("user_editable_context", { user_profile: "I sail", user_instructions: "" }),
    ],
    ["b", "a", "user", "Hidden", { metadata: { is_visually_hidden_from_conversation: true } }],
    ["c", "b", "user", "", content("multimodal_text", { parts: [{ asset_pointer: "x" }, "Which ferry?"] })],
    ["d", "c", "assistant", "", content("thoughts", { text: "Hidden" })],
    ["e", "d", "assistant", "Hidden", { recipient: "web" }],
    ["f", "e", "tool", "Hidden"],
    ["g", "f", "assistant", "Lives in Tromvik", { recipient: "bio" }],
    [
      "h",
      "g",
      "assistant",
      'The \ue200entity\ue202["ship","Aurora",0]\ue201.\ue200cite\ue202turn0\ue201',
      { create_time: null },
    ],
  ]);
  const entries = await read(chatgpt, [talk]);
  expect(dialogueIn(entries)).toEqual([
    "user: I sail",
    "user: Which ferry?",
    "chatgpt: Lives in Tromvik",
    "chatgpt: The Aurora.",
  ]);
  expect(entries).toHaveLength(8);
  expect(memoriesIn(entries).map(({ fields }) => [fields.kind, fields.title])).toEqual([
    ["note", "Custom instructions for ChatGPT"],
    ["turn", "About ferries"],
    [undefined, undefined],
    ["turn", undefined],
  ]);
  expect(entries.at(-1).at).toBe("2023-03-28T10:40:06.250Z");
});

test("in any tree the kept branch comes in order, and each other message is counted", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(), { minLength: 1, maxLength: 12 }), fc.nat(), async (picks, last) => {
      const parents = picks.map((pick, index) => (pick % (index + 1)) - 1);
      const nodes = parents.map((parent, index) => [
        `n${index}`,
        parent < 0 ? "root" : `n${parent}`,
        "user",
        `Said ${index}`,
      ]);
      const expected = [];
      for (let index = last % picks.length; index >= 0; index = parents[index])
        expected.unshift(`user: Said ${index}`);
      const entries = await read(chatgpt, [chatgptTalk("t", nodes, `n${last % picks.length}`)]);
      expect([dialogueIn(entries), entries.length]).toEqual([expected, nodes.length]);
    }),
    { numRuns: 30 },
  );
});

test("a split export is read whole, past a circle, a bad conversation and a file that breaks off", async () => {
  const talk = (id) => chatgptTalk(id, [["a", "root", "user", `On ${id}`]], "missing");
  const circle = talk("two");
  circle.mapping.root.parent = "a";
  const entries = await entriesOf(
    chatgpt,
    zipped({
      "conversations-000.json": JSON.stringify([talk("one"), { title: "Odd" }, circle]),
      "conversations-001.json": JSON.stringify([talk("three"), talk("four")]).slice(0, -20),
      "chat.html": "Hidden",
    }),
  );
  expect(dialogueIn(entries)).toEqual(["user: On one", "user: On two", "user: On three"]);
  expect(entries.filter(({ type }) => type === "unreadable")).toMatchObject([
    { place: "conversations-000.json, conversation 2" },
    { place: "conversations-001.json", problem: expect.stringContaining("breaks off at item 2") },
  ]);
});

test("claude.ai gives the newest branch's text blocks, and its memories by section", async () => {
  const said = (uuid, parent_message_uuid, sender, text, content = []) => ({
    uuid,
    parent_message_uuid,
    sender,
    text,
    content,
    created_at: timeAt(uuid),
  });
  const blocks = [
    { type: "thinking", thinking: "Hidden" },
    { type: "tool_result", text: "Hidden" },
    { type: "text", text: "The Aurora." },
  ];
  const talks = [
    { uuid: "empty", name: "", chat_messages: [] },
    {
      uuid: "tree",
      name: "Ferries",
      chat_messages: [
        said("1", "0", "human", "Which ferry?"),
        said("2", "1", "assistant", "Hidden"),
        said("3", "1", "assistant", "Hidden", blocks),
      ],
    },
    {
      uuid: "flat",
      chat_messages: [said("4", undefined, "human", "When?"), said("5", undefined, "assistant", "At six.")],
    },
  ];
  const memories = [
    {
      conversations_memory: "**Work**\n\nRuns a shop.\n\n## Home\nSails.",
      project_memories: { p: "Sells rope." },
    },
  ];
  const files = { conversations: talks, memories, projects: [{ uuid: "p", name: "Shop" }] };
  const zip = zipped(
    Object.fromEntries(Object.entries(files).map(([name, value]) => [`${name}.json`, JSON.stringify(value)])),
  );
  const entries = memoriesIn(await entriesOf(claudeAi, zip));
  expect(dialogueIn(entries.slice(0, 4))).toEqual([
    "user: Which ferry?",
    "claude-ai: The Aurora.",
    "user: When?",
    "claude-ai: At six.",
  ]);
  expect(entries[1]).toMatchObject({ at: timeAt(3), fields: { kind: "turn", thread: "claude-ai:tree" } });
  expect(entries.slice(4)).toMatchObject([
    { fields: { title: "Work", text: "Runs a shop." } },
    { fields: { title: "Home", text: "Sails." } },
    { project: { name: "Shop" }, fields: { text: "Sells rope." } },
  ]);
});

test("a streamed array gives what JSON.parse gives, wherever its chunks end", async () => {
  const item = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.string({ unit: "binary" }));
  await fc.assert(
    fc.asyncProperty(fc.array(item), fc.integer({ min: 1, max: 9 }), async (values, step) => {
      const bytes = Buffer.from(`${JSON.stringify(values, null, 1)}\n`);
      async function* chunks() {
        for (let start = 0; start < bytes.length; start += step) yield bytes.subarray(start, start + step);
      }
      const items = [];
      for await (const one of jsonItems({ name: "a.json", bytes: chunks } as never)) items.push(one);
      expect(JSON.stringify(items)).toBe(JSON.stringify(values));
    }),
  );
});
