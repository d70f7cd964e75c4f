import { type Actor, actorKey, type Principal } from "../../core/actors.js";
import { POOL } from "../../core/selection.js";
import { asFlag, phrase } from "../../engine/fields.js";
import type { Context } from "../../engine/operation.js";
import type { RecordQuery, Snapshot } from "../../store/port.js";
import { findParty } from "../agents/index.js";

// The inbox, hooks, views and the list of agents all count with these queries, so they agree.

export type Holdings = Record<
  "assigned" | "unread" | "scheduled" | "rejected" | "kudos" | "open" | "claimed" | "reserved",
  RecordQuery
>;

export type InboxCounts = Record<"assigned" | "unread" | "rejected" | "kudos" | "open", number>;

/** What is `actor`'s to act on in any project, as far as `reader` may see it. */
export function heldBy(reader: Principal, actor: Actor, now: Date): Holdings {
  const key = actorKey(actor);
  const held = (type: string, status: string): RecordQuery => ({
    reader,
    types: [type],
    statuses: [status],
    holders: [key],
  });
  const liveAt = now.getTime();
  return {
    assigned: held("todo", "assigned"),
    unread: { ...held("memo", "sent"), freeAt: liveAt },
    scheduled: { ...held("memo", "sent"), liveAt },
    rejected: { reader, types: ["todo"], statuses: ["rejected"], author: key },
    kudos: held("kudos", "given"),
    open: { ...held("todo", "open"), exceptHolder: POOL, ranked: true },
    claimed: { ...held("todo", "open"), liveAt },
    reserved: { ...held("reservation", "active"), liveAt },
  };
}

/** By tallies and by the few records that wait for a time, so a long queue costs no more than a short one. */
export async function countInbox(snapshot: Snapshot, held: Holdings): Promise<InboxCounts> {
  return {
    assigned: await snapshot.count(held.assigned),
    unread:
      (await snapshot.count({ ...held.unread, freeAt: undefined })) - (await snapshot.count(held.scheduled)),
    rejected: await snapshot.count(held.rejected),
    kudos: await snapshot.count(held.kudos),
    // Its own, and what it has claimed from the pool.
    open:
      (await snapshot.count({ ...held.open, ranked: false })) +
      (await snapshot.count(held.claimed)) -
      (await snapshot.count({ ...held.claimed, exceptHolder: POOL })),
  };
}

export const HOLDER_FIELD = asFlag(
  phrase(`Only what this actor holds or was sent: an agent, human, me or ${POOL}`),
  { placeholder: "AGENT" },
);

/** The `holders` of a query, from what was given as `to`. */
export async function readHolders(
  context: Context,
  snapshot: Snapshot,
  to?: string,
): Promise<string[] | undefined> {
  if (to === undefined) return undefined;
  return [to === POOL ? to : actorKey((await findParty(context, snapshot, to, "to")).actor)];
}
