import { feature } from "../../engine/feature.js";

export const PROJECTS = feature({
  operations: {
    "project.list": async () => (await import("./list.js")).listProjects,
    "project.trust": async () => (await import("../pages/trust.js")).projectTrust,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  library: () => import(/* seldom */ "./library.js"),
  recordTypes: async () => [
    (await import("./project-type.js")).projectType,
    (await import("./settings/rules.js")).settingsType,
  ],
});
