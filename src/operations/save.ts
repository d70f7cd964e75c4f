import type { Placement } from "../core/visibility.js";
import { decideCreate, decideRestate, decideSupersede, isRestatement, wrongState } from "../memory/decide.js";
import { type Content, type Memory, statusOf } from "../memory/memory.js";
import { slotOf, textDigestOf } from "../memory/scope.js";
import { memoryType } from "../memory/type.js";
import type { Snapshot } from "../store/port.js";
import { findMemory, findStates } from "./find.js";
import type { Context, Writer } from "./operation.js";

export interface Saying {
  readonly said: Partial<Content> & { readonly text: string };
  readonly placement: Placement;
  readonly replaced?: Memory;
}

/** Memories can share a text under different keys, as many settings share "on". */
const MOST_TWINS = 1000;

/** Stores what was said, or finds that it is there already, and retires what it replaces. */
export async function save(
  context: Context,
  writer: Writer,
  { said, placement, replaced }: Saying,
): Promise<{ memory: Memory; existing: boolean; superseded: string[] }> {
  const { principal, now } = context;
  if (replaced && statusOf(replaced) !== "current") throw wrongState(replaced, "superseded");
  const key = said.key ?? replaced?.content.key;
  const claim = key === undefined ? said : { ...said, key };
  // Writing to one value of a key changes its neighbours, so each is read again before it is used.
  const fresh = ({ id }: Memory): Promise<Memory> => findMemory(context, writer.transaction, id);

  const twin = await twinOf(context, writer.transaction, { said: claim, placement });
  const content = replaced ? { kind: replaced.content.kind, ...claim } : claim;
  const written = twin
    ? await writer.commit(memoryType, twin, decideRestate(twin, claim, principal, now))
    : await writer.commit(memoryType, writer.newId(), decideCreate(content, placement, principal, now));

  const superseded = new Set<string>();
  if (replaced && replaced.id !== written.id) {
    const old = await fresh(replaced);
    await writer.commit(
      memoryType,
      old,
      decideSupersede(old, written, said.at ?? now.toISOString(), principal),
    );
    superseded.add(old.id);
  }
  const memory = await fresh(written);
  const tookKey = twin?.content.key === undefined && statusOf(memory) === "current";
  const retired = tookKey ? await valueBefore(writer.transaction, memory) : undefined;
  if (retired) superseded.add(retired.id);
  return { memory, existing: twin !== undefined, superseded: [...superseded] };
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

/** The value of its key that `memory` retired. */
async function valueBefore(snapshot: Snapshot, memory: Memory): Promise<Memory | undefined> {
  const slot = slotOf(memory);
  const before = slot && ((await snapshot.neighbours(slot)).before?.state as Memory | undefined);
  return before && statusOf(before) === "superseded" && !before.replacement ? before : undefined;
}
