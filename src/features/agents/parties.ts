import {
  isTeammate,
  LOCAL_HUMAN,
  localPrincipal,
  memberPrincipal,
  ownId,
  type Principal,
  personMark,
} from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { POOL } from "../../core/selection.js";
import { quote } from "../../core/text.js";
import { findableTypes, findStates, stateOf } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import {
  type Agent,
  agentNamed,
  agentRecordId,
  archivedAgent,
  OWN_HUMAN,
  plainId,
  readActorId,
  readNamedId,
  SELF,
  unknownAgent,
} from "./identity.js";
import { personRecordId } from "./person-type.js";

// From a name to the actor that it means.

type Caller = Pick<Context, "principal" | "features">;

/** Archived ones too, the newest first. */
export function allAgents({ principal }: Caller, snapshot: Snapshot): Promise<Agent[]> {
  return findStates<Agent>(snapshot, { reader: principal, types: ["agent"] });
}

/** By its id or an alias. */
export async function knownAgent(
  context: Caller,
  snapshot: Snapshot,
  name: string,
): Promise<Agent | undefined> {
  const id = ownId(context.principal, name);
  return (
    (await stateOf<Agent>(snapshot, agentRecordId(id))) ?? agentNamed(id, await allAgents(context, snapshot))
  );
}

export async function findAgent(
  context: Caller,
  snapshot: Snapshot,
  typed: string,
  field = "agent",
): Promise<Agent> {
  const name = (isTeammate(context.principal.actor.id) ? readNamedId : readActorId)(typed, field);
  const agent = await knownAgent(context, snapshot, name);
  if (!agent) throw unknownAgent(name, await allAgents(context, snapshot));
  return agent;
}

export function principalOf({ agentId, person }: Agent): Principal {
  return { actor: { kind: "agent", id: agentId }, person, admin: false };
}

/** An agent, the caller as "me", or a human as "human" or "human:ID". */
export async function findParty(
  context: Caller,
  snapshot: Snapshot,
  typed: string,
  field: string,
): Promise<Principal> {
  const { principal } = context;
  const [, kind, rest = ""] = /^(?:(human|agent):)?(.*)$/is.exec(typed.trim())!;
  if (isTeammate(principal.actor.id)) return findInTeam(context, snapshot, kind?.toLowerCase(), rest, field);
  if (isTeammate(rest)) return findTeammate(context, snapshot, rest.toLowerCase());
  const name = readActorId(rest, field);
  if (kind?.toLowerCase() === "human") return findHuman(context, snapshot, name);
  if (!kind && name === SELF) return principal;
  const isHuman =
    name === OWN_HUMAN || (name === principal.person && !(await knownAgent(context, snapshot, name)));
  if (!kind && isHuman) return findHuman(context, snapshot, principal.person ?? LOCAL_HUMAN.id);
  return principalOf(await findAgent(context, snapshot, name, field));
}

/** A party that can be given something new. */
export async function findRecipient(context: Caller, snapshot: Snapshot, typed: string): Promise<Principal> {
  const party = await findParty(context, snapshot, typed, "to");
  await requireActive(snapshot, party.actor, "wrong_state");
  const member = personMark(party.actor);
  if (member === "" || !(await removedMembers(snapshot)).includes(member)) return party;
  throw new RookeryError(
    "wrong_state",
    `${member} is no longer a member, so nobody would get it.`,
    "`rookery member list` shows who is.",
  );
}

/** A setting of a server's workspace. */
export const REMOVED_MEMBERS = "removed members";

export async function removedMembers(snapshot: Snapshot): Promise<string[]> {
  return ((await snapshot.setting(REMOVED_MEMBERS)) ?? []) as string[];
}

/** A recipient of a todo, which can also go to nobody in particular. */
export async function findAssignee(context: Caller, snapshot: Snapshot, typed: string): Promise<Principal> {
  if (typed.trim().toLowerCase() !== POOL || (await knownAgent(context, snapshot, POOL)))
    return findRecipient(context, snapshot, typed);
  throw new RookeryError(
    "not_found",
    `There is no agent ${quote(POOL)}.`,
    "To leave it for anyone, give --pool in place of --to.",
  );
}

export async function requireActive(
  snapshot: Snapshot,
  actor: Principal["actor"],
  code: "forbidden" | "wrong_state",
): Promise<void> {
  const agent = actor.kind === "agent" ? await stateOf<Agent>(snapshot, agentRecordId(actor.id)) : undefined;
  if (agent?.archived) throw archivedAgent(agent, code);
}

/** On a server. A plain name is one of the caller's own agents, or else a member. */
async function findInTeam(
  context: Caller,
  snapshot: Snapshot,
  kind: string | undefined,
  typed: string,
  field: string,
): Promise<Principal> {
  const { principal } = context;
  const name = readNamedId(typed, field);
  if (!kind && name === SELF) return principal;
  if (!kind && name === OWN_HUMAN) return memberPrincipal(personMark(principal.actor));
  const agent = kind === "human" ? undefined : await knownAgent(context, snapshot, name);
  if (agent) return principalOf(agent);
  const member = memberPrincipal(
    plainId(name) === LOCAL_HUMAN.id ? personMark({ id: ownId(principal, name) }) : name,
  );
  if (kind !== "agent" && (await snapshot.record(personRecordId(member.actor.id)))) return member;
  if (kind !== "human") throw unknownAgent(name, await allAgents(context, snapshot));
  throw new RookeryError(
    "not_found",
    `There is no member ${quote(name)}.`,
    "`rookery member list` shows them all.",
  );
}

/** A teammate's actors are known only by what they have shared. */
async function findTeammate(context: Caller, snapshot: Snapshot, id: string): Promise<Principal> {
  const reader = context.principal;
  for (const kind of ["human", "agent"] as const) {
    const actor = { kind, id };
    if (await snapshot.lastWrite({ reader, types: [...findableTypes(context), "project"] }, actor))
      return { actor, person: `${LOCAL_HUMAN.id}@${personMark(actor)}`, admin: false };
  }
  throw new RookeryError(
    "not_found",
    `No teammate has shared anything as ${quote(id)}.`,
    "Write the name as a record of theirs shows it.",
  );
}

/** Humans are not registered, so one is known by having agents or having written. */
async function findHuman(context: Caller, snapshot: Snapshot, id: string): Promise<Principal> {
  const human = localPrincipal({ kind: "human", id });
  const known =
    id === human.person ||
    (await snapshot.lastWrite(
      { reader: context.principal, types: [...findableTypes(context), "agent"] },
      human.actor,
    ));
  if (known) return human;
  throw new RookeryError("not_found", `There is no human ${quote(id)}.`, 'Write "human" for the user.');
}

/** Of these personas, the one that was summoned, or else the one that acts. */
export function speaker<Of extends { id: string }>(
  context: Context,
  personas: readonly Of[],
): Of | undefined {
  const { actor } = context.principal;
  const find = (wanted: string | undefined): Of | undefined => personas.find(({ id }) => id === wanted);
  return (
    find(context.scope.source()?.persona) ?? (actor.kind === "agent" ? find(plainId(actor.id)) : undefined)
  );
}
