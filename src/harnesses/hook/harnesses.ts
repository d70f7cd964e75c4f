/** The points in a conversation at which Rookery acts. */
export type Moment = "start" | "prompt" | "edit" | "stop" | "answer" | "compact" | "end" | "tool";

export interface HookEvent {
  readonly moment: Moment;
  /** The tools that it is about, as the harness's own pattern. */
  readonly matcher?: string;
}

const COMMON = {
  SessionStart: { moment: "start" },
  UserPromptSubmit: { moment: "prompt" },
  Stop: { moment: "stop" },
  PreCompact: { moment: "compact" },
  SessionEnd: { moment: "end" },
} as const;

/**
 * The events that Rookery listens to, by each harness's own names. `setup` registers exactly these.
 * Where nothing can be said before an edit, the moment is after a file is read or written.
 * Claude Code delivers the text only with the tool's result, so the read before an edit counts too.
 * A shell command only shows where the conversation works.
 */
export const HOOK_EVENTS = {
  claude: {
    ...COMMON,
    PreToolUse: { moment: "edit", matcher: "Read|Edit|Write|MultiEdit|NotebookEdit|Bash" },
  },
  codex: { ...COMMON, PreToolUse: { moment: "edit", matcher: "apply_patch|Bash" } },
  gemini: {
    SessionStart: { moment: "start" },
    BeforeAgent: { moment: "prompt" },
    AfterTool: { moment: "edit", matcher: "read_file|write_file|replace|run_shell_command" },
    AfterAgent: { moment: "stop" },
    PreCompress: { moment: "compact" },
    SessionEnd: { moment: "end" },
  },
  opencode: {
    "session.created": { moment: "start" },
    "session.compacted": { moment: "start" },
    "chat.message": { moment: "prompt" },
    "tool.execute.after": { moment: "edit", matcher: "read|edit|write|apply_patch|bash" },
    "session.idle": { moment: "stop" },
    "experimental.session.compacting": { moment: "compact" },
  },
  cursor: {
    sessionStart: { moment: "start" },
    beforeSubmitPrompt: { moment: "prompt" },
    postToolUse: { moment: "edit", matcher: "Read|Write|Shell" },
    afterAgentResponse: { moment: "answer" },
    stop: { moment: "stop" },
    preCompact: { moment: "compact" },
    sessionEnd: { moment: "end" },
  },
  openclaw: {
    before_prompt_build: { moment: "prompt" },
    before_agent_finalize: { moment: "stop" },
    before_compaction: { moment: "compact" },
    session_end: { moment: "end" },
  },
  hermes: {
    pre_llm_call: { moment: "prompt" },
    pre_verify: { moment: "stop" },
    post_llm_call: { moment: "answer" },
    pre_tool_call: { moment: "tool", matcher: "mcp_+rookery_.*" },
  },
  grok: {
    UserPromptSubmit: COMMON.UserPromptSubmit,
    Stop: COMMON.Stop,
    PreCompact: COMMON.PreCompact,
    SessionEnd: COMMON.SessionEnd,
  },
  letta: COMMON,
} as const satisfies Record<string, Record<string, HookEvent>>;

/** A harness's name is also the id of its agent. */
export type Harness = keyof typeof HOOK_EVENTS;

/** Those that put an agent into chat apps, where others may be. */
export const GATEWAYS: readonly Harness[] = ["openclaw", "hermes"];

export const HARNESSES = Object.keys(HOOK_EVENTS) as readonly Harness[];

const ALIASES: Readonly<Record<string, Harness>> = { grokbot: "grok" };

export function harnessNamed(typed: string): Harness | undefined {
  const name = typed.trim().toLowerCase();
  return Object.hasOwn(ALIASES, name) ? ALIASES[name] : HARNESSES.find((known) => known === name);
}
