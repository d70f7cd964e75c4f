import { hasCode } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import type { Writer } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import {
  graphFor,
  requireLinkable,
  requireNoCycle,
  type Todo,
  type TodoGraph,
  todoType,
} from "../work/index.js";
import type { TodoEntry } from "./formats/entry.js";
import type { Run } from "./run.js";

// What todos wait for. It is taken last, since a source may name a todo before giving it.

export type Dependent = Pick<TodoEntry, "key" | "blockedBy" | "parent"> & { readonly place: string };

interface Edge {
  readonly place: string;
  readonly field: "blockedBy" | "parent";
  readonly from: string;
  readonly to: string;
}

const MISSING = "The todo came, but not its dependency on one that is not here.";
const CIRCLE = "The todo came, but not a dependency by which it would wait for itself, or nest too deep.";
const TOO_MANY = `The todo came, but not its blockers past ${LIMITS.listItems}.`;

/** By todo, the dependencies that are new and close no circle. */
export async function planDependencies(
  run: Run,
  snapshot: Snapshot,
  todos: readonly Dependent[],
): Promise<Edge[][]> {
  const stored = graphFor(run.context, snapshot);
  const planned = new Set<Edge>();
  for (const todo of todos) for (const edge of await newEdges(run, snapshot, stored, todo)) planned.add(edge);
  const from = grouped(planned, (edge) => edge.from);
  const under = grouped(planned, (edge) => (edge.field === "parent" ? edge.to : ""));
  const live = (edges: readonly Edge[] = []): Edge[] => edges.filter((edge) => planned.has(edge));
  const withPlan = (todo: Todo): Todo => ({ ...todo, ...fieldsOf(todo, live(from.get(todo.id))) });
  const graph: TodoGraph = {
    async todo(id) {
      const todo = await stored.todo(id);
      return todo && withPlan(todo);
    },
    async children(id) {
      const coming = await Promise.all(
        live(under.get(id)).map(async (edge) => (await stored.todo(edge.from))!),
      );
      return [...(await stored.children(id)), ...coming].map(withPlan);
    },
  };

  const cleared = new Set<string>();
  for (const id of from.keys())
    for (let culprit; (culprit = await culpritFrom(id)); ) {
      planned.delete(culprit);
      run.tally.skip(culprit.place, CIRCLE);
    }
  return [...from.values()].map(live).filter((edges) => edges.length > 0);

  async function culpritFrom(id: string): Promise<Edge | undefined> {
    try {
      await requireNoCycle(graph, (await graph.todo(id))!, "blockedBy", cleared);
      return undefined;
    } catch (error) {
      if (!hasCode(error, "invalid_input")) throw error;
      const ids = error.details.ids as string[];
      const own = ids.flatMap((one) => live(from.get(one)));
      const within = own.filter(({ to }) => ids.includes(to));
      // A blocker may be inherited from a todo above, which is not itself in the circle.
      const inherited = (): Edge | undefined => [...planned].find(({ to }) => ids.includes(to));
      return (
        within.findLast(({ field }) => field === "blockedBy") ?? within.at(-1) ?? inherited() ?? own.at(-1)
      );
    }
  }
}

export async function addDependencies(run: Run, writer: Writer, edges: readonly Edge[]): Promise<void> {
  const todo = (await graphFor(run.context, writer.transaction).todo(edges[0]!.from))!;
  const payload = { set: fieldsOf(todo, edges), clear: [] };
  await writer.commit(
    todoType,
    todo,
    [{ type: "todo.updated", payload }],
    run.by(todo.owner, todo.updatedAt),
  );
  run.tally.addBeside("dependency", edges.length);
}

function fieldsOf({ blockedBy = [] }: Todo, edges: readonly Edge[]): Pick<Todo, "blockedBy" | "parent"> {
  const blockers = edges.filter(({ field }) => field === "blockedBy").map(({ to }) => to);
  return defined({
    blockedBy: blockers.length > 0 ? [...new Set([...blockedBy, ...blockers])] : undefined,
    parent: edges.find(({ field }) => field === "parent")?.to,
  });
}

/** Those that it has never had, so that one which the user took away stays away. */
async function newEdges(run: Run, snapshot: Snapshot, graph: TodoGraph, entry: Dependent): Promise<Edge[]> {
  const { place, key, blockedBy = [], parent } = entry;
  const todo = await graph.todo(run.idOf(key));
  if (!todo || todo.status === "purged") return [];
  const had = JSON.stringify([todo, await run.historyOf(snapshot, todo.id)]);
  if (blockedBy.length > LIMITS.listItems) run.tally.skip(place, TOO_MANY);
  const wanted = [
    ...blockedBy.slice(0, LIMITS.listItems).map((other) => ["blockedBy", other] as const),
    ...(parent === undefined || todo.parent !== undefined ? [] : [["parent", parent] as const]),
  ];
  const edges: Edge[] = [];
  for (const [field, otherKey] of wanted) {
    const other = await graph.todo(run.idOf(otherKey));
    if (!other || other.withdrawn) run.tally.skip(place, MISSING);
    else if (other.id === todo.id) run.tally.skip(place, CIRCLE);
    else if (!had.includes(other.id))
      await run.tally.attempt(place, async () => {
        requireLinkable(todo, other, field);
        edges.push({ place, field, from: todo.id, to: other.id });
      });
  }
  return edges;
}

function grouped(edges: Iterable<Edge>, keyOf: (edge: Edge) => string): Map<string, Edge[]> {
  const groups = new Map<string, Edge[]>();
  for (const edge of edges) if (!groups.get(keyOf(edge))?.push(edge)) groups.set(keyOf(edge), [edge]);
  return groups;
}
