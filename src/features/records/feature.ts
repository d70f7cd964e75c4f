import { feature } from "../../engine/feature.js";

export const RECORDS = feature({
  operations: {
    get: async () => (await import("./get.js")).get,
    history: async () => (await import("./history.js")).history,
    forget: async () => (await import("./forget.js")).forget,
    unforget: async () => (await import("./forget.js")).unforget,
    purge: async () => (await import("./purge.js")).purge,
    list: async () => (await import("./feeds.js")).list,
    changes: async () => (await import("./feeds.js")).changes,
    count: async () => (await import("./count.js")).count,
    timeline: async () => (await import("./timeline.js")).timeline,
    revise: async () => (await import("./revise.js")).revise,
    render: async () => (await import("./render.js")).render,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  tools: async () => (await import("./tools.js")).TOOLS,
  library: () => import(/* seldom */ "./library.js"),
});
