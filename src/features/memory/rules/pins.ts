import type { Actor, Principal } from "../../../core/actors.js";
import { requireConfirmed } from "../../../core/consent.js";
import { RookeryError } from "../../../core/errors.js";
import type { Change, LogEvent } from "../../../core/events.js";
import { shortId } from "../../../core/ids.js";
import { sameJson } from "../../../core/objects.js";
import { Proposed } from "../../../core/proposed.js";
import type { MemoryChange } from "./events.js";
import { type Memory, statusOf } from "./memory.js";

// What a human pinned changes only by a human's hand. Anyone else's change is logged like any other, and the
// fold holds it back as a proposal. So the rule also covers events that come from a keep, a backup or an import.

export interface Pin {
  readonly by: Actor;
  /** That of the event which pinned it. */
  readonly format: number;
}

/** Past this many for one pin, the oldest lapses. */
const MOST_PROPOSALS = 20;
const PROPOSABLE = [
  "memory.revised",
  "memory.proposed",
  "memory.moved",
  "memory.superseded",
  "memory.unsuperseded",
  "memory.forgotten",
  "memory.unforgotten",
  "memory.withdrawn",
] as const;

export type ProposedChange = Extract<MemoryChange, { type: (typeof PROPOSABLE)[number] }>;

export interface Proposal {
  /** Its event's. */
  readonly id: string;
  readonly by: Actor;
  readonly at: string;
  readonly change: ProposedChange;
}

/** Format 1 had no such rule, so what an agent did to a pin in those days stays as people last saw it. */
export function holdsAgainst({ pinned }: Memory, format: number): boolean {
  return pinned !== undefined && Math.max(pinned.format, format) > 1;
}

export function isProposal(memory: Memory, event: LogEvent): event is LogEvent<ProposedChange> {
  return event.actor.kind !== "human" && holdsAgainst(memory, event.format) && isProposable(event);
}

/** Whether a change by this actor would be held as a proposal. */
export function onlyProposes({ actor }: Principal, memory: Memory): boolean {
  return actor.kind !== "human" && memory.pinned !== undefined;
}

export function withProposal(memory: Memory, event: LogEvent<ProposedChange>): Memory {
  const { proposals = [] } = memory;
  const change = { type: event.type, payload: event.payload } as ProposedChange;
  if (proposals.some((open) => sameJson([open.by, gist(open.change)], [event.actor, gist(change)])))
    return memory;
  const proposal = { id: event.id, by: event.actor, at: event.time, change };
  return { ...memory, proposals: [...proposals, proposal].slice(-MOST_PROPOSALS) };
}

/** A repeated proposal differs only in its date. */
function gist(change: ProposedChange): unknown {
  return change.type === "memory.proposed" ? { ...change.payload.content, at: "" } : change;
}

/** Without `id`, the only one that is open. */
export function findProposal({ id: memory, proposals = [] }: Memory, id: string | undefined): Proposal {
  const named = proposals.filter(
    (open) => id === undefined || [open.id, shortId(open.id)].includes(id.toUpperCase()),
  );
  if (named.length === 1) return named[0]!;
  const nextStep = "`rookery scan --only proposal` lists the open ones, each with its command.";
  throw named.length === 0
    ? new RookeryError("not_found", `Memory ${shortId(memory)} has no such open proposal.`, nextStep)
    : new RookeryError("ambiguous", `Memory ${shortId(memory)} has ${named.length} proposals.`, nextStep);
}

/**
 * Holds a write to the rule. `changes` are those that the actor asks for in its own name, and are none where the
 * memory is only the neighbour of a key's new value.
 */
export function guardPin(
  before: Memory | undefined,
  after: Memory,
  changes: readonly MemoryChange[],
  by: Principal,
): void {
  if (!before?.pinned && !after.pinned) return;
  const pin = shortId(after.id);
  const asked = changes.filter(isProposable);
  const retires = before !== undefined && !before.nextValue && after.nextValue !== undefined;
  if (by.actor.kind === "human") {
    const said = (memory?: Memory): unknown =>
      memory && [memory.content, memory.placement, statusOf(memory), memory.pinned];
    if (!sameJson(said(before), said(after))) requireConfirmed(by, "make, change or retire a human's pin");
  } else if (asked.length > 0)
    throw new Proposed(
      after.id,
      asked,
      `A human pinned memory ${pin}, so nothing was changed. Your change to it is saved as a proposal.`,
      "Go by the pin for now, and tell the user. They can accept the proposal with `rookery review`, or in the viewer.",
    );
  else if (retires)
    throw new RookeryError(
      "forbidden",
      `That would retire memory ${pin}, which a human pinned.`,
      'Remember the new value with "supersedes" set to that id, which makes it a proposal.',
    );
}

function isProposable(change: Change): change is ProposedChange {
  return PROPOSABLE.some((type) => type === change.type);
}
