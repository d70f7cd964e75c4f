import { feature } from "../../engine/feature.js";

export const TEAM = feature({
  // Its own run on a server alone, and are listed in table.ts.
  operations: {},
  commands: async () => (await import("./commands.js")).COMMANDS,
  async beforeCommit({ hosted }, changes) {
    if (hosted) await (await import("./screen.js")).screen(changes, hosted.allowed);
  },
});
