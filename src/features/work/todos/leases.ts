import { RookeryError } from "../../../core/errors.js";
import type { Context } from "../../../engine/operation.js";
import type { Snapshot } from "../../../store/port.js";
import { callerOf } from "../caller.js";
import { heldBy } from "../holdings.js";
import { decideRenew, needsRenewal } from "./claims.js";
import type { Todo } from "./todo.js";

/** Any call shows that its worker is alive. A store that cannot be written to now fails no call for this. */
export async function renewLeases(context: Context): Promise<void> {
  try {
    if ((await context.read((snapshot) => dueForRenewal(context, snapshot))).length === 0) return;
    const { todoType } = await import("./type.js");
    await context.writeAside(async (writer) => {
      for (const todo of await dueForRenewal(context, writer.transaction))
        await writer.commit(todoType, todo, decideRenew(todo, callerOf(context), undefined));
    });
  } catch (error) {
    if (!(error instanceof RookeryError)) throw error;
  }
}

async function dueForRenewal(context: Context, snapshot: Snapshot): Promise<Todo[]> {
  const { principal, now } = context;
  const claimed = await snapshot.records(heldBy(principal, principal.actor, now).claimed);
  if (claimed.length === 0) return [];
  const caller = callerOf(context);
  return claimed.map(({ state }) => state as Todo).filter((todo) => needsRenewal(todo, caller));
}
