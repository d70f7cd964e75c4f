import { personMark } from "../../../core/actors.js";
import { noteEdit } from "../../../core/edits.js";
import { type LogEvent, orderOf } from "../../../core/events.js";
import { headOf } from "../../../core/records.js";
import type { MemoryChange } from "./events.js";
import type { Content, Memory } from "./memory.js";
import { isProposal, withProposal } from "./pins.js";
import { onlyFor } from "./placement.js";

type Event<Type extends MemoryChange["type"]> = LogEvent<Extract<MemoryChange, { type: Type }>>;

/** Total over merged histories: the later change wins, but nothing undoes a purge and only a human changes a human's pin. */
export function applyToMemory(memory: Memory | undefined, event: LogEvent<MemoryChange>): Memory | undefined {
  if (memory?.purged) return memory;
  if (event.type === "memory.purged") return tombstone(event);
  if (event.type === "memory.created") return memory ? lose(memory, event.id) : created(event);
  if (!memory) return undefined;
  return isProposal(memory, event) ? withProposal(memory, event) : changed(memory, event);
}

function changed(memory: Memory, event: LogEvent<MemoryChange>): Memory {
  switch (event.type) {
    case "memory.revised":
      return revised(memory, event);
    case "memory.settled":
      return settled(memory, event);
    case "memory.proposed":
      return memory;
    case "memory.moved":
      return moved(memory, event);
    case "memory.superseded":
      return memory.replacement
        ? lose(memory, event.id)
        : { ...memory, ...event.payload, proposals: undefined };
    case "memory.unsuperseded":
      return { ...memory, replacement: undefined };
    case "memory.forgotten":
      return {
        ...memory,
        forgotten: { at: event.time, ...event.payload },
        withdrawn: undefined,
        links: undefined,
        proposals: undefined,
        unlinkedAt: event.time,
      };
    case "memory.withdrawn":
      return {
        ...memory,
        withdrawn: memory.withdrawn ?? { forgotten: memory.forgotten },
        forgotten: { at: event.time, reason: "Its import was undone" },
      };
    case "memory.reinstated":
      return memory.withdrawn
        ? { ...memory, forgotten: memory.withdrawn.forgotten, withdrawn: undefined }
        : memory;
    case "memory.reconfirmed":
      return { ...memory, confirmedAt: event.time };
    case "memory.linked":
    case "memory.unlinked": {
      const { other } = event.payload;
      const links = (memory.links ?? []).filter(({ id }) => id !== other);
      if (other !== undefined && event.type === "memory.linked") links.push({ id: other, at: event.time });
      return { ...memory, links };
    }
    default:
      return { ...memory, forgotten: undefined, withdrawn: undefined };
  }
}

function created(event: Event<"memory.created">): Memory {
  const { content, placement, person, author } = event.payload;
  return {
    type: "memory",
    ...headOf(event),
    owner: event.actor,
    person,
    createdAt: event.time,
    order: orderOf(event),
    content,
    placement,
    writers: author && event.actor.kind === "human" ? { text: author } : undefined,
    pinned: content.pin ? pinBy(event) : undefined,
    pinnedFor: content.pin ? onlyFor(event.actor, { owner: event.actor, person, placement }) : undefined,
    keyedByAgent: keyedBy(event, content),
  };
}

function revised(memory: Memory, event: Event<"memory.revised">): Memory {
  const { set, clear, forTeam } = event.payload;
  const content: { -readonly [Field in keyof Content]: Content[Field] } = { ...memory.content, ...set };
  for (const field of clear) delete content[field];
  const pinned = content.pin ? ((set.pin ? pinBy(event) : undefined) ?? memory.pinned) : undefined;
  const newlyFor = forTeam ? undefined : onlyFor(event.actor, memory);
  const pinnedFor = set.pin ? newlyFor : memory.pinnedFor;
  return {
    ...memory,
    content,
    ...noteEdit(memory, event, event.payload),
    pinned,
    pinnedFor: content.pin ? pinnedFor : undefined,
    proposals: pinned && memory.proposals,
    keyedByAgent: set.key === undefined && !set.pin ? memory.keyedByAgent : keyedBy(event, content),
  };
}

function moved(memory: Memory, event: Event<"memory.moved">): Memory {
  const { placement } = event.payload;
  // Within its project, a move can only be one to an audience that was named.
  const isNamed = placement.chosen === "named" || placement.project === memory.placement.project;
  const isOwners = memory.pinnedFor === personMark(memory.owner);
  return {
    ...memory,
    placement,
    pinnedFor: isNamed && isOwners ? undefined : memory.pinnedFor,
    keyedByAgent: keyedBy(event, memory.content),
  };
}

/** An accepted change is the human's act, in the words of whoever proposed it. */
function settled(memory: Memory, event: Event<"memory.settled">): Memory {
  const proposal = memory.proposals?.find(({ id }) => id === event.payload.proposal);
  if (!proposal || event.actor.kind !== "human") return memory;
  const open = memory.proposals!.filter((other) => other !== proposal);
  const rest = { ...memory, proposals: open.length > 0 ? open : undefined };
  if (!event.payload.accepted) return rest;
  const { change, by } = proposal;
  return change.type === "memory.revised"
    ? revised(rest, { ...event, type: change.type, payload: { ...change.payload, author: by } })
    : changed(rest, { ...event, ...change });
}

function pinBy({ actor, format }: LogEvent): Memory["pinned"] {
  return actor.kind === "human" ? { by: actor, format } : undefined;
}

function keyedBy({ actor, format }: LogEvent, { key }: Content): number | undefined {
  return key === undefined || actor.kind === "human" ? undefined : format;
}

function tombstone(event: Event<"memory.purged">): Memory {
  const { kind, at, keyDigest, ...kept } = event.payload;
  return {
    type: "memory",
    ...headOf(event),
    ...kept,
    content: { text: "", kind, at },
    purged: { keyDigest },
  };
}

function lose(memory: Memory, event: string): Memory {
  return { ...memory, lost: [...(memory.lost ?? []), event] };
}
