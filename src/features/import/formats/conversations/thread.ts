import { digest } from "../../../../core/digest.js";
import { LIMITS } from "../../../../core/limits.js";
import { withoutControls } from "../../../../core/secrets/controls.js";
import { maskRepeats } from "../../../../core/secrets/mask.js";
import { hasUnpairedTag, PRIVATE } from "../../../../core/secrets/private.js";
import { withoutWords } from "../../../../core/secrets/repeats.js";
import { listener, type Message, withoutOwnText } from "../../../conversations/index.js";
import type { Entry, Key, ProjectHint } from "../entry.js";
import { ignored } from "../values.js";

export interface Conversation {
  /** The id of the agent that answers. */
  readonly agent: string;
  readonly id: string;
  readonly title?: string;
  readonly project?: ProjectHint;
}

export interface Noted extends Message {
  readonly place: string;
  readonly id?: unknown;
  readonly at?: string;
  /** Where the id, the time and the words do not tell a copy from a new message. */
  readonly key?: Key;
}

export const NO_MESSAGE = "Tool calls and their output, thinking, or bookkeeping.";
export const OF_A_SUBAGENT = "A subagent's conversation is left out.";
export const ADDED = "What a harness or Rookery added to a conversation is left out.";

/** Takes a conversation's messages in order, and gives the entry for each. */
export function threadOf({ agent, id, title, project }: Conversation): (message: Noted) => Entry {
  const [privateWords, secrets] = [new Set<string>(), new Set<string>()];
  const hear = listener(privateWords, secrets);
  // On every turn, a title would make them all match.
  let firstTitle = title;
  return (message) => {
    const { place, role, at } = message;
    const parts = message.parts.map(startOfLong);
    if (!parts.some((part) => /\S/.test(part))) return ignored(place, NO_MESSAGE);
    const { turn, answer } = hear({ ...message, parts: parts.map(withoutControls) });
    const text = turn?.kind === "command" ? undefined : (turn?.said ?? answer);
    if (!text) return ignored(place, turn?.kind === "command" ? "A bare command is left out." : ADDED);
    // A model made the title from the first prompt.
    const heading =
      firstTitle &&
      maskRepeats(
        withoutWords(firstTitle, (word) => privateWords.has(word)),
        (phrase) => secrets.has(phrase),
      );
    const fields = { text, kind: "turn", thread: `${agent}:${id}`, title: heading };
    firstTitle = undefined;
    return {
      type: "memory",
      place,
      // Without the conversation's id, since a fork repeats earlier messages under a new one.
      key: message.key ?? digest([message.id ?? id, at ?? null, role, parts]),
      author: role === "user" ? { kind: "human" } : { kind: "agent", id: agent },
      at,
      project,
      captured: true,
      shortened: text.includes(PRIVATE) && hasUnpairedTag(withoutOwnText(withoutControls(parts.join("\n")))),
      fields,
    };
  };
}

/** A pasted log is cut in the end, and each pass over all of it would make another copy. */
function startOfLong(part: string): string {
  const start = part.slice(0, 4 * LIMITS.textBytes);
  return start.length < part.length && withoutOwnText(start).length > 2 * LIMITS.textBytes ? start : part;
}

/** From ISO 8601, or from Unix time in seconds or milliseconds. */
export function momentOf(value: unknown): string | undefined {
  if (typeof value === "string") return Number.isNaN(Date.parse(value)) ? undefined : value;
  if (typeof value !== "number" || value <= 0) return undefined;
  return new Date(value < 1e11 ? Math.round(value * 1000) : value).toJSON() ?? undefined;
}
