import { agentType, decideCreateAgent } from "../agents/agent-type.js";
import { type Agent, agentRecordId, readActorId } from "../agents/identity.js";
import { actorKey } from "../core/actors.js";
import { LIMITS } from "../core/limits.js";
import { defined } from "../core/objects.js";
import { decodeCursor, encodeCursor, fitPage } from "../core/paging.js";
import { idempotencyKey, nonBlankText, phrase, required } from "./fields.js";
import { allAgents, findAgent, stateOf } from "./find.js";
import { operation } from "./operation.js";

export interface AgentSummary {
  readonly id: string;
  readonly name?: string;
  readonly description?: string;
  /** The human it works for. */
  readonly human: string;
  readonly createdAt: string;
}

const id = required(nonBlankText("The agent's id, such as codex", LIMITS.labelBytes));

export const createAgent = operation({
  summary: "Add an agent",
  fields: {
    id,
    name: phrase("A display name"),
    description: phrase("What it is for"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  async run(context, { name, description, ...input }): Promise<{ id: string }> {
    const agentId = readActorId(input.id, "id");
    return context.write(async (writer) => {
      const record = agentRecordId(agentId);
      const existing = await stateOf<Agent>(writer.transaction, record);
      await writer.commit(
        agentType,
        record,
        decideCreateAgent(existing, { agentId, name, description }, context.principal),
      );
      return { id: agentId };
    });
  },
});

export const listAgents = operation({
  summary: "List the agents, the oldest first",
  fields: { cursor: phrase("From the page before") },
  readOnly: true,
  async run(context, { cursor }): Promise<{ items: AgentSummary[]; cursor?: string }> {
    const [start] = cursor === undefined ? [0] : decodeCursor("agents", cursor, "cursor");
    const agents = (await context.read((snapshot) => allAgents(context, snapshot))).toReversed();
    const items = fitPage(agents.slice(start).map(summaryOf), agents.length);
    const end = start + items.length;
    return defined({ items, cursor: end < agents.length ? encodeCursor("agents", [end]) : undefined });
  },
});

export const showAgent = operation({
  summary: "Show an agent, and how many of its current memories you may read",
  fields: { id },
  readOnly: true,
  run: (context, input): Promise<AgentSummary & { memories: number }> =>
    context.read(async (snapshot) => {
      const agent = await findAgent(context, snapshot, input.id, "id");
      const author = actorKey({ kind: "agent", id: agent.agentId });
      const memories = await snapshot.count({
        reader: context.principal,
        types: ["memory"],
        author,
        statuses: ["current"],
      });
      return { ...summaryOf(agent), memories };
    }),
});

function summaryOf({ agentId, name, description, person, createdAt }: Agent): AgentSummary {
  return defined({ id: agentId, name, description, human: person, createdAt });
}
