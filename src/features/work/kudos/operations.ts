import { LIMITS } from "../../../core/limits.js";
import { defined } from "../../../core/objects.js";
import {
  asFlag,
  idempotencyKey,
  list,
  nonBlankText,
  recipient,
  recordId,
  required,
} from "../../../engine/fields.js";
import { operation } from "../../../engine/operation.js";
import { findRecipient } from "../../agents/index.js";
import { changeWork, outcomeOfWork, WHERE_FIELDS, type WorkOutcome, writeNew } from "../change.js";
import { decideAcknowledge, decideGive, decideRevoke, kudosType } from "./rules.js";

const [id, key] = [recordId(), idempotencyKey()];

export const giveKudos = operation({
  summary: "Give another agent credit for something it did",
  fields: {
    to: recipient(),
    title: required(nonBlankText("What it did, in one line", LIMITS.labelBytes)),
    reason: required(nonBlankText("Why that mattered", LIMITS.detailBytes)),
    tags: asFlag(list("Topics", "commas"), { singular: "tag" }),
    evidence: list("References such as a commit or a URL, never output", "list"),
    ...WHERE_FIELDS,
    idempotencyKey: key,
  },
  readOnly: false,
  served: true,
  run: (context, { title, reason, tags, evidence, ...input }): Promise<WorkOutcome> =>
    writeNew(context, input, async (writer, place) => {
      const { principal, now } = context;
      const { actor: to } = await findRecipient(context, writer.transaction, input.to);
      const said = { title: title.trim(), reason, tags, evidence };
      const payload = defined({ ...said, to, placement: await place(to), person: principal.person });
      return outcomeOfWork(
        await writer.commit(kudosType, writer.newId(), decideGive(payload, principal)),
        now,
      );
    }),
});

export const acknowledgeKudos = operation({
  summary: "Acknowledge kudos that you were given, which takes them out of your inbox",
  fields: { id, idempotencyKey: key },
  readOnly: false,
  served: true,
  run: (context, input): Promise<WorkOutcome> =>
    changeWork(context, kudosType, input.id, (kudos, { by }) => decideAcknowledge(kudos, by)),
});

export const revokeKudos = operation({
  summary: "Take back kudos that you gave",
  fields: { id, reason: required(nonBlankText("Why", LIMITS.detailBytes)), idempotencyKey: key },
  readOnly: false,
  served: true,
  run: (context, input): Promise<WorkOutcome> =>
    changeWork(context, kudosType, input.id, (kudos, { by }) => decideRevoke(kudos, by, input.reason)),
});
