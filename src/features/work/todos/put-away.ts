import { actorName, actsFor, type Principal } from "../../../core/actors.js";
import { onlyFor } from "../work.js";
import { type Caller, claimedBy, requireStatus } from "./claims.js";
import type { TodoChange } from "./events.js";
import { liveClaim, type Todo } from "./todo.js";

// Putting todos away, and bringing them back.

export function mayCompact({ owner, to, doneBy }: Todo, by: Principal): boolean {
  return [owner, to, doneBy].some((party) => party && actsFor(by, party));
}

export function decideCompact(todo: Todo, caller: Caller, reason: string, drop: boolean): TodoChange[] {
  if (!mayCompact(todo, caller.by)) throw onlyFor(todo, `${actorName(todo.owner)}, its assignee`, "put away");
  requireStatus(todo, drop ? "dropped" : "archived", caller.by);
  const claim = liveClaim(todo, caller.now);
  if (claim) throw claimedBy(todo, claim, caller);
  return [{ type: drop ? "todo.dropped" : "todo.archived", payload: { reason } }];
}

export function decideResurface(todo: Todo, { by }: Caller): TodoChange[] {
  if (!mayCompact(todo, by)) throw onlyFor(todo, `${actorName(todo.owner)}, its assignee`, "resurface");
  requireStatus(todo, "resurfaced", by);
  return [{ type: "todo.resurfaced", payload: {} }];
}
