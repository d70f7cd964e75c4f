import { feature } from "../../engine/feature.js";

export type * from "./semantic/port.js";

export const RECALL = feature({
  operations: {
    recall: async () => (await import("./operations.js")).recall,
    "semantic.on": async () => (await import("./semantic/manage.js")).semanticOn,
    "semantic.off": async () => (await import("./semantic/manage.js")).semanticOff,
    "semantic.status": async () => (await import("./semantic/manage.js")).semanticStatus,
    "semantic.catchUp": async () => (await import("./semantic/manage.js")).catchUp,
    about: async () => (await import("./about.js")).about,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  tools: async () => (await import("./tools.js")).TOOLS,
  library: () => import(/* seldom */ "./library.js"),
});
