import { hasCode } from "../../core/errors.js";
import type { RemoteRules } from "../../engine/remote.js";

/** A persona is a file here, and an agent there. */
export const REMOTE_NEW_PERSONA: RemoteRules = {
  async run(call, input) {
    const result = await call.locally(call.name, input);
    // The first summons makes it too.
    await call.onServer("agent.create", { id: (result as { id: string }).id }).catch((error: unknown) => {
      if (!hasCode(error, "already_exists", "forbidden", "unreachable")) throw error;
    });
    return result;
  },
};
