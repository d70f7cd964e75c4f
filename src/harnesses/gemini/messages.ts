import { at, textAt } from "../../core/objects.js";
import { type Message, textsOf } from "../../features/conversations/messages.js";

/** From here on, Gemini CLI has put in the files that a prompt names. */
const FILES_FOLLOW = "--- Content from referenced files ---";

export function messageIn(line: unknown): Message | undefined {
  const speaker = textAt(line, ["role", "type"]);
  const role = speaker === "gemini" ? "assistant" : speaker;
  if (role !== "user" && role !== "assistant") return undefined;
  const parts = textsOf(at(line, "displayContent") ?? at(line, "content"));
  const files = parts.findIndex((part) => part.trimStart().startsWith(FILES_FOLLOW));
  return { role, parts: files < 0 ? parts : parts.slice(0, files) };
}
