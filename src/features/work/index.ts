// What other features may import.

export { type AnyWork, textsOf } from "./any-work.js";
export { askedVisibility, outcomeOfWork, WHERE_FIELDS, type WorkOutcome, writeNew } from "./change.js";
export { COUNCIL_STEPS, type Council } from "./councils/council.js";
export { type CouncilChange, councilType, decideAbandon, decideResume } from "./councils/rules.js";
export { readDuration } from "./duration.js";
export { countInbox, HOLDER_FIELD, heldBy, readHolders } from "./holdings.js";
export { inboxOf } from "./inbox.js";
export { isReference, type Kudos, STANDING } from "./kudos/kudos.js";
export { giveKudos } from "./kudos/operations.js";
export { type KudosChange, kudosType } from "./kudos/rules.js";
export { labelOfWork, lineOfWork } from "./label.js";
export type { Memo } from "./memos/memo.js";
export { sendMemo } from "./memos/operations.js";
export { type MemoChange, memoType } from "./memos/rules.js";
export { moveWork } from "./move.js";
export { presentWork, summariseWork, type WorkRecord } from "./present.js";
export type { Reservation } from "./reservations/reservation.js";
export { reservationType } from "./reservations/rules.js";
export { BY_THE_CLOCK, summaryOfWork, WORK_STATUSES, type WorkSummary, workStatus } from "./summary.js";
export { showWholeWork, showWork, showWorkOutcome } from "./text.js";
export { editTodo } from "./todos/decide.js";
export type { TodoChange } from "./todos/events.js";
export { DETAIL_FIELDS, readDetails } from "./todos/fields.js";
export { graphFor } from "./todos/graph.js";
export { latestNews, newsAfter, remarkOn } from "./todos/news.js";
export { mayCompact } from "./todos/put-away.js";
export { requireLinkable, requireNoCycle, type TodoGraph } from "./todos/queue.js";
export {
  allows,
  liveClaim,
  OPTIONAL_DETAILS,
  PRIORITIES,
  RENEWED,
  rewords,
  type Todo,
} from "./todos/todo.js";
export { todoType } from "./todos/type.js";
export { waitersIn } from "./todos/waiters.js";
export { decideMove, decidePurgeWork, isClosed, isWork, placeWork, WORK_TYPES, type Work } from "./work.js";
