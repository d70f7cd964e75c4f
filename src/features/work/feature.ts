import { feature } from "../../engine/feature.js";
import type { Findable } from "../../engine/find.js";
import type { AnyWork } from "./any-work.js";
import { readersOfWork } from "./work.js";

export type * from "./port.js";

type WorkRecords = { [Work in AnyWork as Work["type"]]: Work };

declare module "../../engine/find.js" {
  interface FindableRecords extends WorkRecords {}
}

export const WORK = feature({
  operations: {
    compact: async () => (await import("./todos/compact.js")).compact,
    resurface: async () => (await import("./todos/compact.js")).resurface,
    "council.add": async () => (await import("./councils/operations.js")).addRemark,
    "council.decide": async () => (await import("./councils/operations.js")).decide,
    inbox: async () => (await import("./inbox.js")).inbox,
    "todo.add": async () => (await import("./todos/add.js")).addTodo,
    "todo.accept": async () => (await import("./todos/moves.js")).acceptTodo,
    "todo.reject": async () => (await import("./todos/moves.js")).rejectTodo,
    "todo.update": async () => (await import("./todos/moves.js")).updateTodo,
    "todo.assign": async () => (await import("./todos/moves.js")).assignTodo,
    "todo.done": async () => (await import("./todos/moves.js")).finishTodo,
    "todo.cancel": async () => (await import("./todos/moves.js")).cancelTodo,
    "todo.reopen": async () => (await import("./todos/moves.js")).reopenTodo,
    "todo.ready": async () => (await import("./todos/claim.js")).readyTodos,
    "todo.board": async () => (await import("./todos/board.js")).board,
    "todo.claim": async () => (await import("./todos/claim.js")).claimTodo,
    "todo.renew": async () => (await import("./todos/claim.js")).renewClaim,
    "todo.release": async () => (await import("./todos/claim.js")).releaseClaim,
    handoff: async () => (await import("./todos/add.js")).handOver,
    "memo.send": async () => (await import("./memos/operations.js")).sendMemo,
    "memo.reply": async () => (await import("./memos/operations.js")).replyToMemo,
    "memo.read": async () => (await import("./memos/operations.js")).readMemo,
    "memo.archive": async () => (await import("./memos/operations.js")).archiveMemo,
    "memo.thread": async () => (await import("./memos/operations.js")).memoThread,
    "kudos.give": async () => (await import("./kudos/operations.js")).giveKudos,
    "kudos.acknowledge": async () => (await import("./kudos/operations.js")).acknowledgeKudos,
    "kudos.revoke": async () => (await import("./kudos/operations.js")).revokeKudos,
    reserve: async () => (await import("./reservations/operations.js")).reserve,
    release: async () => (await import("./reservations/operations.js")).release,
    reservations: async () => (await import("./reservations/list.js")).reservations,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  tools: async () => (await import("./tools.js")).TOOLS,
  library: () => import(/* seldom */ "./library.js"),
  recordTypes: async () => [
    (await import("./councils/rules.js")).councilType,
    (await import("./kudos/rules.js")).kudosType,
    (await import("./memos/rules.js")).memoType,
    (await import("./reservations/rules.js")).reservationType,
    (await import("./todos/type.js")).todoType,
  ],
  findable: {
    todo: changedWith(() => "`rookery todo`"),
    memo: changedWith(() => "`rookery memo`"),
    kudos: changedWith(() => "`rookery kudos`"),
    reservation: changedWith(() => "`rookery release`"),
    council: changedWith(({ status }) =>
      status === "open" ? "`rookery council add` or `forget`" : "`rookery get`",
    ),
  },
  async beforeCall(context, { operation }) {
    if (!operation.forRepair && !operation.unattended)
      await (await import("./todos/leases.js")).renewLeases(context);
  },
});

function changedWith(commands: (work: AnyWork) => string): Findable<AnyWork> {
  return { readers: readersOfWork, nextStep: (work) => `Use ${commands(work)} on it.` };
}
