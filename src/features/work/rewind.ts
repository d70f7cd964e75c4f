import * as z from "zod/mini";
import { sameActor } from "../../core/actors.js";
import type { LogEvent } from "../../core/events.js";
import { storedActor } from "../../core/schemas.js";
import type { Work } from "./work.js";

// The undo of an import puts earlier work back where it stood, which no ordinary move could do.

const text = z.optional(z.string());
const actor = z.optional(storedActor);

/** All that tells where a piece of work stands. */
export const STANDINGS = {
  todo: z.strictObject({
    status: z.enum(["assigned", "open", "rejected", "done", "canceled", "archived", "dropped"]),
    to: actor,
    accepted: z.optional(z.boolean()),
    doneBy: actor,
    reason: text,
  }),
  memo: z.strictObject({ status: z.enum(["sent", "read", "archived"]) }),
  kudos: z.strictObject({ status: z.enum(["given", "acknowledged", "revoked"]), revokedBecause: text }),
};

export function isRewindable(type: string): type is keyof typeof STANDINGS {
  return Object.hasOwn(STANDINGS, type);
}

/** Nothing unless it comes from a human or the owner, the only ones whose import could have moved it on. */
export function rewound<State extends Work>(work: State, event: LogEvent): State | undefined {
  if (!isRewindable(work.type) || (event.actor.kind !== "human" && !sameActor(event.actor, work.owner)))
    return undefined;
  const cleared = Object.fromEntries(
    Object.keys(STANDINGS[work.type].shape).map((name) => [name, undefined]),
  );
  const next = { ...work, ...cleared, ...(event.payload as object), renewals: undefined };
  return next.status === "open" ? next : { ...next, claim: undefined };
}
