import { at, isPlainObject, textAt } from "../../core/objects.js";
import { maskRepeats, secretPhrasesOf } from "../../core/secrets/mask.js";
import { PRIVATE } from "../../core/secrets/private.js";
import { privateWordsOf } from "../../core/secrets/repeats.js";
import type { Turn } from "./exchange.js";
import { answerOf, callerOf, isReminder, typedIn } from "./own-text.js";

// What the user and the model said, as Claude Code, Codex, Gemini CLI and Cursor write it down.

export interface Message {
  readonly role: "user" | "assistant";
  /** Its texts. Tool calls, their results and thinking are none. */
  readonly parts: readonly string[];
  /** The harness marks it as its own. */
  readonly added?: boolean;
}

/** Neither, for what nobody said. */
export interface Heard {
  readonly turn?: Turn;
  readonly answer?: string;
}

const ROLES: ReadonlyMap<unknown, Message["role"]> = new Map([
  ["user", "user"],
  ["assistant", "assistant"],
  ["gemini", "assistant"],
]);
const NOT_SPEECH = /thinking|reasoning|tool/;
/** From here on, Gemini CLI has put in the files that a prompt names. */
const FILES_FOLLOW = "--- Content from referenced files ---";

/** Nothing for a line of bookkeeping, or of a subagent. */
export function messageIn(line: unknown): Message | undefined {
  if (!isPlainObject(line) || line.isSidechain) return undefined;
  // Claude Code notes in this way what the user typed while it was at work.
  if (at(line, "attachment.type") === "queued_command")
    return { role: "user", parts: textsOf(at(line, "attachment.prompt")), added: isAdded(line.attachment) };
  const role = ROLES.get(textAt(line, ["payload.role", "role", "type"]));
  if (!role) return undefined;
  const content =
    at(line, "message.content") ?? at(line, "payload.content") ?? line.displayContent ?? line.content;
  const parts = textsOf(content);
  const files = parts.findIndex((part) => part.trimStart().startsWith(FILES_FOLLOW));
  return { role, parts: files < 0 ? parts : parts.slice(0, files), added: isAdded(line) };
}

export function textsOf(content: unknown): string[] {
  return [content].flat().flatMap((part) => {
    if (typeof part === "string") return part;
    return at(part, "thought") || NOT_SPEECH.test(textAt(part, ["type"]) ?? "")
      ? []
      : (textAt(part, ["text"]) ?? []);
  });
}

function isAdded(line: unknown): boolean {
  const marks = ["isMeta", "isCompactSummary", "isApiErrorMessage", "metadata.compaction_output"];
  const sources = at(line, "payload.internal_chat_message_metadata_passthrough.content_item_metadata");
  const isUsers = (source: unknown): boolean => (at(source, "provenance.type") ?? "user") === "user";
  return (
    marks.some((mark) => at(line, mark)) ||
    at(line, "message.model") === "<synthetic>" ||
    !/^(?:human|task-notification)$/.test(textAt(line, ["origin.kind"]) ?? "human") ||
    (at(line, "payload.role") === "user" && Array.isArray(sources) && !sources.some(isUsers))
  );
}

/**
 * Takes one conversation's messages in order. What answers Rookery's reminder is no part of it.
 * It adds to `privateWords` those that the user marks, and leaves them out of the answers that follow.
 * It adds to `secrets` those that anyone gives, and masks their repeats.
 */
export function listener(
  privateWords = new Set<string>(),
  secrets = new Set<string>(),
): (message: Message) => Heard {
  const isPrivate = (word: string): boolean => privateWords.has(word);
  const withoutRepeats = (text: string): string => {
    const kept = secrets.size > 0 ? maskRepeats(text, (phrase) => secrets.has(phrase)) : text;
    for (const phrase of secretPhrasesOf(text)) secrets.add(phrase);
    return kept;
  };
  let reminded = false;
  return ({ role, parts, added }) => {
    if (role === "assistant") {
      if (added || reminded) return {};
      const answer = answerOf(parts.join("\n"), privateWords.size > 0 ? isPrivate : undefined);
      return { answer: withoutRepeats(answer) || undefined };
    }
    // One message may hold the harness's parts beside the user's.
    const typed = added ? [] : parts.length > 1 ? parts.filter((part) => callerOf(part)) : parts;
    const turn = callerOf(typed.join("\n"));
    if (turn?.said.includes(PRIVATE))
      for (const word of privateWordsOf(typedIn(typed.join("\n")))) privateWords.add(word);
    reminded = turn === undefined && (reminded || parts.some(isReminder));
    return { turn: turn && { ...turn, said: withoutRepeats(turn.said) } };
  };
}
