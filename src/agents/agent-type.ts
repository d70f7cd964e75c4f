import * as z from "zod/mini";
import type { Principal } from "../core/actors.js";
import { RookeryError } from "../core/errors.js";
import { defined } from "../core/objects.js";
import { type ChangeOf, headOf, type RecordType } from "../core/records.js";
import { WORKSPACE_AUDIENCE } from "../core/visibility.js";
import type { Agent } from "./identity.js";

const PAYLOADS = {
  "agent.created": z.strictObject({
    agentId: z.string(),
    name: z.optional(z.string()),
    description: z.optional(z.string()),
    person: z.string(),
  }),
};

type AgentChange = ChangeOf<typeof PAYLOADS>;

export const agentType: RecordType<Agent, AgentChange> = {
  name: "agent",
  payloads: PAYLOADS,
  // Two homes may each have created it. It is one agent, and the later details fill the gaps.
  apply: (agent, event) => ({
    type: "agent",
    ...headOf(event),
    createdAt: event.time,
    ...event.payload,
    ...agent,
  }),
  listing: (agent) => ({
    facet: { type: "agent", audience: WORKSPACE_AUDIENCE },
    status: "active",
    at: Date.parse(agent.createdAt),
  }),
};

export function decideCreateAgent(
  existing: Agent | undefined,
  details: Pick<Agent, "agentId" | "name" | "description">,
  by: Principal,
): AgentChange[] {
  if (by.person === undefined) {
    throw new RookeryError("forbidden", "A system actor cannot create agents.", "Do it as a human.");
  }
  if (existing) {
    throw new RookeryError(
      "already_exists",
      `Agent "${details.agentId}" already exists.`,
      `Act as it with \`--as ${details.agentId}\`, or choose another id.`,
    );
  }
  return [{ type: "agent.created", payload: defined({ ...details, person: by.person }) }];
}
