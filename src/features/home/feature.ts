import { feature } from "../../engine/feature.js";

export type * from "./port.js";

export const HOME = feature({
  operations: {
    repair: async () => (await import("./repair.js")).repair,
    init: async () => (await import("./operations.js")).init,
    rebuild: async () => (await import("./rebuild.js")).rebuild,
    backup: async () => (await import("./operations.js")).backup,
    restore: async () => (await import("./restore.js")).restore,
    "store.check": async () => (await import("./doctor.js")).checkStore,
    doctor: async () => (await import("./doctor.js")).doctor,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  library: () => import(/* seldom */ "./library.js"),
});
