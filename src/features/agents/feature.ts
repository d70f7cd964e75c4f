import { feature } from "../../engine/feature.js";

export const AGENTS = feature({
  operations: {
    "agent.create": async () => (await import("../roster/operations.js")).createAgent,
    "agent.list": async () => (await import("../roster/list.js")).listAgents,
    "agent.show": async () => (await import("../roster/list.js")).showAgent,
    "agent.update": async () => (await import("../roster/operations.js")).updateAgent,
    "agent.archive": async () => (await import("../roster/operations.js")).archiveAgent,
    "agent.restore": async () => (await import("../roster/operations.js")).restoreAgent,
    "kudos.tally": async () => (await import("../roster/list.js")).tallyKudos,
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
