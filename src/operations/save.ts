import { defined } from "../core/objects.js";
import type { Placement } from "../core/visibility.js";
import { decideCreate, decideSupersede, wrongState } from "../memory/decide.js";
import { byLatest, type Content, type Memory, statusOf } from "../memory/memory.js";
import { decideRestate, isRestatement } from "../memory/restate.js";
import { endOfSlot, textDigestOf } from "../memory/scope.js";
import { memoryType } from "../memory/type.js";
import type { Snapshot } from "../store/port.js";
import { findMemory, findStates, stateOf } from "./find.js";
import type { Context, Writer } from "./operation.js";
import { passLinks } from "./upkeep/links.js";

export interface Saying {
  readonly said: Partial<Content> & { readonly text: string };
  readonly placement: Placement;
  readonly replaced?: Memory;
  /** The ids of memories that seem to disagree with it. */
  readonly rivals?: readonly string[];
}

/** Memories can share a text under different keys, as many settings share "on". */
const MOST_TWINS = 1000;

/** Stores what was said, or finds that it is there already, and retires what it replaces. */
export async function save(
  context: Context,
  writer: Writer,
  { said, placement, replaced, rivals = [] }: Saying,
): Promise<{ memory: Memory; existing: boolean; superseded: string[] }> {
  const { principal, now } = context;
  if (replaced && statusOf(replaced) !== "current") throw wrongState(replaced, "superseded");
  const { transaction } = writer;
  const at = said.at ?? now.toISOString();
  const key = said.key ?? replaced?.content.key;
  const scope = { owner: principal.actor, person: principal.person, placement };
  const held = await valueOfKey(transaction, scope, key);
  // A rule that was pinned stays pinned when its wording changes.
  const pin = said.pin ?? (replaced?.content.pin || held?.content.pin || undefined);
  const claim = defined({ ...said, key, pin });
  // Writing to one value of a key changes its neighbours, so each is read again before it is used.
  const fresh = ({ id }: Memory): Promise<Memory> => findMemory(context, transaction, id);

  const twin = await twinOf(context, transaction, { said: claim, placement });
  const contested = twin !== undefined && (await anyLater(transaction, rivals, twin));
  const content = replaced ? { kind: replaced.content.kind, ...claim } : claim;
  const written = twin
    ? await writer.commit(memoryType, twin, decideRestate(twin, { said: claim, at, contested }, principal))
    : await writer.commit(memoryType, writer.newId(), decideCreate(content, placement, principal, now));

  const superseded = new Set<string>();
  if (replaced && replaced.id !== written.id) {
    const old = await fresh(replaced);
    await writer.commit(memoryType, old, decideSupersede(old, written, at, principal));
    superseded.add(old.id);
  }
  if (held && statusOf(await fresh(held)) === "superseded") superseded.add(held.id);
  for (const old of [replaced, held])
    if (old && superseded.has(old.id) && statusOf(await fresh(written)) === "current")
      await passLinks(context, writer, old, written.id);
  return { memory: await fresh(written), existing: twin !== undefined, superseded: [...superseded] };
}

/** The current one, if there is any. */
export async function valueOfKey(
  transaction: Writer["transaction"],
  scope: Parameters<typeof endOfSlot>[0],
  key: string | undefined,
): Promise<Memory | undefined> {
  if (key === undefined) return undefined;
  const last = (await transaction.neighbours(endOfSlot(scope, key))).before?.state as Memory | undefined;
  return last && statusOf(last) === "current" ? last : undefined;
}

async function anyLater(snapshot: Snapshot, ids: readonly string[], than: Memory): Promise<boolean> {
  for (const id of ids) {
    const other = await stateOf<Memory>(snapshot, id);
    if (other && byLatest(other, than) < 0) return true;
  }
  return false;
}

/** The oldest current memory with the same text in the same scope. Lines of a conversation do repeat. */
async function twinOf(
  { principal }: Context,
  snapshot: Snapshot,
  { said, placement }: Saying,
): Promise<Memory | undefined> {
  if (said.kind === "turn") return undefined;
  const digest = textDigestOf({ owner: principal.actor, person: principal.person, placement }, said.text);
  const same = await findStates<Memory>(
    snapshot,
    { reader: principal, types: ["memory"], digest },
    MOST_TWINS,
  );
  const fitting = same.filter((memory) => isRestatement(memory, said));
  const keyed =
    said.key === undefined ? undefined : fitting.findLast(({ content }) => content.key !== undefined);
  return keyed ?? fitting.at(-1);
}
