import { actorKey } from "../../core/actors.js";
import { invalidField } from "../../core/errors.js";
import { defined } from "../../core/objects.js";
import { decodeCursor, encodeCursor, fitPage } from "../../core/paging.js";
import { asFlag, flag, phrase } from "../../engine/fields.js";
import { type Context, operation } from "../../engine/operation.js";
import type { RecordQuery, Snapshot } from "../../store/port.js";
import { type Agent, allAgents, findAgent, principalOf } from "../agents/index.js";
import { RECORD_TYPES } from "../records/index.js";
import {
  type AnyWork,
  countInbox,
  heldBy,
  STANDING,
  summariseWork,
  type WorkSummary,
} from "../work/index.js";
import { type AgentOutcome, agentId } from "./operations.js";

/** Its figures and its last write cover only what the reader may see. */
export interface AgentSummary extends AgentOutcome {
  readonly name?: string;
  readonly description?: string;
  readonly aliases?: readonly string[];
  /** The human it works for. */
  readonly human: string;
  readonly createdAt: string;
  readonly lastActive?: string;
  readonly holds: Record<
    "memories" | "assigned" | "open" | "claims" | "reservations" | "unread" | "kudos",
    number
  >;
}

export interface AgentDetails extends AgentSummary {
  readonly memories: number;
  /** The first few of each, claimed todos first. `holds` counts them all. */
  readonly todos: WorkSummary[];
  readonly reservations: WorkSummary[];
}

export interface KudosTally {
  readonly agent: string;
  /** Revoked ones do not count. */
  readonly received: number;
  readonly acknowledged: number;
  readonly given: number;
}

const cursor = phrase("From the page before");
const MOST_PER_PAGE = 100;
const MOST_HELD = 10;

export const listAgents = operation({
  summary: "List the agents, the oldest first, with what each holds and when it last wrote",
  fields: { all: flag("Archived agents too"), cursor },
  readOnly: true,
  served: true,
  run: (context, input): Promise<{ items: AgentSummary[]; cursor?: string }> =>
    context.read(async (snapshot) => {
      const agents = (await allAgents(context, snapshot)).filter(({ archived }) => input.all || !archived);
      return pageOf("agents", agents.toReversed(), input.cursor, (agent) =>
        summaryOf(context, snapshot, agent),
      );
    }),
});

export const showAgent = operation({
  summary: "Show an agent, and what it holds",
  fields: { id: { ...agentId, description: "The agent's id: your own unless given", required: false } },
  readOnly: true,
  served: true,
  run: (context, input): Promise<AgentDetails> =>
    context.read(async (snapshot) => {
      const { actor } = context.principal;
      const id = input.id ?? (actor.kind === "agent" ? actor.id : undefined);
      if (id === undefined) throw invalidField("id", "is missing", "`rookery agent list` shows them all.");
      const agent = await findAgent(context, snapshot, id, "id");
      const summary = await summaryOf(context, snapshot, agent);
      const { claimed, open, assigned, reserved } = heldBy(
        context.principal,
        principalOf(agent).actor,
        context.now,
      );
      const firstOf = async (...queries: RecordQuery[]): Promise<WorkSummary[]> => {
        const found = new Map<string, WorkSummary>();
        for (const query of queries)
          for (const { state } of await snapshot.records(query, MOST_HELD))
            found.set(state.id, await summariseWork(snapshot, state as AnyWork, context.now));
        return fitPage([...found.values()], MOST_HELD);
      };
      return {
        ...summary,
        memories: summary.holds.memories,
        todos: await firstOf(claimed, open, assigned),
        reservations: await firstOf(reserved),
      };
    }),
});

export const tallyKudos = operation({
  summary: "Count the kudos that each agent has received and given, the most received first",
  fields: { agent: asFlag(phrase("Only this agent"), { placeholder: "AGENT" }), cursor },
  readOnly: true,
  served: true,
  run: (context, input): Promise<{ items: KudosTally[]; cursor?: string }> =>
    context.read(async (snapshot) => {
      const agents = input.agent
        ? [await findAgent(context, snapshot, input.agent)]
        : await allAgents(context, snapshot);
      const tallies = [];
      for (const agent of agents.toReversed()) {
        const key = actorKey(principalOf(agent).actor);
        const kudos = { reader: context.principal, types: ["kudos"], statuses: STANDING };
        tallies.push({
          agent: agent.agentId,
          received: await snapshot.count({ ...kudos, holders: [key] }),
          acknowledged: await snapshot.count({ ...kudos, holders: [key], statuses: ["acknowledged"] }),
          given: await snapshot.count({ ...kudos, author: key }),
        });
      }
      return pageOf(
        "tally",
        tallies.toSorted((a, b) => b.received - a.received),
        input.cursor,
        async (tally) => tally,
      );
    }),
});

async function pageOf<Entry, Item>(
  feed: string,
  entries: readonly Entry[],
  from: string | undefined,
  present: (entry: Entry) => Promise<Item>,
): Promise<{ items: Item[]; cursor?: string }> {
  const [start] = from === undefined ? [0] : decodeCursor(feed, from, "cursor");
  const presented = [];
  for (const entry of entries.slice(start, start + MOST_PER_PAGE)) presented.push(await present(entry));
  const items = fitPage(presented, MOST_PER_PAGE);
  const end = start + items.length;
  return defined({ items, cursor: end < entries.length ? encodeCursor(feed, [end]) : undefined });
}

async function summaryOf(
  { principal: reader, now }: Context,
  snapshot: Snapshot,
  agent: Agent,
): Promise<AgentSummary> {
  const { actor } = principalOf(agent);
  const held = heldBy(reader, actor, now);
  const { assigned, open, unread } = await countInbox(snapshot, held);
  return defined({
    id: agent.agentId,
    name: agent.name,
    description: agent.description,
    aliases: agent.aliases?.length ? agent.aliases : undefined,
    status: agent.archived ? "archived" : "active",
    human: agent.person,
    createdAt: agent.createdAt,
    lastActive: await snapshot.lastWrite({ reader, types: RECORD_TYPES }, actor),
    holds: {
      memories: await snapshot.count({
        reader,
        types: ["memory"],
        author: actorKey(actor),
        statuses: ["current"],
      }),
      assigned,
      open,
      claims: await snapshot.count(held.claimed),
      reservations: await snapshot.count(held.reserved),
      unread,
      kudos: await snapshot.count({ ...held.kudos, statuses: STANDING }),
    },
  });
}
