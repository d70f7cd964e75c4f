import { type Actor, isTeammate, LOCAL_HUMAN } from "../../../core/actors.js";
import type { LogEvent } from "../../../core/events.js";
import { isPlainObject } from "../../../core/objects.js";
import type { Placement } from "../../../core/visibility.js";

// In every home the local human is `user`, and each has a `claude`. In a shared keep every actor carries
// its person's name, as in `claude@ann-7k2m9x`. No local id can hold an @, so nobody can pass for another.

/** An actor or person that has a name already is a teammate's, and keeps it. */
export function withName(event: LogEvent, name: string): LogEvent {
  return renamed(event, (id) => (isTeammate(id) ? id : `${id}@${name}`));
}

/** Nothing for an event in which someone has no name, since that would read as one of ours. */
export function withoutNames(event: LogEvent, own: readonly string[]): LogEvent | undefined {
  let sound = true;
  const local = renamed(event, (id) => {
    const [, plain = "", name = ""] = /^([^@\s]{1,64})@([\w-]{1,64})$/.exec(id) ?? [];
    sound &&= name !== "";
    return own.includes(name) ? plain : id;
  });
  return sound ? local : undefined;
}

/** The records whose ids are made from an agent's or a person's. */
const DERIVED_ID = /^(agent|profile|settings|person):(.*)$/s;

/** The one list of the places where an event names someone. A person counts as a human. */
export function renamed(event: LogEvent, rename: (id: string, kind: Actor["kind"]) => string): LogEvent {
  const actor = ({ kind, id }: Actor): Actor => ({ kind, id: rename(id, kind) });
  const [, type, whose = ""] = DERIVED_ID.exec(event.record) ?? [];
  const record = type ? `${type}:${rename(whose, type === "agent" ? "agent" : "human")}` : event.record;
  const envelope = { ...event, record, actor: actor(event.actor) };
  if (!isPlainObject(event.payload)) return envelope;
  const payload = { ...event.payload };
  for (const field of ["owner", "to", "author", "doneBy"])
    if (payload[field]) payload[field] = actor(payload[field] as Actor);
  if (typeof payload.person === "string") payload.person = rename(payload.person, "human");
  if (typeof payload.agentId === "string") payload.agentId = rename(payload.agentId, "agent");
  const placement = payload.placement as Placement | undefined;
  if (placement?.participants)
    payload.placement = { ...placement, participants: placement.participants.map(actor) };
  return { ...envelope, payload };
}

export function actorsIn(event: LogEvent): Actor[] {
  const actors: Actor[] = [];
  renamed(event, (id, kind) => {
    actors.push({ kind, id });
    return id;
  });
  return actors;
}

/** From the name that git knows, with a mark that two people of one name do not share. */
export function newName(known: string | undefined, mark: string): string {
  const plain = (known ?? "").normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  const words = plain
    .match(/[a-z0-9]+/g)
    ?.join("-")
    .slice(0, 24);
  return `${words || LOCAL_HUMAN.id}-${mark.slice(-6).toLowerCase()}`;
}
