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
  link: async () => (await import("./upkeep/links.js")).link,
  unlink: async () => (await import("./upkeep/links.js")).unlink,
  links: async () => (await import("./upkeep/links.js")).links,
  reinforce: async () => (await import("./upkeep/links.js")).reinforce,
  scan: async () => (await import("./upkeep/scan.js")).scan,
  thresholds: async () => (await import("./upkeep/scan.js")).setThresholds,
  merge: async () => (await import("./upkeep/mend.js")).merge,
  reconfirm: async () => (await import("./upkeep/mend.js")).reconfirm,
  compact: async () => (await import("./upkeep/compact.js")).compact,
  resurface: async () => (await import("./upkeep/compact.js")).resurface,
  render: async () => (await import("./upkeep/render.js")).render,
  repair: async () => (await import("./upkeep/repair.js")).repair,
  "agent.create": async () => (await import("./agents.js")).createAgent,
  "agent.list": async () => (await import("./roster.js")).listAgents,
  "agent.show": async () => (await import("./roster.js")).showAgent,
  "agent.update": async () => (await import("./agents.js")).updateAgent,
  "agent.archive": async () => (await import("./agents.js")).archiveAgent,
  "agent.restore": async () => (await import("./agents.js")).restoreAgent,
  inbox: async () => (await import("./work/inbox.js")).inbox,
  "todo.add": async () => (await import("./work/todo-add.js")).addTodo,
  "todo.accept": async () => (await import("./work/todo-moves.js")).acceptTodo,
  "todo.reject": async () => (await import("./work/todo-moves.js")).rejectTodo,
  "todo.update": async () => (await import("./work/todo-moves.js")).updateTodo,
  "todo.assign": async () => (await import("./work/todo-moves.js")).assignTodo,
  "todo.done": async () => (await import("./work/todo-moves.js")).finishTodo,
  "todo.cancel": async () => (await import("./work/todo-moves.js")).cancelTodo,
  "todo.reopen": async () => (await import("./work/todo-moves.js")).reopenTodo,
  "todo.ready": async () => (await import("./work/queue.js")).readyTodos,
  "todo.claim": async () => (await import("./work/queue.js")).claimTodo,
  "todo.renew": async () => (await import("./work/queue.js")).renewClaim,
  "todo.release": async () => (await import("./work/queue.js")).releaseClaim,
  handoff: async () => (await import("./work/todo-add.js")).handOver,
  "memo.send": async () => (await import("./work/memos.js")).sendMemo,
  "memo.reply": async () => (await import("./work/memos.js")).replyToMemo,
  "memo.read": async () => (await import("./work/memos.js")).readMemo,
  "memo.archive": async () => (await import("./work/memos.js")).archiveMemo,
  "memo.thread": async () => (await import("./work/memos.js")).memoThread,
  "kudos.give": async () => (await import("./work/kudos.js")).giveKudos,
  "kudos.acknowledge": async () => (await import("./work/kudos.js")).acknowledgeKudos,
  "kudos.revoke": async () => (await import("./work/kudos.js")).revokeKudos,
  "kudos.tally": async () => (await import("./roster.js")).tallyKudos,
  "note.create": async () => (await import("./notes.js")).createNote,
  "note.revise": async () => (await import("./notes.js")).reviseNote,
  "note.archive": async () => (await import("./notes.js")).archiveNote,
  "note.list": async () => (await import("./notes.js")).listNotes,
  reserve: async () => (await import("./work/reserve.js")).reserve,
  release: async () => (await import("./work/reserve.js")).release,
  reservations: async () => (await import("./work/reserved.js")).reservations,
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
  sync: async () => (await import("./keeps/sync.js")).sync,
  "keep.init": async () => (await import("./keeps/init.js")).initKeep,
  "keep.list": async () => (await import("./keeps/status.js")).listKeeps,
  "keep.status": async () => (await import("./keeps/status.js")).keepStatus,
  "keep.set": async () => (await import("./keeps/manage.js")).setKeep,
  "keep.archive": async () => (await import("./keeps/manage.js")).archiveFile,
  "keep.remove": async () => (await import("./keeps/manage.js")).removeKeep,
  init: async () => (await import("./home.js")).init,
  rebuild: async () => (await import("./home.js")).rebuild,
  backup: async () => (await import("./home.js")).backup,
  export: async () => (await import("./export.js")).exportPage,
  "export.public": async () => (await import("./export-public.js")).exportPublic,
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
