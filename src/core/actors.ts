export const ACTOR_KINDS = ["human", "agent", "system"] as const;

export interface Actor {
  readonly kind: (typeof ACTOR_KINDS)[number];
  readonly id: string;
}

/** An actor with the standing that the host gave it. No input to an operation can change this. */
export interface Principal {
  readonly actor: Actor;
  /** The human that this actor is or works for. A system job has none. */
  readonly person?: string;
  /** May read and manage every record. */
  readonly admin: boolean;
  /** A workspace's admin on a server, who may manage whatever they can read, and reads no more than a member. */
  readonly moderates?: boolean;
  /** A human in a harness's shell, who may be an agent that typed `--human`, until they confirm on a terminal. */
  readonly unconfirmed?: boolean;
}

/** The same on every machine, so that one person's homes merge without renaming anyone. */
export const LOCAL_HUMAN: Actor = { kind: "human", id: "user" };

export function localPrincipal(actor: Actor): Principal {
  if (actor.kind === "system") return { actor, admin: false };
  return { actor, person: LOCAL_HUMAN.id, admin: actor.kind === "human" };
}

export function actorKey(actor: Actor): string {
  return `${actor.kind}:${actor.id}`;
}

export function sameActor(a: Actor, b: Actor): boolean {
  return a.kind === b.kind && a.id === b.id;
}

/** A server's own upkeep, which no token stands for. It reads everything, in order to index and embed it. */
export const OPERATOR: Principal = { actor: { kind: "system", id: "server" }, admin: true };

/** A member of a server's workspace, or one of their agents. */
export function memberPrincipal(member: string, agent?: string): Principal {
  const person = `${LOCAL_HUMAN.id}@${member}`;
  const actor: Actor =
    agent === undefined ? { kind: "human", id: person } : { kind: "agent", id: `${agent}@${member}` };
  return { actor, person, admin: false };
}

/** In a shared keep and on a server, an id has its person's name after an @, which no local id can hold. */
export function isTeammate(id: string): boolean {
  return id.includes("@");
}

/** The same for all of one person's actors. */
export function personMark({ id }: Pick<Actor, "id">): string {
  return id.split("@")[1] ?? "";
}

/** The id that `by` means by a name without an @: on a server, that of their own. */
export function ownId(by: Principal, name: string): string {
  const member = personMark(by.actor);
  return member === "" || isTeammate(name) ? name : `${name}@${member}`;
}

/** Whether `by` is the member of a workspace that an id, a group or an actor's key belongs to. */
export function isMemberBehind({ actor }: Principal, id: string): boolean {
  return actor.kind === "human" && isTeammate(id) && personMark({ id }) === personMark(actor);
}

/** Whether `by` is a human who may step in for an actor. */
export function oversees(by: Principal, actor: Actor | undefined): boolean {
  return by.admin || by.moderates === true || (actor !== undefined && isMemberBehind(by, actor.id));
}

/** Whether `by` is that actor, or may step in for it. */
export function actsFor(by: Principal, actor: Actor): boolean {
  return sameActor(by.actor, actor) || oversees(by, actor);
}

/** Where a record lies is for its owner to say, or for the owner's own human. */
export function mayMove(by: Principal, owner: Actor): boolean {
  return sameActor(by.actor, owner) || isMemberBehind(by, owner.id) || (by.admin && !isTeammate(owner.id));
}

/** An id cannot hold a space or a bracket, so no agent can pass for a human here, nor by being called so. */
export function actorName(actor: Actor): string {
  if (actor.kind !== "agent") return `${actor.id} (${actor.kind})`;
  return actor.id === "human" || actor.id === "me" ? actorKey(actor) : actor.id;
}
