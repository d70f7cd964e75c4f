import { actorName, actsFor, oversees, type Principal, sameActor } from "../../../core/actors.js";
import { RookeryError } from "../../../core/errors.js";
import { shortId } from "../../../core/ids.js";
import { LIMITS } from "../../../core/limits.js";
import { shortTime, toIso } from "../../../core/time.js";
import { type Holder, holderName, sameHolder } from "../../../core/worker.js";
import { isFor, nameOf, onlyFor, wrongStatus } from "../work.js";
import type { TodoChange } from "./events.js";
import { allows, type Claim, liveClaim, type Move, RENEWED, type Todo } from "./todo.js";

/** Who acts, from which window, and when. */
export interface Caller {
  readonly by: Principal;
  readonly holder: Holder;
  readonly now: Date;
}

/** Activity renews a lease once this share of it has passed, so that the log gets few such events. */
const RENEWAL_SHARE = 0.1;

/** Also its own holder is refused: two processes that cannot be told apart must not both start. */
export function decideClaim(
  todo: Todo,
  caller: Caller,
  leaseMs: number = LIMITS.leaseMs.usual,
): TodoChange[] {
  const { by, holder, now } = caller;
  const claim = liveClaim(todo, now);
  if (claim && by.actor.kind !== "system") throw claimedBy(todo, claim, caller, "Take another.");
  if (todo.to ? !isFor(todo, by.actor) : by.actor.kind === "system") {
    const who = todo.to ? actorName(todo.to) : "an agent or a human";
    throw new RookeryError(
      "forbidden",
      `Only ${who} can claim ${nameOf(todo)}.`,
      "`rookery todo ready` lists what you can.",
    );
  }
  requireStatus(todo, "claimed", by);
  return [{ type: "todo.claimed", payload: { worker: holder.worker, ...lease(now, leaseMs) } }];
}

export function decideRenew(todo: Todo, caller: Caller, leaseMs: number | undefined): TodoChange[] {
  const claim = liveClaim(todo, caller.now);
  if (!claim) throw unclaimed(todo, "Claim it again.");
  if (!sameHolder(claim, caller.holder)) throw claimedBy(todo, claim, caller);
  return [{ type: RENEWED, payload: lease(caller.now, leaseMs ?? claim.leaseMs) }];
}

export function needsRenewal(todo: Todo, { holder, now }: Caller): boolean {
  const claim = liveClaim(todo, now);
  if (!claim || !sameHolder(claim, holder)) return false;
  return Date.parse(claim.until) - now.getTime() <= claim.leaseMs * (1 - RENEWAL_SHARE);
}

export function decideRelease(todo: Todo, caller: Caller, force = false): TodoChange[] {
  const { by, holder, now } = caller;
  const { claim } = todo;
  if (!claim) throw unclaimed(todo, "There is nothing to release.");
  if (!actsFor(by, claim.actor)) throw onlyFor(todo, actorName(claim.actor), "release");
  if (!oversees(by, claim.actor) && !force && liveClaim(todo, now) && !sameHolder(claim, holder))
    throw claimedBy(todo, claim, caller);
  return [{ type: "todo.released", payload: {} }];
}

export function claimedBy(
  todo: Todo,
  claim: Claim,
  { holder }: Caller,
  advice = "Ask its holder with a memo.",
): RookeryError {
  const other = sameActor(claim.actor, holder.actor)
    ? "If that one has ended, `rookery todo release ID --force` frees it."
    : "A human can free it with `rookery todo release ID`.";
  return new RookeryError(
    "already_claimed",
    `The ${nameOf(todo)} is claimed by ${holderName(claim, holder)} until ${shortTime(claim.until)}.`,
    sameHolder(claim, holder) ? "If that was you, go on with it." : `${advice} ${other}`,
    { details: { holder: claim.actor, until: claim.until } },
  );
}

export function requireStatus(todo: Todo, move: Move, by: Principal): void {
  if (allows(todo, move)) return;
  const assignee = todo.to && actorName(todo.to);
  const nextStep = {
    assigned: isFor(todo, by.actor)
      ? `Accept it first, with \`rookery todo accept ${shortId(todo.id)}\`.`
      : `It waits for ${assignee} to accept or reject it.`,
    open: "It can be claimed, done or canceled.",
    rejected: "Assign it anew, or cancel it.",
    done: "Reopen it if there is more to do.",
    canceled: "Reopen it if it is wanted after all.",
    archived: "Resurface it if it is wanted again.",
    dropped: "Resurface it if it is wanted again.",
    withdrawn: "Its import was undone. Import it again, or add it anew.",
    purged: "Add it anew if it is still wanted.",
  }[todo.status];
  throw wrongStatus(todo, move === todo.status ? `${move} again` : move, nextStep);
}

function lease(now: Date, leaseMs: number): { until: string; leaseMs: number } {
  return { until: toIso(now.getTime() + leaseMs), leaseMs };
}

function unclaimed(todo: Todo, nextStep: string): RookeryError {
  return new RookeryError("wrong_state", `Nobody holds a claim on ${nameOf(todo)}.`, nextStep, {
    details: { status: todo.status },
  });
}
