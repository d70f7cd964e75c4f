import { hasCode } from "../../../../core/errors.js";
import { at, textAt } from "../../../../core/objects.js";
import { textsOf } from "../../../conversations/index.js";
import type { Entry } from "../entry.js";
import { jsonOf } from "../files.js";
import { jsonItems } from "../json-items.js";
import { piecesWithin } from "../pieces.js";
import type { Source, SourceFile } from "../source.js";
import { ignored, labelOf, listOf, rowOf, unreadable } from "../values.js";
import { ABANDONED, branchTo, chatExport, titleOf } from "./exports.js";
import { momentOf, threadOf } from "./thread.js";

const AGENT = "claude-ai";
/** A heading, or a bold line in its place. */
const HEADING = /^(?:#{1,6} +(.+)|\*\*([^*\n]+)\*\*:? *)$/m;

export const claudeAi = chatExport({
  name: "claude-ai",
  places: ["~/Downloads/data-*.zip", "~/Downloads/data-*"],
  mark: /"chat_messages"\s*:\s*\[/,
  *entriesOf(conversation, within) {
    if (!Array.isArray(conversation.chat_messages)) {
      yield unreadable(within, 'It has no "chat_messages".');
      return;
    }
    const messages = conversation.chat_messages.map(rowOf);
    const parents = new Map(messages.map((message) => [message.uuid, message.parent_message_uuid]));
    const timeOf = (message: unknown): number => Date.parse(textAt(message, ["created_at"]) ?? "") || 0;
    const newest = messages.toSorted((a, b) => timeOf(a) - timeOf(b)).at(-1)?.uuid;
    const leaf = parents.has(conversation.current_leaf_message_uuid ?? "")
      ? conversation.current_leaf_message_uuid
      : newest;
    // Older exports name no parents, and hold one branch.
    const isTree = messages.some(({ parent_message_uuid: parent }) => parent && parents.has(parent));
    const kept = isTree ? branchTo(leaf, parents) : undefined;
    const entryOf = threadOf({
      agent: AGENT,
      id: labelOf(conversation.uuid ?? conversation.created_at) ?? within,
      title: titleOf(conversation.name),
    });
    for (const [index, message] of messages.entries()) {
      const place = `${within}, message ${index + 1}`;
      if (kept?.has(message.uuid) === false) yield ignored(place, ABANDONED);
      else
        yield entryOf({
          role: message.sender === "assistant" ? "assistant" : "user",
          // `text` mixes thinking and tool calls in.
          parts: textsOf(listOf(message.content).length > 0 ? message.content : message.text),
          place,
          id: message.uuid,
          at: momentOf(message.created_at) ?? momentOf(conversation.created_at),
        });
    }
  },
  beside: (file, source) =>
    /(?:^|\/)memories\.json$/i.test(file.name) ? memoriesIn(file, source) : undefined,
});

async function* memoriesIn(file: SourceFile, source: Source): AsyncGenerator<Entry> {
  const names = await projectNames(source.file(file.name.replace(/[^/]*$/, "projects.json")));
  for (const saved of [await jsonOf(file)].flat()) {
    yield* sectionsOf(at(saved, "conversations_memory"), file.name);
    for (const [id, text] of Object.entries(rowOf(at(saved, "project_memories"))))
      yield* sectionsOf(text, `${file.name}, project ${id}`, id, names.get(id));
  }
}

/** The memories can do without the names. */
async function projectNames(file: SourceFile | undefined): Promise<Map<unknown, string | undefined>> {
  const names = new Map<unknown, string | undefined>();
  try {
    for await (const project of file ? jsonItems(file) : [])
      names.set(at(project, "uuid"), titleOf(at(project, "name")));
  } catch (error) {
    if (!hasCode(error, "invalid_input")) throw error;
  }
  return names;
}

function* sectionsOf(markdown: unknown, place: string, projectId?: string, name?: string): Generator<Entry> {
  const [opening, ...rest] = (labelOf(markdown) ?? "").replace(/\r\n?/g, "\n").split(HEADING);
  const sections = [{ title: undefined as string | undefined, body: opening }];
  for (let index = 0; index < rest.length; index += 3)
    sections.push({ title: titleOf(rest[index] ?? rest[index + 1]), body: rest[index + 2] });
  for (const { title, body = "" } of sections)
    for (const text of piecesWithin(body))
      yield {
        type: "memory",
        place,
        key: ["saved", projectId ?? null, text],
        author: { kind: "agent", id: AGENT },
        project: name === undefined ? undefined : { name },
        captured: true,
        fields: { text, title, kind: "note", source: "claude.ai's memory" },
      };
}
