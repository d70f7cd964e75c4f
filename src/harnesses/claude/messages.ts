import { at, textAt } from "../../core/objects.js";
import { type Message, plainMessageIn, textsOf } from "../../features/conversations/messages.js";

export function messageIn(line: unknown): Message | undefined {
  if (at(line, "isSidechain")) return undefined;
  // What the user typed while the model was at work.
  const attachment = at(line, "attachment");
  if (at(attachment, "type") === "queued_command")
    return { role: "user", parts: textsOf(at(attachment, "prompt")), added: isAdded(attachment) };
  const message = plainMessageIn(line);
  return message && { ...message, added: isAdded(line) };
}

/** Whether Claude Code wrote it, and neither the user nor the model. */
function isAdded(line: unknown): boolean {
  return (
    ["isMeta", "isCompactSummary", "isApiErrorMessage"].some((mark) => at(line, mark)) ||
    at(line, "message.model") === "<synthetic>" ||
    !/^(?:human|task-notification)$/.test(textAt(line, ["origin.kind"]) ?? "human")
  );
}
