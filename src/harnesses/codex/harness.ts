import { at, isPlainObject, textAt } from "../../core/objects.js";
import { COMMON_EVENTS, type Harness } from "../harness.js";
import { COMMON_DIALECT } from "../hook/dialects.js";

export const codex: Harness = {
  name: "codex",
  events: { ...COMMON_EVENTS, PreToolUse: { moment: "edit", matcher: "apply_patch|Bash" } },
  fieldsIn: (payload) => ({ cwd: textAt(payload, ["workspace_cwd"]) }),
  dialect: COMMON_DIALECT,
  shell: { markers: ["CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_SANDBOX"], session: "CODEX_THREAD_ID" },
  mcp: {
    foldersIn(meta) {
      const workspaces = at(meta, "x-codex-turn-metadata.workspaces");
      return isPlainObject(workspaces) ? Object.keys(workspaces) : [];
    },
  },
  setup: async () => (await import("./setup.js")).describe,
  messages: async () => (await import("./messages.js")).messageIn,
  transcripts: async () => (await import(/* seldom */ "./transcripts.js")).codex,
};
