import { invalidField, RookeryError } from "../../../core/errors.js";
import { shortId } from "../../../core/ids.js";
import { LIMITS } from "../../../core/limits.js";
import { covers } from "../../../core/visibility.js";
import { isClosed, nameOf, readersOfWork } from "../work.js";
import type { Todo } from "./todo.js";

// A todo waits for its blockers, for those of every todo above it, and for the todos under it.

/** The todos that one reader may see. What is hidden from them holds nothing up for them. */
export interface TodoGraph {
  todo(id: string | undefined): Promise<Todo | undefined>;
  children(id: string, statuses?: readonly string[], limit?: number): Promise<Todo[]>;
}

/** A rejected todo is still wanted, so it goes on blocking until it is done or canceled. */
export const UNFINISHED = ["assigned", "open", "rejected"];
const MOST_SHOWN = 8;
const MOST_NAMED = 10;

/** Some of the unfinished todos that it waits for, and any canceled one above it. None: it can start. */
export async function waitsFor(graph: TodoGraph, todo: Todo): Promise<Todo[]> {
  const blockers = (await blockersOf(graph, todo)).filter(({ status }) => UNFINISHED.includes(status));
  const calledOff = (await lineOf(graph, todo)).slice(1).filter(({ status }) => status === "canceled");
  return [...calledOff, ...blockers, ...(await graph.children(todo.id, UNFINISHED, LIMITS.listItems))];
}

export async function requireUnblocked(graph: TodoGraph, todo: Todo): Promise<void> {
  const others = (await waitsFor(graph, todo)).slice(0, MOST_NAMED);
  if (!others[0]) return;
  const ids = others.map(({ id }) => id);
  const why =
    others[0].status === "canceled"
      ? `is part of the canceled ${nameOf(others[0])}`
      : `waits for ${ids.map(shortId).join(", ")}`;
  throw new RookeryError(
    "wrong_state",
    `The ${nameOf(todo)} ${why}.`,
    "Claim one that `rookery todo ready` lists.",
    {
      details: { waitsFor: ids },
    },
  );
}

/** Everyone who reads a todo must be able to see why it waits. */
export function requireLinkable(todo: Parameters<typeof readersOfWork>[0], other: Todo, field: string): void {
  const { visibility } = other.placement;
  if (!isClosed(visibility) || covers(readersOfWork(other), readersOfWork(todo))) return;
  throw invalidField(
    field,
    `names the ${visibility} ${nameOf(other)}, which not every reader of this todo may see`,
    "Give both the same visibility.",
  );
}

/**
 * Call with the links in place. A new link can close a circle only through this todo or one under it.
 * Calls on one graph may share `cleared`. The error's details have the `ids` at fault.
 */
export async function requireNoCycle(
  graph: TodoGraph,
  start: Todo,
  field: string,
  cleared = new Set<string>(),
): Promise<void> {
  const path = new Set<string>();
  const visit = async (todo: Todo): Promise<void> => {
    if (cleared.has(todo.id)) return;
    if (path.has(todo.id)) {
      const ids = [...path].slice([...path].indexOf(todo.id));
      const circle = ids.map(shortId);
      const shown = circle.length > MOST_SHOWN ? [...circle.slice(0, MOST_SHOWN), "…"] : circle;
      const named = [...shown, circle[0]].map((id) => (id === shortId(start.id) ? "this todo" : id));
      throw invalidField(
        field,
        `would make a cycle, in which each waits for the next: ${named.join(", ")}`,
        "Leave out one of those links. A parent waits for the todos under it.",
        { ids },
      );
    }
    path.add(todo.id);
    const line = await lineOf(graph, todo);
    if (line.length > LIMITS.todoDepth)
      throw invalidField(
        field,
        `would nest todos more than ${LIMITS.todoDepth} deep`,
        "Choose a parent higher up.",
        { ids: line.map(({ id }) => id) },
      );
    for (const next of [...(await blockersOf(graph, todo)), ...(await graph.children(todo.id))])
      await visit(next);
    path.delete(todo.id);
    cleared.add(todo.id);
  };
  await visit(start);
}

async function blockersOf(graph: TodoGraph, todo: Todo): Promise<Todo[]> {
  const blockers = [];
  for (const id of new Set((await lineOf(graph, todo)).flatMap(({ blockedBy = [] }) => blockedBy)))
    blockers.push(await graph.todo(id));
  return blockers.filter((blocker) => blocker !== undefined);
}

/** The todo and those above it. A merge may have left them in a circle. */
async function lineOf(graph: TodoGraph, todo: Todo): Promise<Todo[]> {
  const line = new Map([[todo.id, todo]]);
  for (const { parent } of line.values()) {
    const above = await graph.todo(parent);
    if (above) line.set(above.id, above);
  }
  return [...line.values()];
}
