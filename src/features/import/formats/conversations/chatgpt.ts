import { at, isPlainObject, textAt } from "../../../../core/objects.js";
import { textsOf } from "../../../conversations/index.js";
import type { Entry } from "../entry.js";
import { ignored, labelOf, listOf, type Row, unreadable } from "../values.js";
import { ABANDONED, branchTo, chatExport, titleOf } from "./exports.js";
import { ADDED, momentOf, NO_MESSAGE, threadOf } from "./thread.js";

const AGENT = "chatgpt";
/** Private-use characters mark what the site shows as a citation or a card. An entity's card has its name. */
const ENTITY = /\ue200entity\ue202\["[^"]{0,100}", ?"([^"]{0,200})"[^\ue200\ue201]*\ue201/g;
const CITATION = /\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]|【[\d:]{1,20}†[^【】]{0,200}】/g;
const INSTRUCTIONS = [
  ["metadata.user_context_message_data.about_user_message", "content.user_profile"],
  ["metadata.user_context_message_data.about_model_message", "content.user_instructions"],
];

export const chatgpt = chatExport({
  name: "chatgpt",
  places: [
    "~/Downloads/conversations.json",
    "~/Downloads/*/conversations*.json",
    "~/Downloads/*-20*-*-*-*-*.zip",
    "~/Downloads/chatgpt*.zip",
  ],
  mark: /"mapping"\s*:\s*\{\s*(?:\}|"[^"]{0,200}"\s*:\s*\{)/,
  *entriesOf(conversation, within) {
    const { mapping, current_node: current } = conversation;
    if (!isPlainObject(mapping)) {
      yield unreadable(within, 'It has no "mapping".');
      return;
    }
    const parents = new Map(Object.entries(mapping).map(([id, node]) => [id, at(node, "parent")]));
    const kept = branchTo(parents.has(current as string) ? current : newestLeaf(mapping), parents);
    const messageAt = (id: unknown): unknown => at(mapping[id as string], "message");
    const placeOf = (id: unknown): string => `${within}, message ${String(id)}`;
    for (const id of parents.keys())
      if (!kept.has(id) && messageAt(id)) yield ignored(placeOf(id), ABANDONED);

    const entryOf = threadOf({
      agent: AGENT,
      id: labelOf(conversation.conversation_id ?? conversation.id ?? conversation.create_time) ?? within,
      title: titleOf(conversation.title),
    });
    let time = momentOf(conversation.create_time);
    for (const id of kept) {
      const [message, place] = [messageAt(id), placeOf(id)];
      if (!message) continue;
      time = momentOf(at(message, "create_time")) ?? time;
      const [role, type] = [
        labelOf(at(message, "author.role"))?.toLowerCase(),
        textAt(message, ["content.content_type"]) ?? "text",
      ];
      const recipient = at(message, "recipient") ?? "all";
      const parts = textsOf(at(message, "content.parts") ?? at(message, "content.text"));
      if (type === "user_editable_context") yield* instructionsIn(message, place, time);
      else if (role === "assistant" && recipient === "bio") yield savedMemory(parts.join("\n"), place, time);
      else if (
        (role !== "user" && role !== "assistant") ||
        recipient !== "all" ||
        !/^(?:multimodal_)?text$/.test(type)
      )
        yield ignored(place, NO_MESSAGE);
      else {
        const added = Boolean(at(message, "metadata.is_visually_hidden_from_conversation"));
        const said = parts.map((part) => part.replace(ENTITY, "$1").replace(CITATION, ""));
        yield entryOf({ role, parts: said, added, place, id, at: time });
      }
    }
  },
});

function newestLeaf(mapping: Row): string | undefined {
  const timeOf = (id: string): number => Number(at(mapping[id], "message.create_time")) || 0;
  const leaves = Object.keys(mapping).filter((id) => listOf(at(mapping[id], "children")).length === 0);
  return leaves.toSorted((a, b) => timeOf(a) - timeOf(b)).at(-1);
}

function savedMemory(text: string, place: string, time: string | undefined): Entry {
  if (/^\s*(?:$|forget\b)/i.test(text))
    return ignored(place, "ChatGPT's note to forget something is no memory.");
  return {
    type: "memory",
    place,
    key: ["saved", text.trim()],
    author: { kind: "agent", id: AGENT },
    at: time,
    captured: true,
    fields: { text, source: "ChatGPT saved it as a memory. It may have been deleted there since." },
  };
}

/** Each conversation repeats them, so their words are their key. */
function instructionsIn(message: unknown, place: string, time: string | undefined): Entry[] {
  const texts = INSTRUCTIONS.flatMap((paths) => labelOf(textAt(message, paths)) ?? []);
  if (texts.length === 0) return [ignored(place, ADDED)];
  return texts.map((text) => ({
    type: "memory",
    place,
    key: ["instructions", text],
    author: { kind: "human" },
    at: time,
    captured: true,
    fields: { text, kind: "note", title: "Custom instructions for ChatGPT" },
  }));
}
