import { actorKey } from "../../../core/actors.js";
import type { Listing, RecordType, Searchable } from "../../../core/records.js";
import { takesEffect } from "../../../search/rankable.js";
import { applyToMemory } from "./apply.js";
import { MEMORY_PAYLOADS, type MemoryChange } from "./events.js";
import { type Memory, readersOf, statusOf, successorOf } from "./memory.js";
import { guardPin, holdsAgainst } from "./pins.js";
import { slotOf, textDigestOf } from "./scope.js";

export const PURGED = "memory.purged";

export const memoryType: RecordType<Memory, MemoryChange> = {
  name: "memory",
  payloads: MEMORY_PAYLOADS,
  purgedBy: PURGED,
  apply: applyToMemory,
  listing,
  searchable,
  async censored(event, visible) {
    if (event.type === "memory.linked" || event.type === "memory.unlinked")
      return (await visible(event.payload.other ?? "")) ? event : Object.assign({}, event, { payload: {} });
    if (event.type !== "memory.superseded" && event.type !== PURGED) return event;
    const { id, at = "" } = event.payload.replacement ?? {};
    if (id === undefined || (await visible(id))) return event;
    return Object.assign({}, event, { payload: { ...event.payload, replacement: { at } } });
  },
  followedBy(memory, next) {
    const retires = next && (next.keyedByAgent === undefined || !holdsAgainst(memory, next.keyedByAgent));
    return { ...memory, nextValue: retires ? { id: next.id, at: takesEffect(next) } : undefined };
  },
  guard: guardPin,
};

function listing(memory: Memory): Listing {
  const { kind, at, pin, due, text } = memory.content;
  const status = statusOf(memory);
  return {
    facet: {
      type: "memory",
      audience: readersOf(memory),
      kind,
      author: actorKey(memory.owner),
      project: memory.placement.project,
    },
    status,
    at: Date.parse(at),
    pinned: pin,
    due: due === undefined ? undefined : Date.parse(due),
    digest: status === "current" && kind !== "turn" ? textDigestOf(memory, text) : undefined,
    slot: slotOf(memory),
    successor: successorOf(memory)?.id,
  };
}

function searchable(memory: Memory): Searchable | undefined {
  if (memory.forgotten || memory.purged) return undefined;
  const { content } = memory;
  const successor = successorOf(memory);
  const body = [
    content.text,
    content.rationale,
    content.goal,
    content.outcome,
    content.confidence && `${content.confidence} confidence`,
    content.source,
    content.verify,
    content.unknowns,
    ...(content.constraints ?? []),
    ...(content.files ?? []).map((file) => file.path),
  ];
  return {
    content: {
      body: body.filter((part) => part !== undefined),
      headings: [content.title, content.key].filter((part) => part !== undefined),
      tags: content.tags ?? [],
      people: content.people ?? [],
      files: content.files?.map((file) => file.path),
      links: memory.links?.map(({ id }) => id),
    },
    thread: content.thread,
    until: successor && Date.parse(successor.at),
  };
}
