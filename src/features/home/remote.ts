import type { ResultOf } from "../../app.js";
import { actorName } from "../../core/actors.js";
import { asRookeryError } from "../../core/errors.js";
import type { RemoteRules } from "../../engine/remote.js";

/** With a server, all that can be checked here is that it answers. */
export const REMOTE_DOCTOR: RemoteRules = {
  async run(call) {
    const { url, workspace } = call.server;
    const check = await call.whoami().then(
      ({ actor }) => ({ ok: true, detail: `${url} takes you for ${actorName(actor)} in ${workspace}` }),
      (error: unknown) => ({ ok: false, detail: asRookeryError(error).message }),
    );
    return { ok: check.ok, checks: [{ name: "server", ...check }] } satisfies ResultOf<"doctor">;
  },
};
