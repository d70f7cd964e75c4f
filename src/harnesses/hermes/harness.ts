import { at, textAt } from "../../core/objects.js";
import type { Harness } from "../harness.js";
import { jsonReply, PLUGIN_DIALECT } from "../hook/dialects.js";
import { isChatShell, isShared } from "./chat.js";

export const hermes: Harness = {
  name: "hermes",
  // It starts coding harnesses from its shell.
  rank: 1,
  events: {
    pre_llm_call: { moment: "prompt" },
    pre_verify: { moment: "stop" },
    post_llm_call: { moment: "answer" },
    pre_tool_call: { moment: "tool", matcher: "mcp_+rookery_.*" },
  },
  fieldsIn(payload) {
    const opens = at(payload, "extra.is_first_turn");
    return {
      prompt: textAt(payload, ["user_message", "extra.user_message"]),
      answer: textAt(payload, ["extra.assistant_response", "extra.final_response"]),
      opens: typeof opens === "boolean" ? opens : undefined,
      repeats: Boolean(at(payload, "extra.attempt")),
    };
  },
  dialect: {
    ...PLUGIN_DIALECT,
    lacksStart: "always",
    handsOffAt: "answer",
    step: (message) => jsonReply({ action: "continue", message }),
    refuseTool: (message) => jsonReply({ action: "block", message }),
  },
  shell: { markers: ["HERMES_SESSION_ID"], session: "HERMES_SESSION_ID" },
  chats: { isShared, isChatShell },
  setup: async () => (await import("./setup.js")).describe,
};
