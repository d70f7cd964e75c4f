import { feature } from "../../engine/feature.js";

export const PAGES = feature({
  operations: {
    "project.on": async () => (await import("./project-memory.js")).projectOn,
    "project.off": async () => (await import("./project-memory.js")).projectOff,
    "project.status": async () => (await import("./project-memory.js")).projectStatus,
    "page.show": async () => (await import("./operations.js")).showPage,
    "page.write": async () => (await import("./operations.js")).writePage,
    "page.history": async () => (await import("./operations.js")).pageHistory,
    "page.restore": async () => (await import("./operations.js")).restorePage,
    "page.purge": async () => (await import("./purge.js")).purgePage,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
});
