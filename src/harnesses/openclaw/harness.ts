import type { Harness } from "../harness.js";
import { PLUGIN_DIALECT } from "../hook/dialects.js";

/** It has no command hooks. plugins/openclaw passes its events on, with the fields that most harnesses have. */
export const openclaw: Harness = {
  name: "openclaw",
  // It starts coding harnesses from its shell.
  rank: 2,
  events: {
    before_prompt_build: { moment: "prompt" },
    before_agent_finalize: { moment: "stop" },
    before_compaction: { moment: "compact" },
    session_end: { moment: "end" },
  },
  dialect: { ...PLUGIN_DIALECT, lacksStart: "always" },
  shell: { markers: ["OPENCLAW_SHELL"] },
  // The plugin says when others are there. What they said stays in the conversation, so it stays shared.
  chats: { isShared: (payload, before) => before || payload.shared === true },
  setup: async () => (await import("./setup.js")).describe,
};
