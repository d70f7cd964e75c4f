import { textAt } from "../../core/objects.js";
import { COMMON_EVENTS, type Harness } from "../harness.js";
import { COMMON_DIALECT } from "../hook/dialects.js";

export const claude: Harness = {
  name: "claude",
  // It is most often the outer harness, and its transcripts are known by the loosest signs.
  rank: 3,
  events: {
    ...COMMON_EVENTS,
    // It gives its last hook 1.5 s.
    SessionEnd: { moment: "end", deadlineMs: 1200 },
    // It delivers the text only with the tool's result, so the read before an edit counts too.
    PreToolUse: { moment: "edit", matcher: "Read|Edit|Write|MultiEdit|NotebookEdit|Bash" },
  },
  fieldsIn: (payload) => ({
    subagent: textAt(payload, ["agent_id"]),
    file: textAt(payload, ["tool_input.file_path", "tool_input.notebook_path"]),
  }),
  dialect: COMMON_DIALECT,
  pluginVariable: "CLAUDE_PLUGIN_ROOT",
  shell: { markers: ["CLAUDECODE"], session: "CLAUDE_CODE_SESSION_ID" },
  mcp: { folderVariable: "CLAUDE_PROJECT_DIR" },
  setup: async () => (await import("./setup.js")).describe,
  messages: async () => (await import("./messages.js")).messageIn,
  transcripts: async () => (await import(/* seldom */ "./transcripts.js")).claudeCode,
};
