import type { RemoteRules } from "../../engine/remote.js";

/** The files are the person's own, and on this machine. */
export const REMOTE_FILES: RemoteRules = {
  async run(call, input) {
    return call.actor.kind === "human" && call.as === undefined
      ? call.locally("export.files", input)
      : { events: [] };
  },
};
