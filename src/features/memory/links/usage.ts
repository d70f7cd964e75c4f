import { RookeryError } from "../../../core/errors.js";
import { type Recall, recallsById, UNUSED, type Usage, usedAgain } from "../../../core/usage.js";
import type { Context, Writer } from "../../../engine/operation.js";
import type { Snapshot } from "../../../store/port.js";

// Recalls are noted in a file, and go into the log in batches, on the back of some other write.

/** Some eighty recalls. */
const ROLL_UP_BYTES = 8 * 1024;

/** What the log knows, with what is only noted so far. Give `noted` to read the notes once for many calls. */
export async function usageOf(
  { ports }: Context,
  snapshot: Snapshot,
  ids: readonly string[],
  noted = recallsById(ports.recallNotes.read(ids)),
): Promise<Map<string, Usage>> {
  const usage = await snapshot.usage(ids);
  for (const id of ids)
    if (noted.has(id)) usage.set(id, usedAgain(usage.get(id) ?? UNUSED, id, noted.get(id)!));
  return usage;
}

export async function rollUpIfDue(context: Context): Promise<void> {
  if (context.ports.recallNotes.bytes() < ROLL_UP_BYTES) return;
  await context
    .writeAside((writer) => rollUp(context, writer, []))
    .catch((error: unknown) => {
      if (!(error instanceof RookeryError)) throw error;
    });
}

/** Logs what is noted, and then `more`. */
export async function rollUp(
  { ports: { recallNotes } }: Context,
  writer: Writer,
  more: readonly Recall[],
): Promise<void> {
  const { usageType } = await import("../rules/usage-type.js");
  const recalls = [...recallNotes.read(), ...more];
  if (recalls.length > 0)
    await writer.commit(usageType, writer.newId(), [{ type: "usage.rolled", payload: { recalls } }]);
  recallNotes.clear();
}
