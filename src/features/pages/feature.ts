import { feature } from "../../engine/feature.js";
import { type Memory, type Recallable, readersOf } from "../memory/index.js";

export type * from "./port.js";

declare module "../../engine/find.js" {
  interface FindableParts {
    section: Recallable;
  }
}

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
    "project.trust": async () => (await import("./trust.js")).projectTrust,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  tools: async () => (await import("./tools.js")).TOOLS,
  library: () => import(/* seldom */ "./library.js"),
  recordTypes: async () => [(await import("./rules/page-type.js")).pageType],
  findable: {
    section: {
      readers: (section: Recallable) => readersOf(section),
      partOf: ({ page }: Recallable) => `the page ${page}`,
      nextStep: () => "Edit the page's file, or use `rookery page`.",
    },
  },
  async beforeCall(context) {
    if (context.hosted?.firstTried) await (await import("./redeliver.js")).redeliver(context);
  },
  afterMemoryChange: async (context, ids, before) =>
    (await import("./decision-entries.js")).followDecisions(context, ids, before as Memory | undefined),
  onPurge: async (context, { id, type }) =>
    type === "memory" ? (await import("./decision-entries.js")).followDecisions(context, [id]) : [],
});
