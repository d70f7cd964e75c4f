import { feature } from "../../engine/feature.js";

export const EXPORT = feature({
  operations: {
    export: async () => (await import("./events.js")).exportPage,
    "export.public": async () => (await import("./public.js")).exportPublic,
    "export.records": async () => (await import("./records.js")).exportRecords,
    "export.files": async () => (await import("./home-files.js")).exportFiles,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  library: () => import(/* seldom */ "./library.js"),
});
