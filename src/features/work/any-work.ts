import type { Council } from "./councils/council.js";
import type { Kudos } from "./kudos/kudos.js";
import type { Memo } from "./memos/memo.js";
import type { Reservation } from "./reservations/reservation.js";
import type { Todo } from "./todos/todo.js";

export type AnyWork = Todo | Memo | Kudos | Reservation | Council;

/** All that it says besides its title. */
export function textsOf(work: AnyWork): string[] {
  return partsOf(work).filter((text) => text !== undefined);
}

function partsOf(work: AnyWork): (string | undefined)[] {
  switch (work.type) {
    case "todo":
      return [work.description, work.goal, work.outcome, work.reason, ...(work.constraints ?? [])];
    case "memo":
      return [work.body];
    case "kudos":
      return [work.reason, ...(work.evidence ?? [])];
    case "council":
      return (work.remarks ?? []).flatMap(({ text, tradeOffs }) => [text, tradeOffs]);
    default:
      return [];
  }
}
