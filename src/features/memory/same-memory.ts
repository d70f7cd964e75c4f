import type { Placement } from "../../core/visibility.js";
import { findStates } from "../../engine/find.js";
import type { Context, Writer } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import { type Content, type Memory, statusOf } from "./rules/memory.js";
import { isRestatement } from "./rules/restate.js";
import { endOfSlot, textDigestOf } from "./rules/scope.js";

// Finds the memory that has the same key, or the same text, as something that is about to be stored.

export type Said = Partial<Content> & { readonly text: string };

/** Memories can share a text under different keys, as many settings share "on". */
const MOST_TWINS = 1000;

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

/** The oldest current memory with the same text in the same scope. Lines of a conversation do repeat. */
export async function twinOf(
  { principal }: Context,
  snapshot: Snapshot,
  said: Said,
  placement: Placement,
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
