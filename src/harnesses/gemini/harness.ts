import { textAt } from "../../core/objects.js";
import type { Harness } from "../harness.js";
import { COMMON_DIALECT } from "../hook/dialects.js";

export const gemini: Harness = {
  name: "gemini",
  events: {
    SessionStart: { moment: "start" },
    BeforeAgent: { moment: "prompt" },
    AfterTool: { moment: "edit", matcher: "read_file|write_file|replace|run_shell_command" },
    AfterAgent: { moment: "stop" },
    PreCompress: { moment: "compact" },
    SessionEnd: { moment: "end" },
  },
  fieldsIn: (payload) => ({
    answer: textAt(payload, ["prompt_response"]),
    workdir: textAt(payload, ["tool_input.dir_path", "tool_input.directory"]),
    // It announces an automatic compaction before every request, and seldom makes one.
    willCompact: payload.trigger === "manual",
  }),
  dialect: { ...COMMON_DIALECT, lacksStart: "after compaction" },
  shell: { markers: ["GEMINI_CLI"] },
  setup: async () => (await import("./setup.js")).describe,
  messages: async () => (await import("./messages.js")).messageIn,
  transcripts: async () => (await import(/* seldom */ "./transcripts.js")).gemini,
};
