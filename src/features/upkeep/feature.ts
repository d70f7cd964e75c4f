import { feature } from "../../engine/feature.js";

export const UPKEEP = feature({
  operations: {
    scan: async () => (await import("./scan.js")).scan,
    "proposal.accept": async () => (await import("./proposals.js")).acceptProposal,
    "proposal.reject": async () => (await import("./proposals.js")).rejectProposal,
    thresholds: async () => (await import("./scan.js")).setThresholds,
    merge: async () => (await import("./mend.js")).merge,
    reconfirm: async () => (await import("./mend.js")).reconfirm,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  tools: async () => (await import("./tools.js")).TOOLS,
  library: () => import(/* seldom */ "./library.js"),
});
