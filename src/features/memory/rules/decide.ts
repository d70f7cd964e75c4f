import { type Actor, actorName, mayMove, type Principal, sameActor } from "../../../core/actors.js";
import { bylineOf } from "../../../core/edits.js";
import { invalidField, RookeryError, staleVersion } from "../../../core/errors.js";
import { shortId } from "../../../core/ids.js";
import { defined, sameJson } from "../../../core/objects.js";
import { covers, type Placement } from "../../../core/visibility.js";
import { takesEffect } from "../../../search/rankable.js";
import type { MemoryChange } from "./events.js";
import {
  type Content,
  type Memory,
  OPTIONAL_FIELDS,
  type OptionalField,
  readersOf,
  statusOf,
} from "./memory.js";
import { onlyProposes } from "./pins.js";
import { isOwnVariant } from "./placement.js";
import { keyDigestOf } from "./scope.js";

// Each function takes a memory that the actor may read, and gives the changes to append. No change
// means that the memory is already as asked.

export function decideCreate(
  said: Partial<Content> & { text: string },
  placement: Placement,
  by: Principal,
  now: Date,
  author?: Actor,
): MemoryChange[] {
  const content = { kind: "fact" as const, at: said.at ?? now.toISOString(), ...said };
  return [
    { type: "memory.created", payload: { content, placement, person: by.person, ...credit(author, by) } },
  ];
}

/** For changes that take over another's text unchanged. An agent that does so says it in its own name. */
export function credited(changes: MemoryChange[], author: Actor, by: Principal): MemoryChange[] {
  return changes.map((change) =>
    change.type === "memory.revised" && change.payload.set.text !== undefined
      ? { ...change, payload: { ...change.payload, ...credit(author, by) } }
      : change,
  );
}

/** For changes whose writer has named the team as their audience. */
export function namedForTeam(changes: MemoryChange[]): MemoryChange[] {
  return changes.map((change) =>
    change.type === "memory.revised" ? { ...change, payload: { ...change.payload, forTeam: true } } : change,
  );
}

function credit(author: Actor | undefined, { actor }: Principal): { author?: Actor } {
  return author && actor.kind === "human" && !sameActor(author, actor) ? { author } : {};
}

export interface Revision {
  readonly set: Partial<Content>;
  readonly clear?: readonly OptionalField[];
  readonly placement?: Placement;
  readonly expectVersion: number;
}

export function decideRevise(memory: Memory, revision: Revision, by: Principal): MemoryChange[] {
  requireEditor(memory, by);
  requireMemoryVersion(memory, revision.expectVersion);
  if (memory.purged || memory.forgotten) throw wrongState(memory, "revised");
  const both = revision.clear?.find((field) => revision.set[field] !== undefined);
  if (both) throw invalidField(both, "is both set and cleared", "Do one or the other.");
  const edits = edit(memory, revision.set, revision.clear, by);
  return [...edits, ...decideMove(memory, revision.placement, by)];
}

/** Only what it says goes back. Who may read it stays as it is. */
export function decideRevert(memory: Memory, earlier: Memory, by: Principal): MemoryChange[] {
  const clear = OPTIONAL_FIELDS.filter((field) => earlier.content[field] === undefined);
  const changes = decideRevise(memory, { set: earlier.content, clear, expectVersion: memory.version }, by);
  return credited(changes, bylineOf(earlier, "text").author, by);
}

export function decideSupersede(
  memory: Memory,
  replacement: Memory,
  at: string,
  by: Principal,
): MemoryChange[] {
  requireEditor(memory, by);
  if (!covers(readersOf(replacement), readersOf(memory)) && !isOwnVariant(replacement, memory)) {
    throw new RookeryError(
      "forbidden",
      `Memory ${shortId(memory.id)} is ${memory.placement.visibility}, and some of its readers could not read a ${replacement.placement.visibility} replacement.`,
      `Give the visibility ${memory.placement.visibility} to keep the same readers, or leave out "supersedes".`,
    );
  }
  // The replacement is rolled back with the rest of the call, so the proposal has to hold what it said.
  if (onlyProposes(by, memory))
    return [{ type: "memory.proposed", payload: { content: replacement.content } }];
  return [
    {
      type: "memory.superseded",
      payload: { replacement: { id: replacement.id, at } },
    },
  ];
}

