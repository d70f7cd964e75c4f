import type { Actor, Principal } from "../../core/actors.js";
import { defined } from "../../core/objects.js";
import { isForTeam, type Placement } from "../../core/visibility.js";
import { stateOf } from "../../engine/find.js";
import type { Context, Writer } from "../../engine/operation.js";
import { byLatest } from "../../search/rankable.js";
import type { Snapshot } from "../../store/port.js";
import { retireVariant } from "./audience.js";
import { findMemory } from "./find.js";
import { takeKey } from "./key-values.js";
import { passLinks } from "./links/operations.js";
import { decideCreate, decideMove, decideSupersede, namedForTeam, wrongState } from "./rules/decide.js";
import { type Memory, statusOf } from "./rules/memory.js";
import { onlyProposes } from "./rules/pins.js";
import { type AskedPlacement, isPinnedFor, placeRevised } from "./rules/placement.js";
import { decideRestate } from "./rules/restate.js";
import { memoryType } from "./rules/type.js";
import { type Said, twinOf, valueOfKey } from "./same-memory.js";

export interface Saying {
  readonly said: Said;
  readonly placement: Placement;
  /** The audience that its writer named, if any. */
  readonly asked?: AskedPlacement;
  readonly replaced?: Memory;
  /** Whose words they are, where the writer only takes them over. */
  readonly author?: Actor;
  /** The ids of memories that seem to disagree with it. */
  readonly conflicting?: readonly string[];
}

/** Stores what was said, or finds that it is there already, and retires what it replaces. */
export async function save(
  context: Context,
  writer: Writer,
  { said, placement, asked = {}, replaced, author, conflicting = [] }: Saying,
): Promise<{ memory: Memory; existing: boolean; superseded: string[] }> {
  const { principal, now } = context;
  if (replaced && statusOf(replaced) !== "current") throw wrongState(replaced, "superseded");
  const { transaction } = writer;
  const at = said.at ?? now.toISOString();
  const key = said.key ?? replaced?.content.key;
  const scope = { owner: principal.actor, person: principal.person, placement };
  const held = await valueOfKey(transaction, scope, key);
  // A rule that was pinned stays pinned when its wording changes.
  const pin = said.pin ?? ([replaced, held].some((old) => old && isPinnedFor(principal, old)) || undefined);
  const claim = defined({ ...said, key, pin });
  // Writing to one value of a key changes its neighbours, so each is read again before it is used.
  const fresh = ({ id }: Memory): Promise<Memory> => findMemory(context, transaction, id);

  const twin = await twinOf(context, transaction, claim, placement);
  const contested = twin !== undefined && (await anyLater(transaction, conflicting, twin));
  const content = replaced ? { kind: replaced.content.kind, ...claim } : claim;
  const restated = twin ? decideRestate(twin, { said: claim, at, contested }, principal) : [];
  const written = twin
    ? await writer.commit(memoryType, twin, [
        ...(isForTeam(asked.visibility) ? namedForTeam(restated) : restated),
        ...(onlyProposes(principal, twin)
          ? []
          : decideMove(twin, placeRestated(twin, claim, asked, principal), principal)),
      ])
    : await writer.commit(
        memoryType,
        writer.newId(),
        decideCreate(content, placement, principal, now, author),
      );

  const superseded = new Set<string>();
  if (replaced && replaced.id !== written.id) {
    const old = await fresh(replaced);
    await writer.commit(memoryType, old, decideSupersede(old, written, at, principal));
    superseded.add(old.id);
  }
  const isDated = said.at !== undefined;
  if (!twin || twin.content.key === undefined) await takeKey(context, writer, await fresh(written), isDated);
  if (held && statusOf(await fresh(held)) === "superseded") superseded.add(held.id);
  for (const old of [replaced, held])
    if (old && superseded.has(old.id) && statusOf(await fresh(written)) === "current")
      await passLinks(context, writer, old, written.id);
  const variant = await retireVariant(context, writer, await fresh(written), isDated);
  if (variant !== undefined && variant !== written.id) superseded.add(variant);
  return { memory: await fresh(written), existing: twin !== undefined, superseded: [...superseded] };
}

/** Saying it again can share it on purpose or make it a pin, but keeps its visibility and its kind otherwise. */
function placeRestated(twin: Memory, said: Said, asked: AskedPlacement, by: Principal): Placement {
  const gained = { pin: said.pin, kind: twin.content.kind === "fact" ? said.kind : undefined };
  const same = asked.visibility === twin.placement.visibility ? { visibility: asked.visibility } : {};
  return placeRevised(twin, gained, same, twin.placement.project, by);
}

async function anyLater(snapshot: Snapshot, ids: readonly string[], than: Memory): Promise<boolean> {
  for (const id of ids) {
    const other = await stateOf<Memory>(snapshot, id);
    if (other && byLatest(other, than) < 0) return true;
  }
  return false;
}
