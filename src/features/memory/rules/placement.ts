import { type Actor, mayMove, type Principal, personMark } from "../../../core/actors.js";
import { invalidField } from "../../../core/errors.js";
import { defined } from "../../../core/objects.js";
import { defaultVisibility, isForTeam, type Placement, type Visibility } from "../../../core/visibility.js";
import type { Content, Memory, Recallable } from "./memory.js";

export interface AskedPlacement {
  readonly visibility?: Visibility;
  readonly private?: boolean;
  readonly to?: readonly Actor[];
}

type Said = Partial<Pick<Content, "kind" | "pin">>;

/** A preference or a pin tells how one person wants things, so it is theirs unless they share it. */
export function isPersonalByNature({ kind, pin }: Said): boolean {
  return kind === "preference" || pin === true;
}

export function namedVisibility(asked: AskedPlacement): Visibility | undefined {
  const implied = asked.private ? "private" : asked.to ? "direct" : undefined;
  if (asked.private && (asked.to || (asked.visibility ?? implied) !== implied)) {
    throw invalidField("private", 'contradicts "visibility" or "to"', "Give only one of them.");
  }
  if (asked.to && (asked.visibility ?? implied) !== implied) {
    throw invalidField("to", "goes with the visibility direct only", 'Leave out "visibility" or "to".');
  }
  return asked.visibility ?? implied;
}

/** What `asked` leaves open comes from `base`, or else from the defaults. */
export function place(
  asked: AskedPlacement,
  said: Said,
  project: string | undefined,
  by: Principal,
  base?: Placement,
): Placement {
  const named = namedVisibility(asked);
  const usual = isPersonalByNature(said) && by.person !== undefined ? "personal" : undefined;
  const visibility = named ?? base?.visibility ?? usual ?? defaultVisibility(by, project);
  const participants = visibility === "direct" ? (asked.to ?? base?.participants) : undefined;
  const chosen = named ? "named" : base?.chosen && "inherited";
  return defined({ visibility, participants, project, chosen: isForTeam(visibility) ? chosen : undefined });
}

/** Where a memory lies once `set` is applied. One that the team had only by default leaves it on becoming a pin or a preference. */
export function placeRevised(
  memory: Memory,
  set: Said,
  asked: AskedPlacement,
  project: string | undefined,
  by: Principal,
): Placement {
  const was = memory.placement;
  const named = namedVisibility(asked);
  const mine = mayMove(by, memory.owner);
  const turnsPersonal = isPersonalByNature(set) && !isPersonalByNature(memory.content);
  if (!named && turnsPersonal && mine && isSharedByDefault(memory))
    return defined({ visibility: "personal", project });
  const stays = project === was.project && (!named || (!mine && named === was.visibility && !asked.to));
  return stays ? was : place(asked, set, project, by, was);
}

/** Whether the team can read it though nobody said so. A system job has no person to keep it for. */
export function isSharedByDefault({ placement, person }: Pick<Memory, "placement" | "person">): boolean {
  const { visibility, chosen, project } = placement;
  return visibility === "workspace" && !chosen && project !== undefined && person !== undefined;
}

/** Whose alone a pin by `pinner` is. It is a whole team's only if the memory's own person shared that on purpose. */
export function onlyFor(
  pinner: Actor,
  memory: Pick<Memory, "owner" | "placement" | "person">,
): string | undefined {
  if (!isForTeam(memory.placement.visibility)) return undefined;
  const isOwn = personMark(pinner) === personMark(memory.owner);
  return isOwn && !isSharedByDefault(memory) ? undefined : personMark(pinner);
}

/** Whether it is pinned in the briefs of this reader. */
export function isPinnedFor({ actor }: Principal, { content, pinnedFor }: Recallable): boolean {
  return content.pin === true && (pinnedFor === undefined || pinnedFor === personMark(actor));
}

/** One person's own pin that lies in the workspace without anyone having said so, as 0.1.0 stored them all. */
export function isUnsharedPin({ pinnedFor, owner }: Recallable): boolean {
  return pinnedFor === personMark(owner);
}

/**
 * Whether `own` is a preference or a pin of the person who also told the team `shared`. The two have different
 * readers, but they are one person's word, so each may replace the other.
 */
export function isOwnVariant(own: Memory, shared: Memory): boolean {
  return (
    own.placement.visibility === "personal" &&
    isPersonalByNature(own.content) &&
    isForTeam(shared.placement.visibility) &&
    own.person !== undefined &&
    own.person === shared.person
  );
}
