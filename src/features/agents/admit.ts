import type { Actor } from "../../core/actors.js";
import { operationIn } from "../../engine/feature.js";
import type { Context } from "../../engine/operation.js";
import { findAgent, knownAgent, principalOf } from "./parties.js";

export async function registerAgent(context: Context): Promise<void> {
  const { kind, id } = context.principal.actor;
  const isKnown = await context.read(
    async (snapshot) => kind !== "agent" || knownAgent(context, snapshot, id),
  );
  if (!isKnown) await (await operationIn(context.features, "agent.create")).run(context, { id });
}

/** The acting agent under its own id, where it was named by an alias. */
export async function admitAgent(context: Context): Promise<Actor> {
  const agent = await context.read((snapshot) => findAgent(context, snapshot, context.principal.actor.id));
  return principalOf(agent).actor;
}
