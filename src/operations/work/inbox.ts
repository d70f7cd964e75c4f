import { LIMITS } from "../../core/limits.js";
import { fitPage } from "../../core/paging.js";
import { DUE_SOON_MS } from "../../core/time.js";
import type { RecordQuery, Snapshot } from "../../store/port.js";
import type { AnyWork } from "../../work/any-work.js";
import type { WorkSummary } from "../../work/summary.js";
import { flag, limit } from "../fields.js";
import { type Context, operation } from "../operation.js";
import { summariseWork } from "../present.js";
import { countInbox, heldBy, type InboxCounts } from "./holdings.js";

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

export const inbox = operation({
  summary: "Show what needs you now, from every project. It marks nothing as read",
  fields: {
    arrivals: flag("Only what awaits your answer, without your open todos"),
    limit: limit(LIMITS.inbox),
  },
  readOnly: true,
  run: (context, input): Promise<Inbox> =>
    context.read((snapshot) => inboxOf(context, snapshot, input.limit ?? LIMITS.inbox.usual, input.arrivals)),
});

export async function inboxOf(
  { principal, now }: Context,
  snapshot: Snapshot,
  most: number,
  arrivals = false,
): Promise<Inbox> {
  const held = heldBy(principal, principal.actor, now);
  const counts = await countInbox(snapshot, held);
  const own: [InboxItem["why"], RecordQuery][] = [
    ["claimed", held.claimed],
    ["due", { ...held.open, ranked: false, dueBy: now.getTime() + DUE_SOON_MS }],
    ["open", held.open],
  ];
  const groups = [
    ...(["assigned", "unread", "rejected", "kudos"] as const).map((why) => [why, held[why]] as const),
    ...(arrivals ? [] : own),
  ];

  const found = new Map<string, { item: InboxItem; turn: number }>();
  for (const [why, query] of groups) {
    const fresh = (await snapshot.records(query, most)).filter(({ state }) => !found.has(state.id));
    for (const [turn, { state }] of fresh.entries())
      found.set(state.id, { item: { ...(await summariseWork(snapshot, state as AnyWork, now)), why }, turn });
  }
  // The groups take turns, so that many of one sort cannot hide the first of another.
  const inTurns = [...found.values()].toSorted((a, b) => a.turn - b.turn).map(({ item }) => item);
  const kept = new Set(fitPage(inTurns, most));
  const total = Object.values(counts).reduce((sum, count) => sum + count, arrivals ? -counts.open : 0);
  return {
    items: [...found.values()].map(({ item }) => item).filter((item) => kept.has(item)),
    counts,
    omitted: total - kept.size,
  };
}
