import type { MessageReader } from "../features/conversations/messages.js";
import type { Importer } from "../features/import/formats/entry.js";
import type { Dialect } from "./hook/dialects.js";
import type { Payload, PayloadFields } from "./hook/payload.js";
import type { Description, ServerCommand } from "./setup/parts.js";

/** All that is particular to one harness. Every hook and command evaluates it, so what is large loads on use. */
export interface Harness {
  /** As `setup` and `hook --harness` take it. It is also the id of the harness's agent. */
  readonly name: string;
  readonly aliases?: readonly string[];
  /**
   * Where the signs of several harnesses are found, as in the shell of one that runs inside another, the lowest rank
   * is believed. It is 0 unless given.
   */
  readonly rank?: number;
  /** The events that Rookery listens to, by the harness's own names. `setup` registers exactly these. */
  readonly events: Readonly<Record<string, HookEvent>>;
  /** Reads those fields of an event that it does not name as most harnesses do. */
  readonly fieldsIn?: (payload: Payload) => PayloadFields;
  /** For one that also runs the hooks in other harnesses' settings: whether this event comes from it. */
  readonly hasSent?: (payload: Payload) => boolean;
  readonly dialect: Dialect;
  /** The variable that it sets for a hook that came with a plugin, and not from its settings. */
  readonly pluginVariable?: string;
  /** The variables that it sets for the commands that its agent runs. */
  readonly shell: {
    /** Any of them shows that a command runs there. */
    readonly markers: readonly string[];
    /** Holds the same id as its hooks get for the conversation. */
    readonly session?: string;
  };
  /** Its own ways to tell an MCP server which folder a call is about. */
  readonly mcp?: {
    readonly foldersIn?: (meta: unknown) => string[];
    readonly folderVariable?: string;
  };
  /** For one that puts an agent into chat apps, where others than the user may be. */
  readonly chats?: ChatRules;
  /** Where its settings are, and what `setup` writes there. */
  readonly setup: () => Promise<(server: ServerCommand) => Description>;
  /** Reads a line of its transcripts, where that has more than a role and its content. */
  readonly messages?: () => Promise<MessageReader>;
  /** The import format of its past conversations. */
  readonly transcripts?: () => Promise<Importer>;
}

/** The points in a conversation at which Rookery acts. `tool` is before a call of one of Rookery's MCP tools. */
export type Moment = "start" | "prompt" | "edit" | "stop" | "answer" | "compact" | "end" | "tool";

export interface HookEvent {
  /** Where a harness takes no text before an edit, its `edit` is the event after a file is read or written. */
  readonly moment: Moment;
  /** A pattern for the tools that it is about. That for a shell is listed only to see where the conversation works. */
  readonly matcher?: string;
  /** For an event that the harness waits less than two seconds for. */
  readonly deadlineMs?: number;
}

export interface ChatRules {
  /** Whether others can read or write the event's conversation. `before` is the last verdict on it. */
  readonly isShared: (payload: Payload, before: boolean | undefined, env: NodeJS.ProcessEnv) => boolean;
  /** Whether a command with these variables was started from a chat app. */
  readonly isChatShell?: (env: NodeJS.ProcessEnv) => boolean;
}

/** The names that several harnesses share. */
export const COMMON_EVENTS = {
  SessionStart: { moment: "start" },
  UserPromptSubmit: { moment: "prompt" },
  Stop: { moment: "stop" },
  PreCompact: { moment: "compact" },
  SessionEnd: { moment: "end" },
} as const;
