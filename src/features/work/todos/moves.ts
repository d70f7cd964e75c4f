import type { Actor } from "../../../core/actors.js";
import { invalidField, RookeryError } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import {
  asFlag,
  choices,
  expectVersion,
  flag,
  idempotencyKey,
  integer,
  phrase,
  recordId,
} from "../../../engine/fields.js";
import { findOfType } from "../../../engine/find.js";
import { operation } from "../../../engine/operation.js";
import type { Snapshot } from "../../../store/port.js";
import { findAssignee } from "../../agents/index.js";
import { callerOf } from "../caller.js";
import { changeWork, type Dated, outcomeWithDeadline, type WorkOutcome } from "../change.js";
import {
  decideAccept,
  decideAssign,
  decideCancel,
  decideDone,
  decideReject,
  decideReopen,
  decideUpdate,
} from "./decide.js";
import { DETAIL_FIELDS, readDetails, resolveLinks } from "./fields.js";
import { graphFor } from "./graph.js";
import { requireNoCycle } from "./queue.js";
import { OPTIONAL_DETAILS, type Todo } from "./todo.js";
import { todoType } from "./type.js";

const [id, key] = [recordId(), idempotencyKey()];
const reason = phrase("Why", LIMITS.detailBytes);

export const acceptTodo = operation({
  summary: "Take on a todo that was assigned to you",
  fields: {
    id,
    expectVersion: integer("The version you read, to refuse it if it has changed"),
    idempotencyKey: key,
  },
  readOnly: false,
  served: true,
  run: (context, input): Promise<WorkOutcome> =>
    changeWork(context, todoType, input.id, (todo, caller) =>
      decideAccept(todo, caller, input.expectVersion),
    ),
});

export const rejectTodo = operation({
  summary: "Turn down a todo that was assigned to you",
  fields: { id, reason, idempotencyKey: key },
  readOnly: false,
  served: true,
  run: (context, input): Promise<WorkOutcome> =>
    changeWork(context, todoType, input.id, (todo, caller) => decideReject(todo, caller, input.reason)),
});

export const finishTodo = operation({
  summary: "Mark an open todo as done",
  fields: { id, outcome: DETAIL_FIELDS.outcome, idempotencyKey: key },
  readOnly: false,
  served: true,
  run: (context, input): Promise<WorkOutcome> =>
    changeWork(context, todoType, input.id, async (todo, caller, { transaction }) =>
      decideDone(todo, caller, input.outcome, await cancelerOf(transaction, todo)),
    ),
});

export const cancelTodo = operation({
  summary: "Call a todo off",
  fields: { id, reason, idempotencyKey: key },
  readOnly: false,
  served: true,
  run: (context, input): Promise<WorkOutcome> =>
    changeWork(context, todoType, input.id, (todo, caller) => decideCancel(todo, caller, input.reason)),
});

export const reopenTodo = operation({
  summary: "Bring back a todo that was done, canceled or rejected. Another agent's must be accepted again",
  fields: { id, idempotencyKey: key },
  readOnly: false,
  served: true,
  run: (context, input): Promise<WorkOutcome> => changeWork(context, todoType, input.id, decideReopen),
});

export const assignTodo = operation({
  summary: "Offer a todo to another agent, or leave it for anyone",
  fields: {
    id,
    to: asFlag(phrase("An agent, human or me"), { placeholder: "AGENT" }),
    pool: flag("Leave it for anyone to claim"),
    idempotencyKey: key,
  },
  readOnly: false,
  served: true,
  async run(context, { to, pool = false, ...input }): Promise<WorkOutcome> {
    if (pool === (to !== undefined))
      throw invalidField("to", 'or "pool" is needed, and not both', "Give one of them.");
    return changeWork(context, todoType, input.id, async (todo, caller, { transaction }) =>
      decideAssign(
        todo,
        caller,
        to === undefined ? undefined : (await findAssignee(context, transaction, to)).actor,
      ),
    );
  },
});

export const updateTodo = operation({
  summary:
    "Change a todo. Fields left out keep their values, and another agent's must be accepted again if reworded",
  fields: {
    id,
    expectVersion: expectVersion(),
    ...DETAIL_FIELDS,
    priority: { ...DETAIL_FIELDS.priority, description: "How urgent it is" },
    clear: choices("Fields to remove", OPTIONAL_DETAILS),
    idempotencyKey: key,
  },
  readOnly: false,
  served: true,
  async run(context, { clear = [], ...input }): Promise<Dated> {
    const details = await readDetails(context, input);
    if (Object.keys(details).length + clear.length === 0)
      throw new RookeryError(
        "invalid_input",
        "The update changes nothing.",
        'Give "title" or another field.',
      );
    return context.write(async (writer) => {
      const { transaction } = writer;
      const todo = await findOfType(context, transaction, "todo", input.id);
      const set = await resolveLinks(context, transaction, details, todo);
      const changes = decideUpdate(todo, callerOf(context), {
        set,
        clear,
        expectVersion: input.expectVersion,
      });
      const updated = await writer.commit(todoType, todo, changes);
      if (set.blockedBy || set.parent)
        await requireNoCycle(graphFor(context, transaction), updated, set.blockedBy ? "blockedBy" : "parent");
      return outcomeWithDeadline(updated, context.now);
    });
  },
});

async function cancelerOf(snapshot: Snapshot, todo: Todo): Promise<Actor | undefined> {
  if (todo.status !== "canceled") return undefined;
  const events = (await snapshot.eventsOf(todo.id)).map(({ event }) => event);
  return events.findLast((event) => event.type === "todo.canceled" && !todo.lost?.includes(String(event.id)))
    ?.actor as Actor | undefined;
}
