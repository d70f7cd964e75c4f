import * as z from "zod/mini";
import { KINDS } from "../../../core/kinds.js";
import type { ChangeOf } from "../../../core/records.js";
import { storedPlacement as placement, storedActor, storedTime } from "../../../core/schemas.js";
import { CONFIDENCES, OPTIONAL_FIELDS } from "./memory.js";

const text = z.optional(z.string());
const texts = z.optional(z.readonly(z.array(z.string())));

const content = z.strictObject({
  text: z.string(),
  kind: z.enum(KINDS),
  at: storedTime,
  key: text,
  title: text,
  tags: texts,
  people: texts,
  rationale: text,
  goal: text,
  outcome: text,
  constraints: texts,
  confidence: z.optional(z.enum(CONFIDENCES)),
  source: text,
  verify: text,
  unknowns: text,
  thread: text,
  persona: text,
  due: z.optional(z.union([z.iso.date(), storedTime])),
  pin: z.optional(z.boolean()),
  files: z.optional(z.readonly(z.array(z.strictObject({ path: z.string(), hash: z.string() })))),
});

/** Whose words a human takes over unchanged, as in a revert or a merge. */
const author = z.optional(storedActor);
const successor = z.strictObject({ id: text, at: storedTime });

export const MEMORY_PAYLOADS = {
  "memory.created": z.strictObject({ content, placement, person: text, author }),
  "memory.revised": z.strictObject({
    set: z.partial(content),
    clear: z.array(z.enum(OPTIONAL_FIELDS)),
    // Its writer named the team as the audience.
    forTeam: z.optional(z.literal(true)),
    author,
  }),
  // What an agent wants in the place of a human's pin.
  "memory.proposed": z.strictObject({ content }),
  "memory.settled": z.strictObject({ proposal: z.string(), accepted: z.boolean() }),
  "memory.moved": z.strictObject({ placement }),
  "memory.superseded": z.strictObject({ replacement: successor }),
  "memory.unsuperseded": z.strictObject({}),
  "memory.forgotten": z.strictObject({ reason: text }),
  "memory.unforgotten": z.strictObject({}),
  "memory.withdrawn": z.strictObject({}),
  "memory.reinstated": z.strictObject({}),
  "memory.reconfirmed": z.strictObject({}),
  // Without `other` where the reader of an export may not see it.
  "memory.linked": z.strictObject({ other: text }),
  "memory.unlinked": z.strictObject({ other: text }),
  // All that is left of a purged memory, since its other events are blanked.
  "memory.purged": z.strictObject({
    owner: storedActor,
    person: text,
    placement,
    kind: z.enum(KINDS),
    at: storedTime,
    createdAt: storedTime,
    order: z.string(),
    keyDigest: text,
    keyedByAgent: z.optional(z.int()),
    replacement: z.optional(successor),
  }),
};

export type MemoryChange = ChangeOf<typeof MEMORY_PAYLOADS>;
