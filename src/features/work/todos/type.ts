import { type Actor, actorKey, sameActor } from "../../../core/actors.js";
import { noteEdit } from "../../../core/edits.js";
import type { LogEvent } from "../../../core/events.js";
import { POOL } from "../../../core/selection.js";
import { withVisibleLinks } from "../links.js";
import { isFor, sharedWith } from "../work.js";
import { workType } from "../work-type.js";
import { TODO_PAYLOADS, type TodoChange } from "./events.js";
import { allows, liveClaim, PRIORITIES, RENEWED, TERMS, type Todo } from "./todo.js";

/** Later than any deadline, and small enough for a rank to stay a safe integer. */
const NEVER = 1e15;

export const todoType = workType<Todo, TodoChange>({
  name: "todo",
  payloads: TODO_PAYLOADS,
  createdBy: "todo.created",
  firstStatus: (todo) => offered(todo, todo.owner).status,
  step(todo, event) {
    const next = step(todo, event);
    return next && { ...next, renewals: event.type === RENEWED ? (todo.renewals ?? 0) + 1 : undefined };
  },
  filing(todo) {
    const { priority = "normal", claim, parent } = todo;
    const due = todo.due === undefined ? undefined : Date.parse(todo.due);
    const rank = (PRIORITIES.indexOf(priority) * 2 + 1) * NEVER + (due ?? NEVER);
    return { holders: holdersOf(todo), due, rank, until: claim && Date.parse(claim.until), parent };
  },
  async censored(event, visible) {
    if (event.type === "todo.created")
      return Object.assign({}, event, { payload: await withVisibleLinks(event.payload, visible) });
    if (event.type !== "todo.updated") return event;
    const set = await withVisibleLinks(event.payload.set, visible);
    return Object.assign({}, event, { payload: { ...event.payload, set } });
  },
});

/** A claimed todo stays in the pool, so that it is back in the queue the moment its lease ends. */
function holdersOf({ to, doneBy, claim }: Todo): string[] {
  const holder = to ?? doneBy;
  if (holder) return [actorKey(holder)];
  return claim ? [POOL, actorKey(claim.actor)] : [POOL];
}

/** Consent is checked here as well as in the decisions, so that no merged history gets round it. */
function step(todo: Todo, event: LogEvent<TodoChange>): Todo | undefined {
  const { actor } = event;
  const free = { ...todo, claim: undefined };
  switch (event.type) {
    case "todo.updated":
      return { ...updated(todo, actor, event.payload), ...noteEdit(todo, event, event.payload) };
    case "todo.assigned": {
      const { to } = event.payload;
      const placement = sharedWith(todo.placement, todo.owner, to);
      return allows(todo, "assigned") ? offered({ ...todo, to, placement }, actor) : undefined;
    }
    case "todo.accepted":
      return allows(todo, "accepted") && isFor(todo, actor) ? { ...todo, status: "open" } : undefined;
    case "todo.rejected":
      if (!allows(todo, "rejected") || !isFor(todo, actor)) return undefined;
      return { ...todo, status: "rejected", ...event.payload };
    case "todo.claimed":
      if (!allows(todo, "claimed") || liveClaim(todo, new Date(event.time))) return undefined;
      if (todo.to && !isFor(todo, actor)) return undefined;
      return { ...todo, claim: { actor, since: event.time, ...event.payload } };
    case "todo.renewed":
      if (!todo.claim || !sameActor(todo.claim.actor, actor)) return undefined;
      return { ...todo, claim: { ...todo.claim, ...event.payload } };
    case "todo.released":
      // Giving up a claim that lost a race must not free the one that won.
      return !todo.claim || sameActor(todo.claim.actor, actor) || actor.kind === "human" ? free : undefined;
    case "todo.done":
      // Work that its assignee finished counts, also if another home reworded it meanwhile.
      if (!allows(todo, "done") && !(todo.status === "assigned" && isFor(todo, actor))) return undefined;
      return {
        ...free,
        status: "done",
        doneBy: actor,
        accepted: true,
        outcome: event.payload.outcome ?? todo.outcome,
      };
    case "todo.canceled":
      if (!allows(todo, "canceled")) return undefined;
      return { ...free, status: "canceled", accepted: todo.status === "open", reason: event.payload.reason };
    case "todo.reopened":
      return allows(todo, "reopened") ? reopened(todo, actor) : undefined;
    case "todo.archived":
    case "todo.dropped": {
      const status = event.type === "todo.archived" ? "archived" : "dropped";
      const accepted = todo.accepted ?? todo.status === "open";
      return allows(todo, status) ? { ...free, status, accepted, reason: event.payload.reason } : undefined;
    }
    case "todo.resurfaced":
      return allows(todo, "resurfaced") ? reopened(todo, actor) : undefined;
    default:
      return undefined;
  }
}

/** Open at once if it is for the pool or for the one who offers it. Anyone else is asked. */
function offered(todo: Todo, by: Actor | undefined): Todo {
  const open = !todo.to || (by !== undefined && isFor(todo, by));
  return {
    ...todo,
    status: open ? "open" : "assigned",
    claim: undefined,
    accepted: undefined,
    reason: undefined,
  };
}

function reopened(todo: Todo, by: Actor): Todo {
  const outcome = todo.doneBy ? undefined : todo.outcome;
  return offered({ ...todo, doneBy: undefined, outcome }, todo.accepted ? by : undefined);
}

function updated(
  todo: Todo,
  by: Actor,
  { set, clear }: Extract<TodoChange, { type: "todo.updated" }>["payload"],
): Todo {
  const next: { -readonly [Field in keyof Todo]: Todo[Field] } = { ...todo, ...set };
  for (const field of clear) delete next[field];
  if (!next.due?.includes("T")) delete next.timeZone;
  const reworded = TERMS.some((field) => next[field] !== todo[field]);
  const worker = todo.to ?? todo.claim?.actor;
  return reworded && todo.status === "open" && worker && !sameActor(worker, by) ? offered(next, by) : next;
}
