import { noteEdit } from "../core/edits.js";
import { type LogEvent, orderOf } from "../core/events.js";
import { headOf } from "../core/records.js";
import type { MemoryChange } from "./events.js";
import type { Content, Memory } from "./memory.js";

type Event<Type extends MemoryChange["type"]> = LogEvent<Extract<MemoryChange, { type: Type }>>;

/** Total over merged histories: the later change wins, except that nothing undoes a purge. */
export function applyToMemory(memory: Memory | undefined, event: LogEvent<MemoryChange>): Memory | undefined {
  if (memory?.purged) return memory;
  if (event.type === "memory.purged") return tombstone(event);
  if (event.type === "memory.created") return memory ? lose(memory, event.id) : created(event);
  if (!memory) return undefined;

  switch (event.type) {
    case "memory.revised":
      return revised(memory, event);
    case "memory.moved":
      return { ...memory, placement: event.payload.placement };
    case "memory.superseded":
      return memory.replacement ? lose(memory, event.id) : { ...memory, ...event.payload };
    case "memory.forgotten":
      return {
        ...memory,
        forgotten: { at: event.time, ...event.payload },
        withdrawn: undefined,
        links: undefined,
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
  const { content, placement, person } = event.payload;
  return {
    type: "memory",
    ...headOf(event),
    owner: event.actor,
    person,
    createdAt: event.time,
    order: orderOf(event),
    content,
    placement,
  };
}

function revised(memory: Memory, event: Event<"memory.revised">): Memory {
  const { set, clear } = event.payload;
  const content: { -readonly [Field in keyof Content]: Content[Field] } = { ...memory.content, ...set };
  for (const field of clear) delete content[field];
  return { ...memory, content, ...noteEdit(memory, event, event.payload) };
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
