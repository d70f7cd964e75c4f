import * as z from "zod/mini";
import { invalidField } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { defined } from "../../../core/objects.js";
import { readDeadline } from "../../../engine/deadline.js";
import {
  asFlag,
  choice,
  type Field,
  list,
  nonBlankText,
  type Parsed,
  phrase,
  time,
} from "../../../engine/fields.js";
import { findOfType } from "../../../engine/find.js";
import type { Context } from "../../../engine/operation.js";
import type { Snapshot } from "../../../store/port.js";
import { findMemory } from "../../memory/index.js";
import { requireMayNest } from "./decide.js";
import { requireLinkable } from "./queue.js";
import { PRIORITIES, type Priority, type Todo, type TodoDetails } from "./todo.js";

const priority: Field<Priority | 1 | 2 | 3 | 4, Priority> = {
  ...choice("normal unless given", PRIORITIES),
  given: undefined,
  // Other trackers count from 1, the most urgent.
  schema: () =>
    z.pipe(
      z.transform((value) => (/^[1-4]$/.test(String(value)) ? PRIORITIES[Number(value) - 1] : value)),
      z.enum(PRIORITIES),
    ),
};

export const DETAIL_FIELDS = {
  title: nonBlankText("What is to be done, in one line", LIMITS.labelBytes),
  description: phrase("All that is needed to do it", LIMITS.textBytes),
  priority,
  due: time('A date, or a time such as "friday 17:00". It is stored absolute'),
  timeZone: phrase("Where a time without a zone is meant, such as Europe/Paris: the caller's unless given"),
  tags: asFlag(list("Topics", "commas"), { singular: "tag" }),
  people: asFlag(list("Who it concerns", "commas"), { singular: "person" }),
  goal: phrase("What it is for", LIMITS.detailBytes),
  outcome: phrase("What came of it", LIMITS.detailBytes),
  constraints: asFlag(list("Conditions that must hold, each a whole phrase", "list"), {
    singular: "constraint",
  }),
  blockedBy: asFlag(list("The ids of todos that must end first", "commas"), { placeholder: "ID" }),
  parent: asFlag(phrase("The id of the todo that it is part of"), { placeholder: "ID" }),
  memories: asFlag(list("The ids of memories needed for it", "commas"), {
    singular: "memory",
    placeholder: "ID",
  }),
};

type Given = Parsed<typeof DETAIL_FIELDS>;

/** Only the fields that were given, with the deadline made absolute. Links are still as typed. */
export async function readDetails({ now }: Context, input: Given): Promise<Partial<TodoDetails>> {
  if (input.timeZone !== undefined && input.due === undefined)
    throw invalidField("timeZone", 'goes with "due" only', "Give both, or leave it out.");
  const given = Object.entries(input).filter(([name]) => name in DETAIL_FIELDS);
  const deadline =
    input.due === undefined ? undefined : await readDeadline(input.due, "due", now, input.timeZone);
  return defined({
    ...Object.fromEntries(given),
    title: input.title?.trim(),
    due: deadline?.due,
    timeZone: deadline?.timeZone,
  });
}

/** The same details with whole ids, each of a record that the writer may read. */
export async function resolveLinks<Details extends Partial<TodoDetails>>(
  context: Context,
  snapshot: Snapshot,
  details: Details,
  todo: Pick<Todo, "owner" | "person" | "placement" | "to" | "parent">,
): Promise<Details> {
  const link = async (typed: string, field: string): Promise<string> => {
    const other = await findOfType(context, snapshot, "todo", typed);
    requireLinkable(todo, other, field);
    if (field === "parent" && other.id !== todo.parent) requireMayNest(other, context.principal);
    return other.id;
  };
  const each = async (
    ids: readonly string[] | undefined,
    find: (id: string) => Promise<string>,
  ): Promise<string[] | undefined> => {
    const found = new Set<string>();
    for (const id of ids ?? []) found.add(await find(id));
    return ids && [...found];
  };
  return defined({
    ...details,
    blockedBy: await each(details.blockedBy, (id) => link(id, "blockedBy")),
    parent: details.parent && (await link(details.parent, "parent")),
    memories: await each(details.memories, async (id) => (await findMemory(context, snapshot, id)).id),
  });
}
