import { localPrincipal } from "../../core/actors.js";
import { requireHuman } from "../../engine/operation.js";
import type { RemoteRules } from "../../engine/remote.js";

/** Trust is this machine's to give, and no answer of a server gives it. */
export const REMOTE_TRUST: RemoteRules = {
  async run(call, input) {
    const actor = call.actor.kind === "human" && !input.revoke ? (await call.whoami()).actor : call.actor;
    requireHuman({ principal: localPrincipal(actor) }, "change whether a project is trusted");
    return call.locally("project.trust", input);
  },
};

export const REMOTE_PROJECT_ON: RemoteRules = {
  needs: ["survey", "git"],
  async run(call, input) {
    const { trustsBySwitchingOn } = await import("./trust.js");
    if (
      call.as === undefined &&
      trustsBySwitchingOn(call, call.scope.checkout()) &&
      (await call.whoami()).actor.kind === "human"
    )
      await call.locally("project.trust");
    const result = await call.onServer("project.on", input);
    // The result holds what the server asked for, also where the first answer was lost. Only git here can tell what comes of it.
    return { ...result, tracked: await call.scope.checkout()?.tracking(result.tracked ? "track" : "hide") };
  },
};
