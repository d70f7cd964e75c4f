import { checksum } from "../../core/digest.js";
import { withoutPrivate } from "../../core/secrets/private.js";
import type { HookHost } from "./host.js";
import type { HookCall } from "./payload.js";
import type { ConversationState } from "./state.js";

/** Two registrations get one event within this time of each other. */
const ECHO_MS = 10_000;

/**
 * Notes that this registration handles the event. Gives nothing if another has just handled it, as when a harness
 * has Rookery both as a plugin and in its settings.
 */
export function claimEvent(
  { harness: { name, pluginVariable }, env }: HookHost,
  { event, prompt = "", files, repeats, compacts }: HookCall,
  now: number,
  state: ConversationState,
): ConversationState | undefined {
  const via = pluginVariable && env[pluginVariable] ? `${name} plugin` : name;
  const sum = checksum(
    JSON.stringify([event, withoutPrivate(prompt.slice(0, 1000)), files, repeats, compacts]),
  );
  const recent = state.handled.filter(({ at }) => Math.abs(now - at) < ECHO_MS);
  if (recent.some((one) => one.checksum === sum && one.via !== via)) return undefined;
  return { ...state, handled: [...recent, { checksum: sum, via, at: now }].slice(-50) };
}
