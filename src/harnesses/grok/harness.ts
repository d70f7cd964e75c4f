import { textAt } from "../../core/objects.js";
import { COMMON_EVENTS, type Harness } from "../harness.js";
import { COMMON_DIALECT } from "../hook/dialects.js";

const { UserPromptSubmit, Stop, PreCompact, SessionEnd } = COMMON_EVENTS;

export const grok: Harness = {
  name: "grok",
  aliases: ["grokbot"],
  events: { UserPromptSubmit, Stop, PreCompact, SessionEnd },
  fieldsIn: (payload) => ({
    // What is registered as SessionEnd arrives as session_end.
    event: textAt(payload, ["hookEventName", "hook_event_name"])?.replace(
      /(?:^|_)(\w)/g,
      (_, first: string) => first.toUpperCase(),
    ),
    session: textAt(payload, ["session_id", "sessionId"]),
    cwd: textAt(payload, ["cwd", "workspaceRoot"]),
    answer: textAt(payload, ["lastAssistantMessage"]),
    repeats: Boolean(payload.stopHookActive || payload.stop_hook_active),
    stopReason: textAt(payload, ["reason"]),
  }),
  // It also runs the hooks in Claude Code's settings and in Cursor's.
  hasSent: (payload) => "hookEventName" in payload,
  dialect: { ...COMMON_DIALECT, hears: [] },
  shell: { markers: ["GROK_SESSION_ID"], session: "GROK_SESSION_ID" },
  setup: async () => (await import("./setup.js")).describe,
};
