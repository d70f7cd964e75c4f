import * as z from "zod/mini";
import type { ChangeOf } from "../../../core/records.js";
import { storedActor, storedTime } from "../../../core/schemas.js";
import { maybeText, maybeTexts, OPENING, storedWorker } from "../work-type.js";
import { OPTIONAL_DETAILS, PRIORITIES } from "./todo.js";

const DETAILS = {
  title: z.string(),
  description: maybeText,
  priority: z.optional(z.enum(PRIORITIES)),
  tags: maybeTexts,
  people: maybeTexts,
  goal: maybeText,
  outcome: maybeText,
  constraints: maybeTexts,
  due: z.optional(z.union([z.iso.date(), z.iso.datetime({ offset: true })])),
  timeZone: maybeText,
  blockedBy: maybeTexts,
  parent: maybeText,
  memories: maybeTexts,
};
const to = z.optional(storedActor);
const lease = { until: storedTime, leaseMs: z.int() };

export const TODO_PAYLOADS = {
  "todo.created": z.strictObject({ ...OPENING, ...DETAILS, to }),
  "todo.updated": z.strictObject({
    set: z.partial(z.strictObject(DETAILS)),
    clear: z.array(z.enum(OPTIONAL_DETAILS)),
  }),
  "todo.assigned": z.strictObject({ to }),
  "todo.accepted": z.strictObject({}),
  "todo.rejected": z.strictObject({ reason: maybeText }),
  "todo.claimed": z.strictObject({ worker: storedWorker, ...lease }),
  "todo.renewed": z.strictObject(lease),
  "todo.released": z.strictObject({}),
  "todo.done": z.strictObject({ outcome: maybeText }),
  "todo.canceled": z.strictObject({ reason: maybeText }),
  "todo.reopened": z.strictObject({}),
  "todo.archived": z.strictObject({ reason: maybeText }),
  "todo.dropped": z.strictObject({ reason: maybeText }),
  "todo.resurfaced": z.strictObject({}),
};

export type TodoChange = ChangeOf<typeof TODO_PAYLOADS>;
