import { feature } from "../../engine/feature.js";

export type * from "./port.js";

export const PROJECTS = feature({
  operations: {
    "project.list": async () => (await import("./list.js")).listProjects,
    "hooks.on": async () => (await import("./settings/operations.js")).hooksOn,
    "hooks.off": async () => (await import("./settings/operations.js")).hooksOff,
    "hooks.status": async () => (await import("./settings/operations.js")).hooksStatus,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  library: () => import(/* seldom */ "./library.js"),
  recordTypes: async () => [
    (await import("./project-type.js")).projectType,
    (await import("./settings/rules.js")).settingsType,
  ],
});
