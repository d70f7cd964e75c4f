import * as z from "zod/mini";
import { type Principal, sameActor } from "../../../core/actors.js";
import { invalidField, RookeryError } from "../../../core/errors.js";
import { shortId } from "../../../core/ids.js";
import { LIMITS } from "../../../core/limits.js";
import { defined } from "../../../core/objects.js";
import type { ChangeOf } from "../../../core/records.js";
import { quote } from "../../../core/text.js";
import { withVisibleLinks } from "../links.js";
import { nameOf, wrongStatus } from "../work.js";
import { maybeText, maybeTexts, OPENING, workType } from "../work-type.js";
import { type Council, REMARK_KINDS, type Remark } from "./council.js";

const PAYLOADS = {
  "council.convened": z.strictObject({
    ...OPENING,
    members: z.readonly(z.array(z.string())),
    missing: maybeTexts,
  }),
  "council.heard": z.strictObject({
    kind: z.enum(REMARK_KINDS),
    text: z.string(),
    persona: maybeText,
    tradeOffs: maybeText,
  }),
  "council.decided": z.strictObject({ decision: maybeText }),
  "council.abandoned": z.strictObject({ reason: maybeText }),
  "council.resumed": z.strictObject({}),
};

export type CouncilChange = ChangeOf<typeof PAYLOADS>;

export const councilType = workType<Council, CouncilChange>({
  name: "council",
  payloads: PAYLOADS,
  createdBy: "council.convened",
  firstStatus: () => "open",
  step(council, event) {
    if (event.type === "council.heard")
      return { ...council, remarks: [...(council.remarks ?? []), { ...event.payload, by: event.actor }] };
    // Where machines differ, a decision outlasts an abandonment.
    if (council.status === "decided") return undefined;
    if (event.type === "council.abandoned") return { ...council, status: "abandoned" };
    if (event.type === "council.resumed") return { ...council, status: "open" };
    return event.type === "council.decided" ? { ...council, status: "decided", ...event.payload } : undefined;
  },
  censored: async (event, visible) =>
    event.type === "council.decided"
      ? Object.assign({}, event, { payload: await withVisibleLinks(event.payload, visible) })
      : event,
});

export function decideRemark(council: Council, remark: Omit<Remark, "by">, by: Principal): CouncilChange[] {
  const { members = [], remarks = [] } = council;
  requireOpen(council, by, "added to");
  const speaks = remark.kind === "position" || remark.kind === "response";
  if (remark.persona === undefined ? speaks : !members.includes(remark.persona))
    throw invalidField(
      "persona",
      remark.persona === undefined ? "is missing" : `names ${quote(remark.persona)}, who is no member`,
      `Give one of ${members.join(", ")}.`,
    );
  if ((remark.kind === "option") !== (remark.tradeOffs !== undefined))
    throw invalidField(
      "tradeOffs",
      remark.kind === "option" ? "is missing" : "goes with an option only",
      "An option says what it gains and what it costs.",
    );
  if (remarks.length >= LIMITS.council.remarks)
    throw invalidField(
      "text",
      `would take the council past ${LIMITS.council.remarks} remarks`,
      "Decide it, or convene another.",
    );
  return [{ type: "council.heard", payload: remark }];
}

export function decideAbandon(council: Council, reason: string | undefined, by: Principal): CouncilChange[] {
  if (council.status === "abandoned") return [];
  if (council.status === "decided")
    throw wrongStatus(
      council,
      "abandoned",
      "It is in no brief. To withdraw its outcome, forget the decision that `rookery get` names for it.",
    );
  requireOpen(council, by, "abandoned");
  return [{ type: "council.abandoned", payload: defined({ reason }) }];
}

export function decideResume(council: Council, by: Principal): CouncilChange[] {
  const abandoned = council.status === "abandoned";
  requireOpen(abandoned ? { ...council, status: "open" } : council, by, "brought back");
  return abandoned ? [{ type: "council.resumed", payload: {} }] : [];
}

/** An option by its number, or else the choice as it was given. */
export function choiceOf({ remarks = [] }: Council, choice: string): string {
  if (!/^\d+$/.test(choice)) return choice;
  const options = remarks.filter(({ kind }) => kind === "option");
  const option = options[Number(choice) - 1];
  if (option) return option.text;
  throw invalidField(
    "choice",
    `names option ${choice}, and the council has ${options.length}`,
    "Give an option's number, or the choice in words.",
  );
}

export function requireOpen(council: Council, by: Principal, done: string): void {
  if (by.actor.kind === "system" && !sameActor(by.actor, council.owner))
    throw new RookeryError(
      "forbidden",
      `A system actor has no seat in ${nameOf(council)}.`,
      "Do it as an agent or a human.",
    );
  if (council.status === "abandoned")
    throw wrongStatus(council, done, `\`rookery unforget ${shortId(council.id)}\` opens it again.`);
  if (council.status !== "open") throw wrongStatus(council, done, "Convene another.");
}
