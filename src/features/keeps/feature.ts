import { feature } from "../../engine/feature.js";

export const KEEPS = feature({
  operations: {
    "page.merge": async () => (await import("./pages.js")).mergePages,
    sync: async () => (await import("./sync.js")).sync,
    "keep.init": async () => (await import("./init.js")).initKeep,
    "keep.list": async () => (await import("./status.js")).listKeeps,
    "keep.status": async () => (await import("./status.js")).keepStatus,
    "keep.set": async () => (await import("./manage.js")).setKeep,
    "keep.archive": async () => (await import("./manage.js")).archiveFile,
    "keep.rewrite": async () => (await import("./rewrite.js")).rewriteKeep,
    "keep.remove": async () => (await import("./manage.js")).removeKeep,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  library: () => import(/* seldom */ "./library.js"),
  onPurge: async (context, { id }) => (await import("./upkeep.js")).blankInKeeps(context, id),
});
