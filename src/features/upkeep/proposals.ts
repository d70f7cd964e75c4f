import { defined } from "../../core/objects.js";
import { notify } from "../../engine/extension-points.js";
import { idempotencyKey, phrase, recordId } from "../../engine/fields.js";
import { type Context, operation, requireHuman, type Writer } from "../../engine/operation.js";
import { warned } from "../../engine/warnings.js";
import {
  edit,
  findMemory,
  findProposal,
  type Memory,
  memoryType,
  type Outcome,
  outcomeOf,
  type Proposal,
  readableMemory,
  save,
  statusOf,
} from "../memory/index.js";

const FIELDS = {
  id: recordId(),
  proposal: phrase("Its id, as scan gives it. Needed if the memory has several"),
  idempotencyKey: idempotencyKey(),
};

export const acceptProposal = operation({
  summary: "Make the change that an agent proposed for a pinned memory. Humans only",
  fields: FIELDS,
  readOnly: false,
  served: true,
  run: (context, { id, proposal }): Promise<Outcome> => settle(context, id, proposal, true),
});

export const rejectProposal = operation({
  summary: "Turn down the change that an agent proposed for a pinned memory. Humans only",
  fields: FIELDS,
  readOnly: false,
  served: true,
  run: (context, { id, proposal }): Promise<Outcome> => settle(context, id, proposal, false),
});

async function settle(
  context: Context,
  id: string,
  which: string | undefined,
  accepted: boolean,
): Promise<Outcome> {
  requireHuman(context, "settle a proposal");
  let before: Memory | undefined;
  const touched: string[] = [];
  const outcome = await context.write(async (writer) => {
    before = await findMemory(context, writer.transaction, id);
    const proposal = findProposal(before, which);
    const memory = await writer.commit(memoryType, before, [
      { type: "memory.settled", payload: { proposal: proposal.id, accepted } },
    ]);
    const successor = accepted ? await pinSuccessor(context, writer, memory, proposal) : undefined;
    if (successor) touched.push(successor.id);
    return outcomeOf(successor ?? memory);
  });
  return {
    ...outcome,
    ...warned(await notify(context, "afterMemoryChange", [...touched, before?.id ?? outcome.id], before)),
  };
}

/** What replaces a pin takes the pin over. */
async function pinSuccessor(
  context: Context,
  writer: Writer,
  memory: Memory,
  { change, by }: Proposal,
): Promise<Memory | undefined> {
  if (change.type === "memory.proposed") {
    const said = defined({ pin: true, ...change.payload.content });
    return (await save(context, writer, { said, placement: memory.placement, replaced: memory, author: by }))
      .memory;
  }
  if (change.type !== "memory.superseded") return undefined;
  const successor = await readableMemory(context, writer.transaction, change.payload.replacement.id);
  return successor && statusOf(successor) === "current"
    ? writer.commit(memoryType, successor, edit(successor, { pin: true }))
    : undefined;
}
