import { at, textAt } from "../../core/objects.js";
import type { Harness } from "../harness.js";
import { PLUGIN_DIALECT } from "../hook/dialects.js";
import type { Payload } from "../hook/payload.js";

/** It has no command hooks. plugins/opencode.js passes on the arguments that its handlers get. */
export const opencode: Harness = {
  name: "opencode",
  events: {
    "session.created": { moment: "start" },
    "session.compacted": { moment: "start" },
    "chat.message": { moment: "prompt" },
    "tool.execute.after": { moment: "edit", matcher: "read|edit|write|apply_patch|bash" },
    "session.idle": { moment: "stop" },
    "experimental.session.compacting": { moment: "compact" },
  },
  fieldsIn(payload) {
    const text = (...paths: string[]): string | undefined => textAt(payload, paths);
    const event = text("hook_event_name", "event.type") ?? handlerOf(payload);
    return {
      event,
      session: text("input.sessionID", "event.properties.sessionID"),
      cwd: text("cwd", "event.properties.info.directory"),
      source: event === "session.compacted" ? "compact" : undefined,
      prompt: promptOf(payload),
      tool: text("input.tool"),
      file: text("input.args.filePath", "input.args.path"),
      patch: text("input.args.command", "input.args.patchText"),
      command: text("input.args.command"),
      workdir: text("input.args.workdir"),
    };
  },
  dialect: { ...PLUGIN_DIALECT, handsOffAt: "stop" },
  shell: { markers: ["OPENCODE"] },
  setup: async () => (await import("./setup.js")).describe,
};

/** A handler is not told its own name, so its arguments have to show it. */
function handlerOf(payload: Payload): string | undefined {
  if (at(payload, "input.tool")) return "tool.execute.after";
  if (at(payload, "output.parts")) return "chat.message";
  return at(payload, "output.context") ? "experimental.session.compacting" : undefined;
}

function promptOf(payload: Payload): string | undefined {
  const parts = at(payload, "output.parts");
  if (!Array.isArray(parts)) return undefined;
  const typed = parts.flatMap((part) => (at(part, "synthetic") ? [] : (textAt(part, ["text"]) ?? [])));
  // `opencode run` puts quotes around a prompt of several words.
  return typed.join("\n").replace(/^"(.*)"$/s, "$1");
}
