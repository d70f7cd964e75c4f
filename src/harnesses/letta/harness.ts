import { textAt } from "../../core/objects.js";
import { COMMON_EVENTS, type Harness } from "../harness.js";

export const letta: Harness = {
  name: "letta",
  events: COMMON_EVENTS,
  fieldsIn: (payload) => ({
    event: textAt(payload, ["event_type"]),
    session: textAt(payload, ["session_id", "conversation_id"]),
    cwd: textAt(payload, ["cwd", "working_directory"]),
    prompt: textAt(payload, ["prompt", "user_message"]),
    answer: textAt(payload, ["assistant_message"]),
    stopReason: textAt(payload, ["stop_reason"]),
  }),
  dialect: {
    hears: ["start", "prompt"],
    lacksStart: "after compaction",
    context: (text) => ({ stdout: `${text}\n` }),
    step: (reason) => ({ stdout: "", stderr: `${reason}\n`, exit: 2 }),
    silence: () => ({ stdout: "" }),
  },
  shell: { markers: ["LETTA_AGENT_ID"] },
  setup: async () => (await import("./setup.js")).describe,
};
