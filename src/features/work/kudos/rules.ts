import * as z from "zod/mini";
import { actorName, actsFor, type Principal } from "../../../core/actors.js";
import { invalidField } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import type { ChangeOf } from "../../../core/records.js";
import { storedActor } from "../../../core/schemas.js";
import { quote } from "../../../core/text.js";
import { isFor, onlyFor, requireRecipient, wrongStatus } from "../work.js";
import { maybeTexts, OPENING, workType } from "../work-type.js";
import { isReference, type Kudos, STANDING } from "./kudos.js";

const PAYLOADS = {
  "kudos.given": z.strictObject({
    ...OPENING,
    to: storedActor,
    reason: z.string(),
    tags: maybeTexts,
    evidence: maybeTexts,
  }),
  "kudos.acknowledged": z.strictObject({}),
  "kudos.revoked": z.strictObject({ reason: z.string() }),
};

export type KudosChange = ChangeOf<typeof PAYLOADS>;

export const kudosType = workType<Kudos, KudosChange>({
  name: "kudos",
  payloads: PAYLOADS,
  createdBy: "kudos.given",
  firstStatus: () => "given",
  step(kudos, event) {
    if (kudos.status === "revoked" || event.type === "kudos.given") return undefined;
    if (event.type === "kudos.revoked")
      return { ...kudos, status: "revoked", revokedBecause: event.payload.reason };
    return isFor(kudos, event.actor) ? { ...kudos, status: "acknowledged" } : undefined;
  },
});

export function decideGive(payload: z.infer<(typeof PAYLOADS)["kudos.given"]>, by: Principal): KudosChange[] {
  if (isFor(payload, by.actor))
    throw invalidField("to", "is you, and kudos are for others", "To keep what you achieved, remember it.");
  const { length, words } = LIMITS.evidence;
  const output = payload.evidence?.find((one) => !isReference(one));
  if (output !== undefined) {
    throw invalidField(
      "evidence",
      `holds ${quote(output)}, which is not a reference of one line, ${words} words and ${length} characters at most`,
      "Name a commit, a URL, a file or a ticket. Do not paste output.",
    );
  }
  return [{ type: "kudos.given", payload }];
}

export function decideAcknowledge(kudos: Kudos, by: Principal): KudosChange[] {
  requireRecipient(kudos, by, "acknowledge");
  if (!STANDING.includes(kudos.status))
    throw wrongStatus(kudos, "acknowledged", "It is in no inbox any more.");
  return kudos.status === "given" ? [{ type: "kudos.acknowledged", payload: {} }] : [];
}

export function decideRevoke(kudos: Kudos, by: Principal, reason: string): KudosChange[] {
  if (!actsFor(by, kudos.owner)) throw onlyFor(kudos, actorName(kudos.owner), "revoke");
  if (!STANDING.includes(kudos.status)) throw wrongStatus(kudos, "revoked now", "It counts no more.");
  return [{ type: "kudos.revoked", payload: { reason } }];
}
