import { defined, textAt } from "../../core/objects.js";
import type { Harness, HookEvent } from "../harness.js";
import { HARNESSES } from "../list.js";
import type { Dialect } from "./dialects.js";

/** An event as its harness sent it. */
export type Payload = Readonly<Record<string, unknown>>;

/** What a payload may say, under one set of names. */
export interface PayloadFields {
  readonly event?: string;
  readonly session?: string;
  /** A subagent has its parent's session, but has seen nothing that the parent was shown. */
  readonly subagent?: string;
  readonly cwd?: string;
  readonly transcript?: string;
  /** Why a conversation starts: `startup`, `resume`, `clear` or `compact`. */
  readonly source?: string;
  readonly prompt?: string;
  /** Where a harness has no start event: whether this prompt opens the conversation, if it says. */
  readonly opens?: boolean;
  readonly answer?: string;
  /** A stop that follows a request for one more step. */
  readonly repeats?: boolean;
  /** `completed` or `end_turn` where the model has finished. */
  readonly stopReason?: string;
  /** False where a compaction is announced that may never come. */
  readonly willCompact?: boolean;
  readonly tool?: string;
  /** The file that the tool reads or writes. */
  readonly file?: string;
  /** A text that may name several files, in the format of `apply_patch`. */
  readonly patch?: string;
  /** A shell command, and the folder that it runs in if the tool names one. */
  readonly command?: string;
  readonly workdir?: string;
}

/** One event of a conversation, whichever harness sent it. */
export interface HookCall
  extends HookEvent,
    Pick<
      PayloadFields,
      "session" | "subagent" | "cwd" | "transcript" | "prompt" | "opens" | "answer" | "repeats" | "workdir"
    > {
  /** The name of the harness that is running, which may not be the one that the hook was registered with. */
  readonly harness: string;
  readonly dialect: Dialect;
  readonly event: string;
  readonly files: readonly string[];
  /** It changes those files, and does not just read them. */
  readonly edits: boolean;
  /** The words of a shell command, some of which may be paths. */
  readonly words: readonly string[];
  /** The start of a new conversation, not of one that goes on. */
  readonly isFirst: boolean;
  /** The model has lost, or is about to lose, what it was shown. */
  readonly compacts: boolean;
  /** A stop that is no end of a turn's work: an error, an interruption or a shutdown. */
  readonly aborted: boolean;
}

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const SHELL_WORD = /"[^"]*"|'[^']*'|(?:\\ |[^\s;&|<>()="'])+/g;
const COMMAND_READ = 4000;

/** Nothing for an event or a tool that Rookery does not listen to. */
export function readCall(payload: Payload, registered: Harness): HookCall | undefined {
  const sender = HARNESSES.findLast(({ hasSent }) => hasSent?.(payload)) ?? registered;
  const fields = { ...commonFields(payload), ...defined(sender.fieldsIn?.(payload) ?? {}) };
  const { event = "", tool = "", source } = fields;
  if (!Object.hasOwn(sender.events, event)) return undefined;
  const { moment, matcher, deadlineMs } = sender.events[event]!;
  if (matcher !== undefined && !new RegExp(`^(?:${matcher})$`, "s").test(tool)) return undefined;

  const ofTool = moment === "edit" ? fields : {};
  const files = filesOf(ofTool);
  const command = files.length === 0 ? ofTool.command : undefined;
  return {
    harness: sender.name,
    dialect: sender.dialect,
    event,
    moment,
    deadlineMs,
    session: fields.session,
    subagent: ofTool.subagent,
    cwd: fields.cwd,
    transcript: fields.transcript,
    prompt: fields.prompt,
    opens: fields.opens,
    answer: fields.answer,
    repeats: fields.repeats,
    files,
    edits: !/^read/i.test(tool),
    words: command?.slice(0, COMMAND_READ).match(SHELL_WORD)?.map(unquoted) ?? [],
    workdir: ofTool.workdir,
    isFirst: moment === "start" && (source === "startup" || source === "clear"),
    compacts:
      (moment === "compact" && fields.willCompact !== false) ||
      (moment === "start" && (source === "compact" || source === "clear")),
    aborted: moment === "stop" && !/^(?:completed|end_turn)$/.test(fields.stopReason ?? "completed"),
  };
}

/** Under the names that most harnesses use. */
function commonFields(payload: Payload): PayloadFields {
  const text = (...paths: string[]): string | undefined => textAt(payload, paths);
  return {
    event: text("hook_event_name"),
    session: text("session_id"),
    cwd: text("cwd"),
    transcript: text("transcript_path"),
    source: text("source"),
    prompt: text("prompt"),
    answer: text("last_assistant_message"),
    repeats: Boolean(payload.stop_hook_active),
    tool: text("tool_name"),
    file: text("tool_input.file_path", "tool_input.filePath", "tool_input.path"),
    patch: text("tool_input.command"),
    command: text("tool_input.command"),
    workdir: text("tool_input.workdir", "tool_input.cwd"),
  };
}

function unquoted(word: string): string {
  return word.replace(/^(["'])(.*)\1$/s, "$2").replaceAll("\\ ", " ");
}

function filesOf({ file, patch = "" }: PayloadFields): string[] {
  return file === undefined ? [...patch.matchAll(PATCHED_FILE)].map((match) => match[1]!.trim()) : [file];
}