export function decideForget(memory: Memory, reason: string | undefined, by: Principal): MemoryChange[] {
  requireEditor(memory, by);
  return memory.forgotten || memory.purged
    ? []
    : [{ type: "memory.forgotten", payload: defined({ reason }) }];
}

export function decideUnforget(memory: Memory, by: Principal): MemoryChange[] {
  requireEditor(memory, by);
  if (memory.purged || statusOf(memory) === "superseded") throw wrongState(memory, "brought back");
  return memory.forgotten ? [{ type: "memory.unforgotten", payload: {} }] : [];
}

export function decidePurge(memory: Memory, now: Date): MemoryChange[] {
  if (memory.purged) return [];
  const { owner, person, placement, createdAt, order, replacement } = memory;
  const { kind, key } = memory.content;
  const [at = ""] = [takesEffect(memory), now.toISOString()].toSorted();
  const payload = {
    owner,
    person,
    placement,
    kind,
    at,
    createdAt,
    order,
    keyDigest: keyDigestOf(key),
    keyedByAgent: memory.keyedByAgent,
    replacement,
  };
  return [{ type: "memory.purged", payload }];
}

export function wrongState(memory: Memory, action: string): RookeryError {
  const status = statusOf(memory);
  const nextStep = {
    current: "Read it again, then retry.",
    superseded:
      "Its history shows the current value. To go back, remember this text again and supersede that one.",
    forgotten: "Unforget it first.",
    purged: "Remember it anew if it still holds.",
  }[status];
  const problem = `Memory ${shortId(memory.id)} is ${status}, so it cannot be ${action}.`;
  return new RookeryError("wrong_state", problem, nextStep, { details: { status } });
}

/** Given `by`, a human who pins what an agent had pinned makes the pin their own. */
export function edit(
  memory: Memory,
  wanted: Partial<Content>,
  unwanted: readonly OptionalField[] = [],
  by?: Principal,
): MemoryChange[] {
  const now: Partial<Record<string, unknown>> = { pin: false, ...memory.content };
  if (wanted.pin && by?.actor.kind === "human" && !memory.pinned) now.pin = false;
  const set = Object.fromEntries(
    Object.entries(wanted).filter(([field, value]) => value !== undefined && !sameJson(value, now[field])),
  );
  const clear = [...new Set(unwanted)].filter((field) => memory.content[field] !== undefined);
  return Object.keys(set).length + clear.length === 0
    ? []
    : [{ type: "memory.revised", payload: { set, clear } }];
}

export function decideMove(memory: Memory, placement: Placement | undefined, by: Principal): MemoryChange[] {
  if (!placement || sameJson(placement, memory.placement)) return [];
  if (!mayMove(by, memory.owner)) {
    throw new RookeryError(
      "forbidden",
      `Only its owner, ${actorName(memory.owner)}, can change the visibility or project of memory ${shortId(memory.id)}.`,
      "Ask the owner or its human to do it.",
    );
  }
  return [{ type: "memory.moved", payload: { placement } }];
}

/** Memory is shared, so whoever reads one may correct it. A system job has no such implied right. */
export function requireEditor(memory: Memory, by: Principal): void {
  if (by.actor.kind !== "system" || sameActor(by.actor, memory.owner)) return;
  throw new RookeryError(
    "forbidden",
    `A system actor can change only its own memories, and ${shortId(memory.id)} belongs to ${actorName(memory.owner)}.`,
    "Do it as an agent or a human.",
  );
}

export function requireMemoryVersion({ id, version }: Memory, expected: number): void {
  if (version !== expected) throw staleVersion(`Memory ${shortId(id)}`, version, expected);
}
