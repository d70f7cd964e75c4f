import { textAt } from "../../core/objects.js";
import type { Harness } from "../harness.js";
import { jsonReply } from "../hook/dialects.js";

export const cursor: Harness = {
  name: "cursor",
  events: {
    sessionStart: { moment: "start" },
    beforeSubmitPrompt: { moment: "prompt" },
    postToolUse: { moment: "edit", matcher: "Read|Write|Shell" },
    afterAgentResponse: { moment: "answer" },
    stop: { moment: "stop" },
    preCompact: { moment: "compact" },
    sessionEnd: { moment: "end" },
  },
  fieldsIn: (payload) => ({
    session: textAt(payload, ["session_id", "conversation_id"]),
    cwd: textAt(payload, ["workspace_roots.0"]),
    answer: textAt(payload, ["text"]),
    repeats: Boolean(payload.loop_count || payload.stop_hook_active),
    stopReason: textAt(payload, ["status"]),
  }),
  // It also runs the hooks in Claude Code's settings.
  hasSent: (payload) => "cursor_version" in payload,
  dialect: {
    hears: ["start", "edit"],
    lacksStart: "after compaction",
    context: (text) => jsonReply({ additional_context: text }),
    step: (reason) => jsonReply({ followup_message: reason }),
    silence: (moment) => jsonReply(moment === "prompt" ? { continue: true } : {}),
  },
  shell: { markers: ["CURSOR_AGENT"] },
  setup: async () => (await import("./setup.js")).describe,
};
