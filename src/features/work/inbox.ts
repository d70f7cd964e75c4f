import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { fitPage } from "../../core/paging.js";
import { DUE_SOON_MS } from "../../core/time.js";
import { elsewhereOf } from "../../core/worker.js";
import { flag, limit } from "../../engine/fields.js";
import { type Context, operation } from "../../engine/operation.js";
import { waitField, waitFor } from "../../engine/waiting.js";
import type { RecordQuery, Snapshot } from "../../store/port.js";
import type { AnyWork } from "./any-work.js";
import { callerOf } from "./caller.js";
import { countInbox, heldBy, type InboxCounts } from "./holdings.js";
import { summariseWork } from "./present.js";
import type { WorkSummary } from "./summary.js";
import { graphFor } from "./todos/graph.js";
import { waitsFor } from "./todos/queue.js";
import { liveClaim } from "./todos/todo.js";

export interface InboxItem extends WorkSummary {
  /** `rejected` is a todo that you gave to someone else. */
  readonly why: "assigned" | "unread" | "rejected" | "kudos" | "due" | "claimed" | "open";
}

export interface Inbox {
  readonly items: InboxItem[];
  /** Of all there are, shown or not. */
  readonly counts: InboxCounts;
  readonly omitted: number;
}

const AWAITING = ["assigned", "unread", "rejected", "kudos"] as const;

export const inbox = operation({
  summary: "Show what needs you now, from every project. It marks nothing as read",
  fields: {
    arrivals: flag("Only what awaits your answer, without your open todos"),
    wait: waitField("If nothing awaits your answer"),
    limit: limit(LIMITS.inbox),
  },
  readOnly: true,
  served: true,
  statesOnly: true,
  run: (context, { arrivals, limit: most = LIMITS.inbox.usual, wait }): Promise<Inbox> =>
    waitFor(
      context,
      wait,
      () => context.read((snapshot) => inboxOf(context, snapshot, most, arrivals)),
      ({ counts }) => AWAITING.some((why) => counts[why] > 0),
    ),
});

export async function inboxOf(
  context: Context,
  snapshot: Snapshot,
  most: number,
  arrivals = false,
): Promise<Inbox> {
  const { principal, now } = context;
  const held = heldBy(principal, principal.actor, now);
  const counts = await countInbox(snapshot, held);
  const own: [InboxItem["why"], RecordQuery][] = [
    ["claimed", held.claimed],
    ["due", { ...held.open, ranked: false, dueBy: now.getTime() + DUE_SOON_MS }],
    ["open", held.open],
  ];
  const groups = [...AWAITING.map((why) => [why, held[why]] as const), ...(arrivals ? [] : own)];

  const found = new Map<string, { item: InboxItem; caller: number }>();
  for (const [why, query] of groups) {
    const fresh = (await snapshot.records(query, most)).filter(({ state }) => !found.has(state.id));
    for (const [caller, { state }] of fresh.entries())
      found.set(state.id, {
        item: { ...(await summaryFor(context, snapshot, state as AnyWork)), why },
        caller,
      });
  }
  // The groups take turns, so that many of one sort cannot hide the first of another.
  const inTurns = [...found.values()].toSorted((a, b) => a.caller - b.caller).map(({ item }) => item);
  const kept = new Set(fitPage(inTurns, most));
  const total = Object.values(counts).reduce((sum, count) => sum + count, arrivals ? -counts.open : 0);
  return {
    items: [...found.values()].map(({ item }) => item).filter((item) => kept.has(item)),
    counts,
    omitted: total - kept.size,
  };
}

/** With what keeps this worker from starting an open todo. */
async function summaryFor(context: Context, snapshot: Snapshot, work: AnyWork): Promise<WorkSummary> {
  const summary = await summariseWork(snapshot, work, context.now);
  if (work.type !== "todo" || work.status !== "open") return summary;
  const claim = liveClaim(work, context.now);
  return defined({
    ...summary,
    elsewhere: claim && elsewhereOf(claim, callerOf(context).holder),
    blocked: (await waitsFor(graphFor(context, snapshot), work)).length > 0 || undefined,
  });
}
