import { feature } from "../../engine/feature.js";

export const BRIEF = feature({
  operations: {
    brief: async () => (await import("./operations.js")).brief,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  tools: async () => (await import("./tools.js")).TOOLS,
  library: () => import(/* seldom */ "./library.js"),
});
