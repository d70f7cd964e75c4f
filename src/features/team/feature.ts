import { feature } from "../../engine/feature.js";

export const TEAM = feature({
  // Operations on members and tokens need a server's accounts and not a log, so table.ts lists them apart.
  operations: {},
  commands: async () => (await import("./commands.js")).COMMANDS,
  async beforeCommit({ hosted }, changes) {
    if (hosted) await (await import("./screen.js")).screen(changes, hosted.allowed);
  },
});
