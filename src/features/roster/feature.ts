import { feature } from "../../engine/feature.js";

export const ROSTER = feature({
  operations: {
    "agent.create": async () => (await import("./operations.js")).createAgent,
    "agent.list": async () => (await import("./list.js")).listAgents,
    "agent.show": async () => (await import("./list.js")).showAgent,
    "agent.update": async () => (await import("./operations.js")).updateAgent,
    "agent.archive": async () => (await import("./operations.js")).archiveAgent,
    "agent.restore": async () => (await import("./operations.js")).restoreAgent,
    "kudos.tally": async () => (await import("./list.js")).tallyKudos,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  tools: async () => (await import("./tools.js")).TOOLS,
  library: () => import(/* seldom */ "./library.js"),
});
