import { feature } from "../../engine/feature.js";

export const AGENTS = feature({
  operations: {
    "profile.show": async () => (await import("./profile/operations.js")).showProfile,
    "profile.set": async () => (await import("./profile/operations.js")).setProfile,
    "profile.unset": async () => (await import("./profile/operations.js")).unsetProfile,
    "profile.purge": async () => (await import("./profile/purge.js")).purgeProfile,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  tools: async () => (await import("./tools.js")).TOOLS,
  library: () => import(/* seldom */ "./library.js"),
  recordTypes: async () => [
    (await import("./agent-type.js")).agentType,
    (await import("./person-type.js")).personType,
    (await import("./profile/type.js")).profileType,
  ],
  registerAgent: async (context) => (await import("./admit.js")).registerAgent(context),
  admitAgent: async (context) => (await import("./admit.js")).admitAgent(context),
  beforeWrite: async ({ principal }, snapshot) =>
    (await import("./parties.js")).requireActive(snapshot, principal.actor, "forbidden"),
});
