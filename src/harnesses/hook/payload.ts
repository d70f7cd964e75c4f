import { at, textAt } from "../../core/objects.js";
import { type Harness, HOOK_EVENTS, type HookEvent, type Moment } from "./harnesses.js";

/** One event of a conversation, whichever harness sent it. */
export interface HookCall {
  /** The one that is running, which may not be the one that the hook was registered with. */
  readonly harness: Harness;
  readonly event: string;
  readonly moment: Moment;
  readonly session?: string;
  /** A Claude Code subagent has its parent's session, but has seen nothing that the parent was shown. */
  readonly subagent?: string;
  readonly cwd?: string;
  readonly transcript?: string;
  readonly prompt?: string;
  readonly answer?: string;
  readonly files: readonly string[];
  /** It changes those files, and does not just read them. */
  readonly edits: boolean;
  /** The words of a shell command, some of which may be paths, and the folder that it runs in if it names one. */
  readonly words: readonly string[];
  readonly workdir?: string;
  /** The start of a new conversation, not of one that goes on. */
  readonly isFirst: boolean;
  /** The model has lost, or is about to lose, what it was shown. */
  readonly compacts: boolean;
  /** Where a harness has no start event: whether this prompt opens the conversation, if it says. */
  readonly opens?: boolean;
  /** A stop that follows a request for one more step. */
  readonly repeats: boolean;
  /** A stop that is no end of a turn's work: an error, an interruption or a shutdown. */
  readonly aborted: boolean;
}

type Payload = Record<string, unknown>;

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const SHELL_WORD = /"[^"]*"|'[^']*'|(?:\\ |[^\s;&|<>()="'])+/g;
const COMMAND_READ = 4000;

/** Nothing for an event that Rookery does not listen to. */
export function readCall(payload: Payload, registered: Harness): HookCall | undefined {
  const harness = senderOf(payload, registered);
  const event = eventOf(payload, harness);
  const events: Readonly<Record<string, HookEvent>> = HOOK_EVENTS[harness];
  if (!Object.hasOwn(events, event)) return undefined;
  const { moment, matcher } = events[event]!;
  const text = (...paths: string[]): string | undefined => textAt(payload, paths);
  if (matcher !== undefined && !matcher.split("|").includes(text("tool_name", "input.tool") ?? ""))
    return undefined;

  const session = text(
    "session_id",
    "conversation_id",
    "sessionId",
    "input.sessionID",
    "event.properties.sessionID",
  );
  const opens = at(payload, "extra.is_first_turn");
  const input = payload.tool_input ?? at(payload, "input.args");
  const files = moment === "edit" ? filesOf(input) : [];
  const command = moment === "edit" && files.length === 0 ? textAt(input, ["command"]) : undefined;
  return {
    harness,
    event,
    moment,
    session,
    subagent: harness === "claude" && moment === "edit" ? text("agent_id") : undefined,
    cwd: text(
      "workspace_roots.0",
      "workspace_cwd",
      "cwd",
      "working_directory",
      "workspaceRoot",
      "event.properties.info.directory",
    ),
    transcript: text("transcript_path"),
    prompt: text("prompt", "user_message", "extra.user_message") ?? promptOfOpenCode(payload),
    answer: text(
      "last_assistant_message",
      "lastAssistantMessage",
      "prompt_response",
      "assistant_message",
      "extra.assistant_response",
      "extra.final_response",
      "text",
    ),
    files,
    edits: !/^read/i.test(text("tool_name", "input.tool") ?? ""),
    words: command?.slice(0, COMMAND_READ).match(SHELL_WORD)?.map(unquoted) ?? [],
    workdir: moment === "edit" ? textAt(input, ["workdir", "dir_path", "directory", "cwd"]) : undefined,
    isFirst: moment === "start" && (payload.source === "startup" || payload.source === "clear"),
    compacts:
      // Gemini announces an automatic compaction before every request, and seldom makes one.
      (moment === "compact" && (harness !== "gemini" || payload.trigger === "manual")) ||
      (moment === "start" &&
        (payload.source === "compact" || payload.source === "clear" || event === "session.compacted")),
    opens: typeof opens === "boolean" ? opens : undefined,
    repeats: ["stop_hook_active", "stopHookActive", "loop_count", "extra.attempt"].some((path) =>
      Boolean(at(payload, path)),
    ),
    aborted:
      moment === "stop" &&
      !/^(?:completed|end_turn)$/.test(text("status", "reason", "stop_reason") ?? "completed"),
  };
}

/** Cursor and Grok also run the hooks in Claude Code's settings, and Grok those in Cursor's. */
function senderOf(payload: Payload, registered: Harness): Harness {
  if ("hookEventName" in payload) return "grok";
  return "cursor_version" in payload ? "cursor" : registered;
}

function eventOf(payload: Payload, harness: Harness): string {
  const named = textAt(payload, ["hookEventName", "hook_event_name", "event_type", "event.type"]);
  if (harness === "grok")
    return named?.replace(/(?:^|_)(\w)/g, (_, first: string) => first.toUpperCase()) ?? "";
  if (harness !== "opencode" || named !== undefined) return named ?? "";
  // OpenCode's handlers get only their arguments.
  if (at(payload, "input.tool")) return "tool.execute.after";
  if (at(payload, "output.parts")) return "chat.message";
  return at(payload, "output.context") ? "experimental.session.compacting" : "";
}

function promptOfOpenCode(payload: Payload): string | undefined {
  const parts = at(payload, "output.parts");
  if (!Array.isArray(parts)) return undefined;
  const typed = parts.flatMap((part) => (at(part, "synthetic") ? [] : (textAt(part, ["text"]) ?? [])));
  // `opencode run` puts quotes around a prompt of several words.
  return typed.join("\n").replace(/^"(.*)"$/s, "$1");
}

function unquoted(word: string): string {
  return word.replace(/^(["'])(.*)\1$/s, "$2").replaceAll("\\ ", " ");
}

function filesOf(input: unknown): string[] {
  const file = textAt(input, ["file_path", "notebook_path", "filePath", "path"]);
  if (file !== undefined) return [file];
  const patch = textAt(input, ["command", "patchText"]) ?? "";
  return [...patch.matchAll(PATCHED_FILE)].map((match) => match[1]!.trim());
}
