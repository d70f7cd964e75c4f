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

/** What comes from a shared keep has its person's name after an @, which no local id can hold. */
export function isTeammate(id: string): boolean {
  return id.includes("@");
}

/** The same for all of one person's actors. */
export function personMark({ id }: Actor): string {
  return id.split("@")[1] ?? "";
}

/** Where a record lies is for its owner to say, or for the owner's own human. */
export function mayMove(by: Principal, owner: Actor): boolean {
  return sameActor(by.actor, owner) || (by.admin && !isTeammate(owner.id));
}

/** An id cannot hold a space or a bracket, so no agent can pass for a human here, nor by being called so. */
export function actorName(actor: Actor): string {
  if (actor.kind !== "agent") return `${actor.id} (${actor.kind})`;
  return actor.id === "human" || actor.id === "me" ? actorKey(actor) : actor.id;
}
