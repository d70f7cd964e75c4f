import * as z from "zod/mini";
import { ACTOR_KINDS } from "./actors.js";
import { CLOCK_PATTERN } from "./clock.js";
import { VISIBILITIES } from "./visibility.js";

// The shapes of stored data. They are checked when an event is read back or arrives from elsewhere.

export const storedActor = z.strictObject({ kind: z.enum(ACTOR_KINDS), id: z.string() });
export const storedTime = z.iso.datetime({ precision: 3 });

export const storedPlacement = z.strictObject({
  visibility: z.enum(VISIBILITIES),
  participants: z.optional(z.readonly(z.array(storedActor))),
  project: z.optional(z.string()),
  chosen: z.optional(z.enum(["named", "inherited"])),
});

const maybeText = z.optional(z.string());
const name = z.string().check(z.regex(/^\P{Cc}+$/u));

export const storedEvent = z.strictObject({
  id: z.ulid(),
  type: name,
  format: z.int().check(z.positive()),
  workspace: name,
  record: name,
  version: z.int().check(z.positive()),
  actor: storedActor,
  time: storedTime,
  origin: z.ulid(),
  counter: z.int().check(z.positive()),
  clock: z.string().check(z.regex(CLOCK_PATTERN)),
  idempotency: z.optional(
    z.strictObject({ key: z.string(), request: z.nullable(z.string()), result: z.unknown() }),
  ),
  source: z.optional(
    z.strictObject({
      harness: maybeText,
      session: maybeText,
      repository: maybeText,
      branch: maybeText,
      commit: maybeText,
      persona: maybeText,
      imported: maybeText,
    }),
  ),
  payload: z.unknown(),
});
