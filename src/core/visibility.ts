import { type Actor, actorKey, isMemberBehind, isTeammate, OPERATOR, type Principal } from "./actors.js";

export const VISIBILITIES = ["private", "direct", "personal", "workspace", "public"] as const;
export type Visibility = (typeof VISIBILITIES)[number];

/** Where a record lies: who may read it, and in which project. */
export interface Placement {
  readonly visibility: Visibility;
  /** Who reads a `direct` record besides its owner. */
  readonly participants?: readonly Actor[];
  /** Absent for a global record. */
  readonly project?: string;
  /** The team reads it on purpose: its writer named that audience, or did so for what it carries on from. */
  readonly chosen?: "named" | "inherited";
}

export function isForTeam(visibility: Visibility | undefined): boolean {
  return visibility === "workspace" || visibility === "public";
}

export interface Owned {
  readonly owner: Actor;
  /** The human behind the owner. */
  readonly person?: string;
}

/** The groups that may read a record. A reader needs to be in one of them. */
export type Audience = readonly string[];

const EVERYONE = "workspace";

export function circleOf(person: string): string {
  return `circle:${person}`;
}

export const WORKSPACE_AUDIENCE: Audience = [EVERYONE];

export function audienceOf(record: Owned, placement: Placement): Audience {
  const owner = actorKey(record.owner);
  switch (placement.visibility) {
    case "private":
      return [owner];
    case "direct":
      return [...new Set([owner, ...(placement.participants ?? []).map(actorKey)])].toSorted();
    case "personal":
      return [record.person === undefined ? owner : circleOf(record.person)];
    default:
      return WORKSPACE_AUDIENCE;
  }
}

export function canRead(reader: Principal, audience: Audience): boolean {
  // A human administers their own home, and not what a teammate has taken back.
  if (reader.admin) return reader === OPERATOR || !audience.every(isTeammate);
  const circle = reader.person === undefined ? undefined : circleOf(reader.person);
  return audience.some(
    (group) =>
      group === EVERYONE ||
      group === circle ||
      group === actorKey(reader.actor) ||
      isMemberBehind(reader, group),
  );
}

/** A `private` or a `direct` record: only named actors read it. */
export function isConfidential(audience: Audience): boolean {
  return !audience.some((group) => group === EVERYONE || group.startsWith(circleOf("")));
}

/** Whether everyone who reads `narrow` also reads `wide`. */
export function covers(wide: Audience, narrow: Audience): boolean {
  return wide.includes(EVERYONE) || narrow.every((group) => wide.includes(group));
}

export function defaultVisibility(writer: Principal, project: string | undefined): Visibility {
  return project === undefined && writer.person !== undefined ? "personal" : "workspace";
}
