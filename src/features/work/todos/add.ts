import { invalidField } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { defined } from "../../../core/objects.js";
import { clip, oneLine } from "../../../core/text.js";
import {
  asFlag,
  flag,
  idempotencyKey,
  nonBlankText,
  type Parsed,
  phrase,
  recipient,
  required,
} from "../../../engine/fields.js";
import { type Context, operation } from "../../../engine/operation.js";
import { findAssignee } from "../../agents/index.js";
import { readableMemory } from "../../memory/index.js";
import { type Dated, outcomeWithDeadline, WHERE_FIELDS, writeNew } from "../change.js";
import { DETAIL_FIELDS, readDetails, resolveLinks } from "./fields.js";
import { graphFor } from "./graph.js";
import { requireNoCycle } from "./queue.js";
import { todoType } from "./type.js";

export interface TodoAdded extends Dated {
  /** Where memories were named for one assignee: those of them that the assignee may not read. */
  readonly unreadable?: string[];
}

const FIELDS = {
  ...DETAIL_FIELDS,
  title: required(DETAIL_FIELDS.title),
  to: asFlag(phrase("The agent that should do it, or human. It may accept or reject"), {
    placeholder: "AGENT",
  }),
  pool: flag("Leave it for anyone to claim"),
  ...WHERE_FIELDS,
  idempotencyKey: idempotencyKey(),
};

const { description: _, outcome: __, ...HANDED_DETAILS } = DETAIL_FIELDS;
const TITLE_FROM_SUMMARY = 80;

export const addTodo = operation({
  summary: "Add a todo: your own, one for another agent to accept, or one for anyone",
  fields: FIELDS,
  readOnly: false,
  served: true,
  run: add,
});

export const handOver = operation({
  summary: "Give another agent a todo with a summary and the memories it needs",
  fields: {
    to: recipient(),
    summary: required(nonBlankText("Where the work stands, and what is left")),
    ...HANDED_DETAILS,
    title: phrase("The start of the summary unless given", LIMITS.labelBytes),
    ...WHERE_FIELDS,
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, { summary, title, ...input }): Promise<TodoAdded & { unreadable: string[] }> {
    const named = title ?? clip(oneLine(summary), TITLE_FROM_SUMMARY);
    return { unreadable: [], ...(await add(context, { ...input, title: named, description: summary })) };
  },
});

async function add(context: Context, input: Parsed<typeof FIELDS>): Promise<TodoAdded> {
  const { principal, now } = context;
  if (input.pool && input.to !== undefined)
    throw invalidField("pool", 'contradicts "to"', "Give only one of them.");
  const details = { title: input.title, ...(await readDetails(context, input)) };
  return writeNew(context, input, async (writer, place) => {
    const { transaction } = writer;
    const named = input.to === undefined ? principal : await findAssignee(context, transaction, input.to);
    const assignee = input.pool ? undefined : named;
    const frame = defined({
      placement: await place(assignee?.actor),
      person: principal.person,
      to: assignee?.actor,
    });
    const linked = await resolveLinks(context, transaction, details, { ...frame, owner: principal.actor });
    const todo = await writer.commit(todoType, writer.newId(), [
      { type: "todo.created", payload: { ...linked, ...frame } },
    ]);
    // Nothing waits for a new todo except its parent.
    if (todo.parent) await requireNoCycle(graphFor(context, transaction), todo, "parent");
    if (!assignee || !todo.memories) return outcomeWithDeadline(todo, now);

    const unreadable = [];
    for (const id of todo.memories)
      if (!(await readableMemory({ ...context, principal: assignee }, transaction, id))) unreadable.push(id);
    return { ...outcomeWithDeadline(todo, now), unreadable };
  });
}
