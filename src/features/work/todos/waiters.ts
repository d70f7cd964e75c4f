import { shortId } from "../../../core/ids.js";
import { scanRecords } from "../../../engine/find.js";
import type { Context } from "../../../engine/operation.js";
import type { Snapshot } from "../../../store/port.js";
import { UNFINISHED } from "./queue.js";
import type { Todo } from "./todo.js";

const PAGE = 256;
const MOST_NAMED = 10;

/**
 * Putting an unfinished todo away ends the wait of those that it blocks, and of the one that it is part of.
 * Gives a function that names them for some todos, or gives an empty text.
 */
export async function waitersIn(
  { principal }: Context,
  snapshot: Snapshot,
): Promise<(away: readonly Todo[]) => string> {
  const [unfinished, blocked] = [new Set<string>(), new Map<string, string[]>()];
  const query = { reader: principal, types: ["todo"], statuses: UNFINISHED };
  for await (const { state } of scanRecords(snapshot, query, PAGE)) {
    unfinished.add(state.id);
    for (const blocker of (state as Todo).blockedBy ?? [])
      (blocked.get(blocker) ?? blocked.set(blocker, []).get(blocker)!).push(state.id);
  }
  return (away) => {
    const waiting = away
      .filter(({ status }) => UNFINISHED.includes(status))
      .flatMap(({ id, parent }) => [...(blocked.get(id) ?? []), ...(parent ? [parent] : [])])
      .filter((id) => unfinished.has(id) && !away.some((todo) => todo.id === id));
    const ids = [...new Set(waiting)].map(shortId);
    const more = ids.length > MOST_NAMED ? ` and ${ids.length - MOST_NAMED} more` : "";
    return ids.slice(0, MOST_NAMED).join(", ") + more;
  };
}
