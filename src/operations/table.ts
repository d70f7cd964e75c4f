import type { Input } from "./fields.js";
import type { Operation } from "./operation.js";

/** Every operation. Each loads on first use, so that a command pays only for its own code. */
export const OPERATIONS = {
  remember: async () => (await import("./remember.js")).remember,
  rememberMany: async () => (await import("./remember-many.js")).rememberMany,
  check: async () => (await import("./remember.js")).check,
  recall: async () => (await import("./recall.js")).recall,
  brief: async () => (await import("./brief.js")).brief,
  get: async () => (await import("./get.js")).get,
  history: async () => (await import("./history.js")).history,
  revise: async () => (await import("./revise.js")).revise,
  forget: async () => (await import("./forget.js")).forget,
  unforget: async () => (await import("./forget.js")).unforget,
  purge: async () => (await import("./purge.js")).purge,
  list: async () => (await import("./feeds.js")).list,
  changes: async () => (await import("./feeds.js")).changes,
  "agent.create": async () => (await import("./agents.js")).createAgent,
  "agent.list": async () => (await import("./agents.js")).listAgents,
  "agent.show": async () => (await import("./agents.js")).showAgent,
  "profile.show": async () => (await import("./profile.js")).showProfile,
  "profile.set": async () => (await import("./profile.js")).setProfile,
  "profile.unset": async () => (await import("./profile.js")).unsetProfile,
  about: async () => (await import("./about.js")).about,
  "project.on": async () => (await import("./project-memory.js")).projectOn,
  "project.off": async () => (await import("./project-memory.js")).projectOff,
  "project.status": async () => (await import("./project-memory.js")).projectStatus,
  "page.show": async () => (await import("./pages.js")).showPage,
  "page.write": async () => (await import("./pages.js")).writePage,
  "page.history": async () => (await import("./pages.js")).pageHistory,
  "page.restore": async () => (await import("./pages.js")).restorePage,
  "page.purge": async () => (await import("./pages.js")).purgePage,
  "hooks.on": async () => (await import("./switches.js")).hooksOn,
  "hooks.off": async () => (await import("./switches.js")).hooksOff,
  "hooks.status": async () => (await import("./switches.js")).hooksStatus,
  init: async () => (await import("./upkeep.js")).init,
  rebuild: async () => (await import("./upkeep.js")).rebuild,
  backup: async () => (await import("./upkeep.js")).backup,
  export: async () => (await import("./export.js")).exportPage,
  restore: async () => (await import("./restore.js")).restore,
  doctor: async () => (await import("./doctor.js")).doctor,
} satisfies Record<string, () => Promise<Operation>>;

export type OperationName = keyof typeof OPERATIONS;

type Definition<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>;
export type InputOf<Name extends OperationName> = Input<Definition<Name>["fields"]>;
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<Definition<Name>["run"]>>;

export function loadOperation(name: OperationName): Promise<Operation> {
  return OPERATIONS[name]();
}

/** Runs operations as one actor. The library, the CLI and the MCP server each hold one. */
export interface Service {
  run<Name extends OperationName>(name: Name, input?: unknown): Promise<ResultOf<Name>>;
  close(): Promise<void>;
}
