import type { Principal } from "./actors.js";
import { RookeryError } from "./errors.js";

/** For an act that grants or destroys. `action` ends the sentence "Only a human can…". */
export function requireConfirmed({ unconfirmed }: Principal, action: string): void {
  if (unconfirmed) throw needsTerminal(action);
}

export function needsTerminal(action: string): RookeryError {
  return new RookeryError(
    "forbidden",
    `In a harness's shell, it takes the user's yes on a terminal to ${action}. --human and --yes are not enough.`,
    "Ask the user to run this command in a terminal of their own.",
    { details: { needsTerminal: action } },
  );
}
