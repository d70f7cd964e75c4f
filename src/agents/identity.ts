import { invalidField, RookeryError } from "../core/errors.js";
import type { RecordState } from "../core/records.js";
import { didYouMean } from "../core/suggest.js";
import { quote } from "../core/text.js";

export interface Agent extends RecordState {
  readonly type: "agent";
  readonly agentId: string;
  readonly name?: string;
  readonly description?: string;
  /** The human it works for. */
  readonly person: string;
  readonly createdAt: string;
}

// Most ids are ASCII, and compiling the Unicode pattern costs a command a millisecond.
const PLAIN_ID = /^[a-z0-9][a-z0-9._-]{0,63}$/;
const ANY_ID = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u;

/** Ids become folder names, so they ignore case and hold nothing that a path would act on. */
export function readActorId(typed: string, field: string): string {
  const id = typed.trim().normalize("NFC").toLowerCase();
  if (PLAIN_ID.test(id) || ANY_ID.test(id)) return id;
  throw invalidField(
    field,
    `is not a valid id: ${quote(typed)}`,
    'Use 1 to 64 letters, digits, ".", "_" or "-", starting with a letter or digit.',
  );
}

/** Derived from the agent's id, so that two homes which both made `codex` agree on who that is. */
export function agentRecordId(agentId: string): string {
  return `agent:${agentId}`;
}

export function unknownAgent(id: string, known: readonly Agent[]): RookeryError {
  const hint = didYouMean(
    id,
    known.map((agent) => agent.agentId),
  );
  return new RookeryError(
    "not_found",
    `There is no agent ${quote(id)}.`,
    `${hint}\`rookery agent list\` shows them all, and \`rookery agent create ${id}\` adds this one.`,
  );
}
