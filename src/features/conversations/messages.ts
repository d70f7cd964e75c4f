import { at, textAt } from "../../core/objects.js";
import { maskRepeats, secretPhrasesOf } from "../../core/secrets/mask.js";
import { PRIVATE } from "../../core/secrets/private.js";
import { privateWordsOf } from "../../core/secrets/repeats.js";
import type { Turn } from "./exchange.js";
import { answerOf, callerOf, isReminder, typedIn } from "./own-text.js";

// What the user and the model said in a transcript, whoever wrote it down.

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

const NOT_SPEECH = /thinking|reasoning|tool/;

/** Reads one line of a transcript. It gives nothing for a line of bookkeeping, or of a subagent. */
export type MessageReader = (line: unknown) => Message | undefined;

/** For a line that has only a role and its content. */
export function plainMessageIn(line: unknown): Message | undefined {
  const role = textAt(line, ["role", "type"]);
  if (role !== "user" && role !== "assistant") return undefined;
  return { role, parts: textsOf(at(line, "message.content") ?? at(line, "content")) };
}

export function textsOf(content: unknown): string[] {
  return [content].flat().flatMap((part) => {
    if (typeof part === "string") return part;
    return at(part, "thought") || NOT_SPEECH.test(textAt(part, ["type"]) ?? "")
      ? []
      : (textAt(part, ["text"]) ?? []);
  });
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
