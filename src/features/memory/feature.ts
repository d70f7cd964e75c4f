import { feature } from "../../engine/feature.js";
import { type Memory, readersOf } from "./rules/memory.js";

export type * from "./port.js";

declare module "../../engine/find.js" {
  interface FindableRecords {
    memory: Memory;
  }
}

export const MEMORY = feature({
  operations: {
    remember: async () => (await import("./remember.js")).remember,
    rememberMany: async () => (await import("./remember-many.js")).rememberMany,
    check: async () => (await import("./remember.js")).check,
    revert: async () => (await import("./revert.js")).revert,
    link: async () => (await import("./links/operations.js")).link,
    unlink: async () => (await import("./links/operations.js")).unlink,
    links: async () => (await import("./links/operations.js")).links,
    reinforce: async () => (await import("./links/operations.js")).reinforce,
    "note.create": async () => (await import("./notes.js")).createNote,
    "note.revise": async () => (await import("./notes.js")).reviseNote,
    "note.archive": async () => (await import("./notes.js")).archiveNote,
    "note.list": async () => (await import("./notes.js")).listNotes,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  tools: async () => (await import("./tools.js")).TOOLS,
  library: () => import(/* seldom */ "./library.js"),
  recordTypes: async () => [
    (await import("./rules/type.js")).memoryType,
    (await import("./rules/usage-type.js")).usageType,
  ],
  findable: {
    memory: {
      readers: (memory: Memory) => readersOf(memory),
      nextStep: () => "Use `rookery revise` or `forget` on it.",
    },
  },
  async afterCall(context, { operation }) {
    // Not after a sync, which would then have left something unsaved.
    if (!operation.readOnly && "idempotencyKey" in operation.fields)
      await (await import("./links/usage.js")).rollUpIfDue(context);
    return [];
  },
});
