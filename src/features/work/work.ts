import {
  type Actor,
  actorKey,
  actorName,
  isTeammate,
  mayMove,
  type Principal,
  sameActor,
} from "../../core/actors.js";
import type { Edited } from "../../core/edits.js";
import { invalidField, RookeryError } from "../../core/errors.js";
import type { Change } from "../../core/events.js";
import { shortId } from "../../core/ids.js";
import { defined, sameJson } from "../../core/objects.js";
import type { RecordState } from "../../core/records.js";
import {
  type Audience,
  audienceOf,
  covers,
  isForTeam,
  type Owned,
  type Placement,
  type Visibility,
} from "../../core/visibility.js";

export const WORK_TYPES = ["todo", "memo", "kudos", "reservation", "council"] as const;
export type WorkTypeName = (typeof WORK_TYPES)[number];

/** What todos, memos, kudos, reservations and councils have in common. A purged one has nothing else. */
export interface Work<Type extends WorkTypeName = WorkTypeName, Status extends string = string>
  extends RecordState,
    Owned,
    Edited {
  readonly type: Type;
  readonly status: Status | "withdrawn" | "purged";
  /** Its import was undone. This holds the status that it had. */
  readonly withdrawn?: { readonly status: string };
  readonly createdAt: string;
  /** The place of its first event in the log's order. */
  readonly order: string;
  readonly placement: Placement;
  /** The recipient or assignee, who may always read it. */
  readonly to?: Actor;
  readonly title: string;
  readonly tags?: readonly string[];
}

export function isWork<State extends RecordState>(state: State): state is Extract<State, Work> {
  return WORK_TYPES.includes(state.type as WorkTypeName);
}

export function readersOfWork(work: Pick<Work, "owner" | "person" | "placement" | "to">): Audience {
  const readers = audienceOf(work, work.placement);
  return !work.to || covers(readers, [actorKey(work.to)])
    ? readers
    : [...readers, actorKey(work.to)].toSorted();
}

/** With no `to`, the work is for anyone. */
export function placeWork(
  visibility: Visibility,
  project: string | undefined,
  owner: Actor,
  to: Actor | undefined,
): Placement {
  if (!to && isClosed(visibility)) {
    throw invalidField(
      "visibility",
      `cannot be ${visibility} for what is meant for everyone`,
      "Make it personal, workspace or public.",
    );
  }
  requireReach(visibility, owner, to);
  return sharedWith(defined({ visibility, project }), owner, to);
}

/** Only what a shared keep carries ever gets to a teammate. On a server, where the sender has a name too, everything does. */
export function requireReach(visibility: Visibility, from: Actor, to: Actor | undefined): void {
  if (
    !to ||
    !isTeammate(to.id) ||
    isTeammate(from.id) ||
    visibility === "workspace" ||
    visibility === "public"
  )
    return;
  throw invalidField(
    "visibility",
    `cannot be ${visibility} for ${actorName(to)}, who is a teammate's and would never get it`,
    "Make it workspace, in a project that you share.",
  );
}

/** Between two actors, `private` can only mean `direct`. */
export function sharedWith(placement: Placement, owner: Actor, to: Actor | undefined): Placement {
  const shared = placement.visibility === "private" && to !== undefined && !sameActor(to, owner);
  return shared ? { ...placement, visibility: "direct" } : placement;
}

export function isClosed(visibility: Visibility): boolean {
  return visibility === "private" || visibility === "direct";
}

export function decideMove(
  work: Work,
  named: Visibility | undefined,
  project: string | undefined,
  by: Principal,
): Change[] {
  if (work.status === "purged") throw wrongStatus(work, "moved", "Make it anew.");
  if (!mayMove(by, work.owner))
    throw onlyFor(work, `its owner, ${actorName(work.owner)},`, "change the visibility or project of");
  if (named === undefined && project === work.placement.project) return [];
  const placed = placeWork(named ?? work.placement.visibility, project, work.owner, work.to);
  const placement = isForTeam(named) ? { ...placed, chosen: "named" } : placed;
  return sameJson(placement, work.placement) ? [] : [{ type: `${work.type}.moved`, payload: { placement } }];
}

export function decidePurgeWork({
  type,
  status,
  owner,
  person,
  placement,
  to,
  createdAt,
  order,
}: Work): Change[] {
  if (status === "purged") return [];
  return [{ type: `${type}.purged`, payload: defined({ owner, person, placement, to, createdAt, order }) }];
}

export function isFor(work: Pick<Work, "to">, actor: Actor): boolean {
  return work.to !== undefined && sameActor(work.to, actor);
}

/** No human stands in here: consent and attention are the recipient's own. */
export function requireRecipient(work: Work, by: Principal, action: string, how = ""): void {
  if (isFor(work, by.actor)) return;
  const who = work.to ? actorName(work.to) : "an assignee";
  throw new RookeryError(
    "forbidden",
    `Only ${who} can ${action} ${nameOf(work)}${how}.`,
    `Leave that to ${who}.`,
  );
}

export function onlyFor(work: Work, who: string, action: string): RookeryError {
  return new RookeryError(
    "forbidden",
    `Only ${who} or a human can ${action} ${nameOf(work)}.`,
    "Ask them with a memo.",
  );
}

export function wrongStatus(work: Work, done: string, nextStep: string): RookeryError {
  const { status } = work;
  return new RookeryError(
    "wrong_state",
    `The ${nameOf(work)} is ${status}, so it cannot be ${done}.`,
    nextStep,
    {
      details: { status },
    },
  );
}

export function nameOf({ type, id }: Pick<RecordState, "type" | "id">): string {
  return `${type} ${shortId(id)}`;
}
