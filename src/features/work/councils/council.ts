import type { Actor } from "../../../core/actors.js";
import type { Work } from "../work.js";

export const REMARK_KINDS = ["frame", "position", "response", "agreement", "disagreement", "option"] as const;

export interface Remark {
  readonly kind: (typeof REMARK_KINDS)[number];
  readonly text: string;
  /** The member that speaks. */
  readonly persona?: string;
  /** An option's. */
  readonly tradeOffs?: string;
  /** Who recorded it. */
  readonly by: Actor;
}

/** Its title is the question. */
export interface Council extends Work<"council", "open" | "decided" | "abandoned"> {
  /** The ids of personas. */
  readonly members?: readonly string[];
  /** The perspectives that no member has. */
  readonly missing?: readonly string[];
  readonly remarks?: readonly Remark[];
  /** The id of the memory that holds the outcome. */
  readonly decision?: string;
}

export const COUNCIL_STEPS = [
  "Frame: restate the question, what is at stake and what a good answer must do. Ask the user to correct it, then record it as the frame.",
  "Opening positions: each member in turn, under its emoji and from its own field alone, says what it would do and why. Record each as a position.",
  "Responses: each member answers the others: what it grants, what it disputes, and what would change its mind. Record each as a response.",
  "Synthesis: record the agreements, the disagreements that remain, and two or more options, each with its trade-offs. Say what the missing perspectives might add.",
  "Decision: put the options to the user. Record their choice, in their words and with their reasons. Never decide for them.",
] as const;

/** The first step that its remarks do not show to be done, so that anyone can take a council up. */
export function nextStep({ status, members = [], remarks = [] }: Council): string | undefined {
  if (status !== "open") return undefined;
  const silent = (kind: Remark["kind"]): string[] =>
    members.filter((id) => !remarks.some((one) => one.kind === kind && one.persona === id));
  if (remarks.filter(({ kind }) => kind === "option").length >= 2) return COUNCIL_STEPS[4];
  if (remarks.length === 0) return COUNCIL_STEPS[0];
  if (silent("position").length > 0)
    return `${COUNCIL_STEPS[1]} Yet to speak: ${silent("position").join(", ")}.`;
  const summing = remarks.some(
    ({ kind }) => kind === "agreement" || kind === "disagreement" || kind === "option",
  );
  return silent("response").length > 0 && !summing
    ? `${COUNCIL_STEPS[2]} Yet to answer: ${silent("response").join(", ")}.`
    : COUNCIL_STEPS[3];
}
