import * as z from "zod/mini";
import { actsFor, LOCAL_HUMAN, type Principal } from "../../core/actors.js";
import { invalidField, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { type ChangeOf, headOf, type RecordType } from "../../core/records.js";
import { quote } from "../../core/text.js";
import { WORKSPACE_AUDIENCE } from "../../core/visibility.js";
import { type Agent, agentsBeside, OWN_HUMAN, plainId, SELF } from "./identity.js";

export const AGENT_DETAILS = ["name", "description"] as const;
type Details = Pick<Agent, (typeof AGENT_DETAILS)[number]>;

const details = { name: z.optional(z.string()), description: z.optional(z.string()) };
const names = z.readonly(z.array(z.string()));

const PAYLOADS = {
  "agent.created": z.strictObject({ agentId: z.string(), ...details, person: z.string() }),
  "agent.updated": z.strictObject({ set: z.strictObject(details), clear: z.array(z.enum(AGENT_DETAILS)) }),
  "agent.aliased": z.strictObject({ add: names, remove: names }),
  "agent.archived": z.strictObject({}),
  "agent.restored": z.strictObject({}),
};

export type AgentChange = ChangeOf<typeof PAYLOADS>;

export const agentType: RecordType<Agent, AgentChange> = {
  name: "agent",
  payloads: PAYLOADS,
  apply(agent, event) {
    // Two homes may each have created it. It is one agent, and the later details fill the gaps.
    if (event.type === "agent.created")
      return { type: "agent", ...headOf(event), createdAt: event.time, ...event.payload, ...agent };
    if (!agent) return undefined;
    if (event.type === "agent.updated") {
      const cleared = Object.fromEntries(event.payload.clear.map((field) => [field, undefined]));
      return defined({ ...agent, ...event.payload.set, ...cleared });
    }
    if (event.type !== "agent.aliased") return { ...agent, archived: event.type === "agent.archived" };
    const { add, remove } = event.payload;
    const aliases = new Set([...(agent.aliases ?? []), ...add].filter((alias) => !remove.includes(alias)));
    return { ...agent, aliases: [...aliases] };
  },
  listing: (agent) => ({
    facet: { type: "agent", audience: WORKSPACE_AUDIENCE, holders: [agent.id] },
    status: agent.archived ? "archived" : "active",
    at: Date.parse(agent.createdAt),
  }),
};

export function decideCreateAgent(
  known: readonly Agent[],
  wanted: Details & { agentId: string },
  by: Principal,
): AgentChange[] {
  const { agentId } = wanted;
  if (by.person === undefined)
    throw new RookeryError("forbidden", "A system actor cannot create agents.", "Do it as a human.");
  const taken = takenBy(plainId(agentId), known, agentId);
  if (taken) {
    throw new RookeryError(
      "already_exists",
      taken.agentId === agentId
        ? `Agent "${agentId}" already exists.`
        : `"${agentId}" is an alias of ${taken.agentId}.`,
      `Act as it with \`--as ${plainId(agentId)}\`, or choose another id.`,
    );
  }
  return [{ type: "agent.created", payload: defined({ ...wanted, person: by.person }) }];
}

export function decideDescribe(
  agent: Agent,
  wanted: Details,
  unwanted: readonly (keyof Details)[],
): AgentChange[] {
  const both = unwanted.find((field) => wanted[field] !== undefined);
  if (both) throw invalidField(both, "is both set and cleared", "Do one or the other.");
  const changed = AGENT_DETAILS.filter((field) => (wanted[field] ?? agent[field]) !== agent[field]);
  const set = Object.fromEntries(changed.map((field) => [field, wanted[field]]));
  const clear = AGENT_DETAILS.filter((field) => unwanted.includes(field) && agent[field] !== undefined);
  return changed.length + clear.length === 0 ? [] : [{ type: "agent.updated", payload: { set, clear } }];
}

export function decideAliases(
  { agentId, aliases = [] }: Pick<Agent, "agentId" | "aliases">,
  known: readonly Agent[],
  wanted: readonly string[],
  unwanted: readonly string[] = [],
): AgentChange[] {
  const add = [...new Set(wanted)].filter((alias) => !aliases.includes(alias));
  for (const alias of add) {
    if ([SELF, OWN_HUMAN, LOCAL_HUMAN.id].includes(alias) || unwanted.includes(alias))
      throw invalidField(
        "aliases",
        `cannot hold ${quote(alias)}, which means something else`,
        "Choose another.",
      );
    const other = alias === plainId(agentId) ? agentId : takenBy(alias, known, agentId)?.agentId;
    if (other === undefined) continue;
    throw new RookeryError(
      "already_exists",
      `${quote(alias)} already names the agent ${other}.`,
      "Choose another alias: one never joins two agents.",
    );
  }
  const remove = unwanted.filter((alias) => aliases.includes(alias));
  if (aliases.length + add.length - remove.length > LIMITS.aliases)
    throw invalidField("aliases", `would give ${agentId} more than ${LIMITS.aliases}`, "Remove some first.");
  return add.length + remove.length === 0 ? [] : [{ type: "agent.aliased", payload: { add, remove } }];
}

export function decideArchived(agent: Agent, archived: boolean): AgentChange[] {
  if ((agent.archived ?? false) === archived) return [];
  return [{ type: archived ? "agent.archived" : "agent.restored", payload: {} }];
}

export function requireKeeper({ agentId }: Agent, by: Principal): void {
  const agent = { kind: "agent", id: agentId } as const;
  if (actsFor(by, agent)) return;
  throw new RookeryError(
    "forbidden",
    `Only its human or ${agentId} itself can change that agent.`,
    "Ask the user.",
  );
}

function takenBy(name: string, all: readonly Agent[], beside: string): Agent | undefined {
  const known = agentsBeside(beside, all);
  return (
    known.find(({ agentId }) => plainId(agentId) === name) ??
    known.find(({ aliases }) => aliases?.includes(name))
  );
}
