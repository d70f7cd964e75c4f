import type { RemoteRules } from "../../engine/remote.js";

/** A wait starts from a fixed place in the log, so that a retry, as after a token's renewal, misses nothing. */
export const REMOTE_CHANGES: RemoteRules = {
  async run(call, input) {
    if (!input.wait || (input.after ?? input.news) !== undefined) return call.onServer("changes", input);
    const now = await call.onServer("changes", { ...input, wait: undefined, limit: 1 });
    return call.onServer("changes", { ...input, after: now.watermark });
  },
};
