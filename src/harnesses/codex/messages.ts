import { at } from "../../core/objects.js";
import { type Message, plainMessageIn } from "../../features/conversations/messages.js";

export function messageIn(line: unknown): Message | undefined {
  const message = plainMessageIn(at(line, "payload.role") ? at(line, "payload") : line);
  if (!message) return undefined;
  const sources = at(line, "payload.internal_chat_message_metadata_passthrough.content_item_metadata");
  const isInjected = message.role === "user" && Array.isArray(sources) && !sources.some(isFromUser);
  return { ...message, added: isInjected || Boolean(at(line, "metadata.compaction_output")) };
}

function isFromUser(source: unknown): boolean {
  return (at(source, "provenance.type") ?? "user") === "user";
}
