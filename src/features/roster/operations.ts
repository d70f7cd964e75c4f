import { ownId } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import {
  asFlag,
  choices,
  idempotencyKey,
  list,
  nonBlankText,
  phrase,
  required,
} from "../../engine/fields.js";
import { type Context, operation, type Writer } from "../../engine/operation.js";
import {
  AGENT_DETAILS,
  type Agent,
  type AgentChange,
  agentRecordId,
  agentType,
  allAgents,
  decideAliases,
  decideArchived,
  decideCreateAgent,
  decideDescribe,
  findAgent,
  principalOf,
  readActorId,
  requireKeeper,
} from "../agents/index.js";
import { heldBy, type Reservation, reservationType, type Todo, todoType } from "../work/index.js";

export interface AgentOutcome {
  readonly id: string;
  readonly status: "active" | "archived";
}

export const agentId = required(nonBlankText("The agent's id, such as codex", LIMITS.labelBytes));

const DETAILS = {
  id: agentId,
  name: phrase("A display name"),
  description: phrase("What it is for"),
  aliases: asFlag(list("Other names that lead to it", "commas"), { singular: "alias" }),
};

export const createAgent = operation({
  summary: "Add an agent",
  fields: { ...DETAILS, idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  async run(context, { name, description, ...input }): Promise<{ id: string }> {
    const id = ownId(context.principal, readActorId(input.id, "id"));
    const aliases = readNames(input.aliases);
    return context.write(async (writer) => {
      const known = await allAgents(context, writer.transaction);
      await writer.commit(agentType, agentRecordId(id), [
        ...decideCreateAgent(known, { agentId: id, name, description }, context.principal),
        ...decideAliases({ agentId: id }, known, aliases),
      ]);
      return { id };
    });
  },
});

export const updateAgent = operation({
  summary: "Change an agent's name, description or aliases. Its id never changes",
  fields: {
    ...DETAILS,
    aliases: asFlag(list("Names to add", "commas"), { singular: "alias" }),
    removeAliases: asFlag(list("Names to take away", "commas"), { singular: "remove-alias" }),
    clear: choices("Fields to remove", AGENT_DETAILS),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, { id, idempotencyKey: _, ...input }): Promise<AgentOutcome> {
    if (Object.keys(input).length === 0)
      throw new RookeryError("invalid_input", "The update changes nothing.", 'Give "name" or another field.');
    return change(context, id, (agent, known) => [
      ...decideDescribe(agent, input, input.clear ?? []),
      ...decideAliases(agent, known, readNames(input.aliases), readNames(input.removeAliases)),
    ]);
  },
});

export const archiveAgent = operation({
  summary:
    "Retire an agent: it writes nothing and gets no new work, and its claims and reservations end. What it wrote stays",
  fields: { id: agentId, idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  run: (context, { id }): Promise<AgentOutcome> =>
    change(context, id, (agent) => decideArchived(agent, true)),
});

export const restoreAgent = operation({
  summary: "Bring an archived agent back",
  fields: { id: agentId, idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  run: (context, { id }): Promise<AgentOutcome> =>
    change(context, id, (agent) => decideArchived(agent, false)),
});

function change(
  context: Context,
  id: string,
  decide: (agent: Agent, known: readonly Agent[]) => AgentChange[],
): Promise<AgentOutcome> {
  return context.write(async (writer) => {
    const agent = await findAgent(context, writer.transaction, id, "id");
    requireKeeper(agent, context.principal);
    const changes = decide(agent, await allAgents(context, writer.transaction));
    const { archived } = await writer.commit(agentType, agent, changes);
    if (archived) await freeHoldings(context, writer, agent);
    return { id: agent.agentId, status: archived ? "archived" : "active" };
  });
}

/** An archived agent cannot write, so it could never free them itself. */
async function freeHoldings(context: Context, writer: Writer, agent: Agent): Promise<void> {
  const { claimed, reserved } = heldBy(context.principal, principalOf(agent).actor, context.now);
  for (const { state } of await writer.transaction.records(claimed))
    await writer.commit(todoType, state as Todo, [{ type: "todo.released", payload: {} }]);
  for (const { state } of await writer.transaction.records(reserved)) {
    const { paths = [] } = state as Reservation;
    await writer.commit(reservationType, state as Reservation, [
      { type: "reservation.released", payload: { paths } },
    ]);
  }
}

function readNames(typed: readonly string[] = []): string[] {
  return typed.map((name) => readActorId(name, "aliases"));
}
