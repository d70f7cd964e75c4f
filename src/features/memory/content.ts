import { KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import { dayOf, localDay, readMoment, toIso } from "../../core/time.js";
import { VISIBILITIES } from "../../core/visibility.js";
import { readDeadline } from "../../engine/deadline.js";
import { asFlag, choice, flag, list, nonBlankText, type Parsed, phrase, time } from "../../engine/fields.js";
import type { Context } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import { findAgent } from "../agents/index.js";
import { CONFIDENCES, type Content, EVERY_PERSONA } from "./rules/memory.js";
import { personaId } from "./rules/persona-id.js";
import type { AskedPlacement } from "./rules/placement.js";

// What `remember`, `rememberMany` and `revise` share: from their input to a memory's content and place.

export const CONTENT_FIELDS = {
  text: nonBlankText("One self-contained statement"),
  kind: choice("fact unless given", KINDS),
  key: phrase("Names a value that changes, like db-engine. A new value retires the old"),
  title: phrase("A short heading"),
  tags: asFlag(list("Topics", "commas"), { singular: "tag" }),
  people: asFlag(list("Who it is about, or who said it", "commas"), { singular: "person" }),
  rationale: phrase("Why it was decided", LIMITS.detailBytes),
  goal: phrase("What was being attempted", LIMITS.detailBytes),
  outcome: phrase("What came of it", LIMITS.detailBytes),
  constraints: asFlag(list("Conditions that must hold, each a whole phrase", "list"), {
    singular: "constraint",
  }),
  confidence: choice("low if inferred", CONFIDENCES),
  source: phrase("The evidence", LIMITS.detailBytes),
  verify: phrase("How to check it", LIMITS.detailBytes),
  unknowns: phrase("What is still not known", LIMITS.detailBytes),
  at: time("When it was said or learned: now unless given"),
  thread: phrase("Memories with the same thread are consecutive parts of one conversation"),
  persona: phrase("The persona that learned it, or * for all of them"),
  due: time("When it needs attention"),
  pin: flag("Put it in every brief"),
  files: asFlag(list("Paths of the files it is about", "list"), { singular: "file", placeholder: "PATH" }),
};

export const PLACEMENT_FIELDS = {
  visibility: choice(
    "Who may read it. workspace names the team. Unless given: personal for a pin, a preference and outside a project, else workspace",
    VISIBILITIES,
  ),
  private: flag("Only for its author"),
  to: asFlag(list("The agents that may read it; makes it direct", "commas"), { placeholder: "AGENT" }),
  global: flag("For every project, not just this one"),
};

/** It has a text if the input must have one. */
type Said<Given> = Partial<Content> & (Given extends { text: string } ? { text: string } : unknown);

/** Only the fields that were given, with times made absolute and files hashed. */
export async function readContent<Given extends Parsed<typeof CONTENT_FIELDS>>(
  context: Pick<Context, "now" | "scope">,
  input: Given,
): Promise<Said<Given>> {
  const at = input.at === undefined ? undefined : await readMoment(input.at, "at", context.now);
  const due = input.due === undefined ? undefined : await readDeadline(input.due, "due", context.now);
  const files = input.files && (await Promise.all(input.files.map((path) => context.scope.anchor(path))));
  const content: Record<string, unknown> = {};
  for (const name in input) if (name in CONTENT_FIELDS) content[name] = input[name as keyof typeof input];
  // "Today" must not lose to what was said earlier today.
  const today = at?.wholeDay && dayOf(toIso(at.ms)) === localDay(context.now);
  if (at) content.at = today ? context.now.toISOString() : toIso(at.ms);
  if (due) content.due = due.timeZone === undefined ? due.due : toIso(due.ms);
  if (input.persona !== undefined && input.persona !== EVERY_PERSONA)
    content.persona = personaId(input.persona);
  if (files) content.files = files;
  return content as Said<Given>;
}

export async function readPlacement(
  context: Context,
  snapshot: Snapshot,
  input: Parsed<typeof PLACEMENT_FIELDS>,
): Promise<AskedPlacement> {
  const to = [];
  for (const id of input.to ?? []) {
    to.push({ kind: "agent" as const, id: (await findAgent(context, snapshot, id, "to")).agentId });
  }
  return { visibility: input.visibility, private: input.private, to: to.length > 0 ? to : undefined };
}
