import { type Actor, actorName, actsFor, mayMove, oversees, type Principal } from "../../../core/actors.js";
import { invalidField, RookeryError, staleVersion } from "../../../core/errors.js";
import { shortId } from "../../../core/ids.js";
import { LIMITS } from "../../../core/limits.js";
import { defined, sameJson } from "../../../core/objects.js";
import { clip, oneLine } from "../../../core/text.js";
import { sameHolder } from "../../../core/worker.js";
import { isClosed, isFor, nameOf, onlyFor, requireReach, requireRecipient } from "../work.js";
import { type Caller, claimedBy, requireStatus } from "./claims.js";
import type { TodoChange } from "./events.js";
import { liveClaim, type OptionalDetail, type Todo, type TodoDetails } from "./todo.js";

// Each function takes a todo that the actor may read, and gives the changes to append. It checks who
// asks, then the state. A move that has been made already is refused, so that of two, one wins.

export function decideAccept(todo: Todo, { by }: Caller, expectVersion = todo.version): TodoChange[] {
  if (todo.to) requireRecipient(todo, by, "accept");
  requireWorkVersion(todo, expectVersion);
  requireStatus(todo, "accepted", by);
  return [{ type: "todo.accepted", payload: {} }];
}

export function decideReject(todo: Todo, { by }: Caller, reason: string | undefined): TodoChange[] {
  if (todo.to) requireRecipient(todo, by, "reject");
  requireStatus(todo, "rejected", by);
  return [{ type: "todo.rejected", payload: defined({ reason }) }];
}

export function decideDone(
  todo: Todo,
  caller: Caller,
  outcome: string | undefined,
  canceledBy?: Actor,
): TodoChange[] {
  const { by } = caller;
  const allowed = todo.to ? isFor(todo, by.actor) : by.actor.kind !== "system";
  if (!allowed && !oversees(by, todo.to))
    throw onlyFor(todo, todo.to ? actorName(todo.to) : "an agent", "finish");
  if (canceledBy) {
    const why = todo.reason === undefined ? "" : `: "${clip(oneLine(todo.reason), LIMITS.summaryLength)}"`;
    throw new RookeryError(
      "wrong_state",
      `The ${nameOf(todo)} was canceled by ${actorName(canceledBy)}${why}.`,
      "Stop working on it, or ask them with a memo.",
      { details: { status: todo.status, canceledBy } },
    );
  }
  requireStatus(todo, "done", by);
  requireUnclaimed(todo, caller);
  return [{ type: "todo.done", payload: defined({ outcome }) }];
}

/** Whoever asked for it may call it off, also while it is claimed. */
export function decideCancel(todo: Todo, caller: Caller, reason: string | undefined): TodoChange[] {
  requireParty(todo, caller.by, "cancel");
  requireStatus(todo, "canceled", caller.by);
  return [{ type: "todo.canceled", payload: defined({ reason }) }];
}

export function decideReopen(todo: Todo, { by }: Caller): TodoChange[] {
  requireParty(todo, by, "reopen", todo.doneBy);
  requireStatus(todo, "reopened", by);
  return [{ type: "todo.reopened", payload: {} }];
}

/** With no `to`, it goes to the pool. */
export function decideAssign(todo: Todo, caller: Caller, to: Actor | undefined): TodoChange[] {
  const { by } = caller;
  const { visibility } = todo.placement;
  requireParty(todo, by, "assign");
  if (isClosed(visibility) && !mayMove(by, todo.owner))
    throw onlyFor(todo, `its owner, ${actorName(todo.owner)},`, `give new readers to the ${visibility}`);
  requireStatus(todo, "assigned", by);
  if (todo.status !== "rejected" && sameJson(to, todo.to)) return [];
  requireUnclaimed(todo, caller);
  requireReach(visibility, by.actor, to);
  if (!to && isClosed(visibility)) {
    throw new RookeryError(
      "wrong_state",
      `The ${nameOf(todo)} is ${visibility}, so nobody in the pool could read it.`,
      `Open it first, with \`rookery revise ${shortId(todo.id)} --visibility personal --expect-version ${todo.version}\`.`,
    );
  }
  return [{ type: "todo.assigned", payload: defined({ to }) }];
}

export interface Update {
  readonly set: Partial<TodoDetails>;
  readonly clear: readonly OptionalDetail[];
  readonly expectVersion: number;
}

export function decideUpdate(todo: Todo, { by, now }: Caller, update: Update): TodoChange[] {
  requireParty(todo, by, "update", liveClaim(todo, now)?.actor);
  requireWorkVersion(todo, update.expectVersion);
  requireStatus(todo, "updated", by);
  const both = update.clear.find((field) => update.set[field] !== undefined);
  if (both) throw invalidField(both, "is both set and cleared", "Do one or the other.");
  return editTodo(todo, update.set, update.clear);
}

export function editTodo(
  todo: Todo,
  wanted: Partial<TodoDetails>,
  unwanted: readonly OptionalDetail[],
): TodoChange[] {
  const set = Object.fromEntries(
    Object.entries(wanted).filter(([field, value]) => !sameJson(value, todo[field as keyof TodoDetails])),
  );
  const clear = [...new Set(unwanted)].filter((field) => todo[field] !== undefined);
  return Object.keys(set).length + clear.length === 0
    ? []
    : [{ type: "todo.updated", payload: { set, clear } }];
}

/** A parent waits for the todos under it, so to add one is to change the parent. The pool's are everyone's. */
export function requireMayNest(parent: Todo, by: Principal): void {
  if (parent.to) requireParty(parent, by, "put a todo under");
}

/** A lease that renewed itself meanwhile makes no version stale. */
export function requireWorkVersion(
  work: Parameters<typeof nameOf>[0] & Pick<Todo, "version" | "renewals">,
  expected: number,
): void {
  const { version, renewals = 0 } = work;
  if (expected > version || expected < version - renewals)
    throw staleVersion(`The ${nameOf(work)}`, version, expected);
}

function requireParty(todo: Todo, by: Principal, action: string, other?: Actor): void {
  const parties = [todo.owner, todo.to, other].filter((party) => party !== undefined);
  if (parties.some((party) => actsFor(by, party))) return;
  throw onlyFor(todo, [...new Set(parties.map(actorName))].join(", "), action);
}

function requireUnclaimed(todo: Todo, caller: Caller): void {
  const claim = liveClaim(todo, caller.now);
  if (claim && !oversees(caller.by, claim.actor) && !sameHolder(claim, caller.holder))
    throw claimedBy(todo, claim, caller);
}
