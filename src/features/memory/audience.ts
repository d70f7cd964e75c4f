import { defined } from "../../core/objects.js";
import { isForTeam, type Placement } from "../../core/visibility.js";
import type { Context, Writer } from "../../engine/operation.js";
import { byLatest } from "../../search/rankable.js";
import { findMemory } from "./find.js";
import { passLinks } from "./links/operations.js";
import { decideSupersede } from "./rules/decide.js";
import { type Memory, statusOf } from "./rules/memory.js";
import {
  type AskedPlacement,
  isOwnVariant,
  isPersonalByNature,
  isPinnedFor,
  isSharedByDefault,
  isUnsharedPin,
  namedVisibility,
  place,
} from "./rules/placement.js";
import { memoryType } from "./rules/type.js";
import { type Said, twinOf, valueOfKey } from "./same-memory.js";

// Keys and repeated texts are compared within one audience, and a pin or a preference has another audience
// than its writer's other memories. This keeps one person's word together across the two.

export interface Placed {
  /** With the pin that an earlier value passes on from the other audience. */
  readonly said: Said;
  readonly placement: Placement;
}

/** No teammate works in a member's folder without git, so on a server what is saved there is that member's. */
export function isOwnFolder({ hosted, scope }: Context): boolean {
  return hosted !== undefined && scope.checkout()?.hasGit === false;
}

/** Where something new lies. With no audience named, it joins what it repeats or replaces. */
export async function placeSaid(
  context: Context,
  { transaction }: Writer,
  said: Said,
  asked: AskedPlacement,
  project: string | undefined,
  replaced?: Memory,
): Promise<Placed> {
  const { principal } = context;
  const { person } = principal;
  const usual = place(asked, said, project, principal, replaced?.placement);
  if (namedVisibility(asked) || person === undefined) return { said, placement: usual };
  const personal: Placement = defined({ visibility: "personal", project });
  if (replaced) {
    const leaves = isSharedByDefault(replaced) && isPersonalByNature({ ...replaced.content, ...said });
    return { said, placement: leaves ? personal : usual };
  }
  if (project === undefined) return { said, placement: usual };
  if (isOwnFolder(context)) return { said, placement: personal };

  const shared: Placement = { visibility: "workspace", project };
  const valueIn = (placement: Placement): Promise<Memory | undefined> =>
    valueOfKey(transaction, { owner: principal.actor, person, placement }, said.key);
  const [own, teams] = [await valueIn(personal), await valueIn(shared)];
  if (own && (!teams || isPersonalByNature(own.content))) return { said, placement: personal };
  // A pin that a third person put on the team's value says nothing about the next one.
  const isThirds = teams?.pinnedFor !== undefined && !isUnsharedPin(teams) && !isPinnedFor(principal, teams);
  if (teams && isPersonalByNature(teams.content) && !isThirds) {
    const mine = teams.person === person;
    if (!isSharedByDefault(teams) && (mine || !isPersonalByNature(said)))
      return { said, placement: { ...shared, chosen: "inherited" } };
    const pin = said.pin ?? (isPinnedFor(principal, teams) || undefined);
    return { said: defined({ ...said, pin }), placement: personal };
  }

  const isOwn = isPersonalByNature(said);
  const twin = await twinOf(context, transaction, said, isOwn ? shared : personal);
  const joins = twin && (isOwn ? twin.person === person : isPersonalByNature(twin.content));
  return { said, placement: joins ? twin.placement : usual };
}

/** Of a person's own value for a key and the one that they gave the team, the earlier is retired. Gives its id. */
export async function retireVariant(
  context: Context,
  writer: Writer,
  memory: Memory,
  isDated = true,
): Promise<string | undefined> {
  const { key } = memory.content;
  if (key === undefined || statusOf(memory) !== "current") return undefined;
  const visibility = isForTeam(memory.placement.visibility) ? "personal" : "workspace";
  const scope = { ...memory, placement: { visibility, project: memory.placement.project } } as const;
  const other = await valueOfKey(writer.transaction, scope, key);
  if (!other || !(isOwnVariant(memory, other) || isOwnVariant(other, memory))) return undefined;

  const [later, earlier] = !isDated || byLatest(memory, other) < 0 ? [memory, other] : [other, memory];
  const changes = decideSupersede(earlier, later, later.content.at, context.principal);
  await writer.commit(memoryType, earlier, changes);
  const retired = await findMemory(context, writer.transaction, earlier.id);
  if (statusOf(retired) !== "superseded") return undefined;
  await passLinks(context, writer, earlier, later.id);
  return earlier.id;
}
