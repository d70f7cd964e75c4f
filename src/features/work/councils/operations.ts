import { RookeryError } from "../../../core/errors.js";
import { shortId } from "../../../core/ids.js";
import { LIMITS } from "../../../core/limits.js";
import { defined } from "../../../core/objects.js";
import { clip } from "../../../core/text.js";
import { notify } from "../../../engine/extension-points.js";
import {
  choice,
  flag,
  idempotencyKey,
  nonBlankText,
  phrase,
  recordId,
  required,
} from "../../../engine/fields.js";
import { findOfType } from "../../../engine/find.js";
import { operation } from "../../../engine/operation.js";
import { type Warned, warned } from "../../../engine/warnings.js";
import { speaker } from "../../agents/index.js";
import { decideCreate, memoryType, personaId } from "../../memory/index.js";
import { changeWork, outcomeOfWork, type WorkOutcome } from "../change.js";
import { REMARK_KINDS } from "./council.js";
import { choiceOf, councilType, decideRemark, requireOpen } from "./rules.js";

export const addRemark = operation({
  summary: "Record what was said in a council. `get` shows all of it, and the next step",
  fields: {
    id: recordId(),
    kind: required(choice("What it is", REMARK_KINDS)),
    text: required(nonBlankText("What was said", LIMITS.council.remarkBytes)),
    persona: phrase("The member that speaks, for a position or a response"),
    tradeOffs: phrase("For an option: what it gains and what it costs", LIMITS.council.remarkBytes),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  run: (context, { id, kind, text, persona: name, tradeOffs }): Promise<WorkOutcome> =>
    changeWork(context, councilType, id, (council, { by }) => {
      const members = (council.members ?? []).map((member) => ({ id: member }));
      const persona = name === undefined ? speaker(context, members)?.id : personaId(name);
      return decideRemark(council, defined({ kind, text, persona, tradeOffs }), by);
    }),
});

export const decide = operation({
  summary:
    "Record the user's choice. It ends the council, and becomes a decision with its reasons and the dissent",
  fields: {
    id: recordId(),
    choice: required(nonBlankText("An option's number, or the choice in words", LIMITS.detailBytes)),
    reason: required(nonBlankText("The user's reasons", LIMITS.council.remarkBytes)),
    dissent: phrase(
      "Who was against it, and why: the recorded disagreements unless given",
      LIMITS.council.remarkBytes,
    ),
    userChose: flag("For an agent: the user has made this choice, and you only record it"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, input): Promise<WorkOutcome & Warned & { decision: string }> {
    const { principal, now } = context;
    const decided = await context.write(async (writer) => {
      const council = await findOfType(context, writer.transaction, "council", input.id);
      requireOpen(council, principal, "decided again");
      if (principal.actor.kind !== "human" && !input.userChose)
        throw new RookeryError(
          "forbidden",
          "The user decides, not the council.",
          'Put the options to them, then record their answer with "userChose" set.',
        );
      const disagreements = council.remarks
        ?.filter(({ kind }) => kind === "disagreement")
        .map(({ persona, text }) => (persona ? `${persona}: ${text}` : text));
      const dissent = input.dissent ?? (disagreements?.join(" ") || "none recorded.");
      const said = {
        kind: "decision" as const,
        title: council.title,
        text: choiceOf(council, input.choice.trim()),
        rationale: `${input.reason.trim()}\nDissent: ${clip(dissent, LIMITS.detailBytes / 4)}`,
        source: `The user's choice after a council of ${council.members?.join(", ")} (${shortId(council.id)})`,
      };
      const { id: decision } = await writer.commit(
        memoryType,
        writer.newId(),
        decideCreate(said, council.placement, principal, now),
      );
      const closed = await writer.commit(councilType, council, [
        { type: "council.decided", payload: { decision } },
      ]);
      return { ...outcomeOfWork(closed, now), decision };
    });
    return { ...decided, ...warned(await notify(context, "afterMemoryChange", [decided.decision])) };
  },
});
