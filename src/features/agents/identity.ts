import { isTeammate, personMark } from "../../core/actors.js";
import { invalidField, RookeryError } from "../../core/errors.js";
import type { RecordState } from "../../core/records.js";
import { didYouMean } from "../../core/suggest.js";
import { quote } from "../../core/text.js";

export interface Agent extends RecordState {
  readonly type: "agent";
  readonly agentId: string;
  readonly name?: string;
  readonly description?: string;
  /** Other names that lead to it. */
  readonly aliases?: readonly string[];
  /** It writes nothing and gets no new work. What it wrote stays. */
  readonly archived?: boolean;
  /** The human it works for. */
  readonly person: string;
  readonly createdAt: string;
}

/** Where a recipient is named, these mean the caller and the caller's human. No agent can take their mail. */
export const SELF = "me";
export const OWN_HUMAN = "human";

// Most ids are ASCII, and compiling the Unicode pattern costs a command a millisecond.
const PLAIN_ID = /^[a-z0-9][a-z0-9._-]{0,63}$/;
const ANY_ID = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u;

export function isActorId(id: string): boolean {
  return PLAIN_ID.test(id) || ANY_ID.test(id);
}

/** Ids become folder names, so they ignore case and hold nothing that a path would act on. */
export function readActorId(typed: string, field: string): string {
  const id = typed.trim().normalize("NFC").toLowerCase();
  if (isActorId(id)) return id;
  throw invalidField(
    field,
    `is not a valid id: ${quote(typed)}`,
    isTeammate(id)
      ? "Leave out the @ and what follows. Nobody acts as, or makes, a teammate's agent."
      : 'Use 1 to 64 letters, digits, ".", "_" or "-", starting with a letter or digit.',
  );
}

/** An id that may have a member's name after an @. */
export function readNamedId(typed: string, field: string): string {
  const parts = typed.split("@");
  return (parts.length === 2 ? parts : [typed]).map((part) => readActorId(part, field)).join("@");
}

export function plainId(id: string): string {
  return id.split("@")[0]!;
}

/** Those of the same member as `id`. Each member's agents have ids and aliases of their own. */
export function agentsBeside(id: string, known: readonly Agent[]): Agent[] {
  return known.filter(({ agentId }) => personMark({ id: agentId }) === personMark({ id }));
}

/** Derived from the agent's id, so that two homes which both made `codex` agree on who that is. */
export function agentRecordId(agentId: string): string {
  return `agent:${agentId}`;
}

/** An id comes before an alias. Two homes may have given one alias to two agents, and then it names neither. */
export function agentNamed(name: string, known: readonly Agent[]): Agent | undefined {
  const byId = known.find(({ agentId }) => agentId === name);
  const byAlias = agentsBeside(name, known).filter(({ aliases }) => aliases?.includes(plainId(name)));
  if (byId || byAlias.length <= 1) return byId ?? byAlias[0];
  const candidates = byAlias.map(({ agentId }) => agentId);
  throw new RookeryError(
    "ambiguous",
    `${quote(name)} is an alias of ${candidates.join(" and ")}.`,
    "Use an id, and take the alias from one of them with `rookery agent update ID --remove-alias NAME`.",
    { details: { candidates } },
  );
}

export function unknownAgent(id: string, known: readonly Agent[]): RookeryError {
  const hint = didYouMean(
    id,
    known.flatMap(({ agentId, aliases = [] }) => [agentId, ...aliases]),
  );
  const namesakes = known.map(({ agentId }) => agentId).filter((other) => plainId(other) === id);
  const others = namesakes.length > 0 ? `Others have one: ${namesakes.slice(0, 5).join(", ")}. ` : hint;
  const adding = isTeammate(id) ? "" : `, and \`rookery agent create ${id}\` adds this one`;
  return new RookeryError(
    "not_found",
    `There is no agent ${quote(id)}.`,
    `${others}\`rookery agent list\` shows them all${adding}.`,
  );
}

export function archivedAgent({ agentId }: Agent, code: "forbidden" | "wrong_state"): RookeryError {
  return new RookeryError(
    code,
    `The agent ${quote(agentId)} is archived, so it ${code === "forbidden" ? "cannot write" : "takes nothing new"}.`,
    `A human can bring it back with \`rookery agent restore ${agentId}\`.`,
  );
}
