import { findStates, readableRecord } from "../../../engine/find.js";
import type { Context } from "../../../engine/operation.js";
import type { Snapshot } from "../../../store/port.js";
import type { TodoGraph } from "./queue.js";
import type { Todo } from "./todo.js";

export function graphFor(context: Context, snapshot: Snapshot): TodoGraph {
  return {
    async todo(id) {
      const record = await readableRecord(context, snapshot, id);
      return record?.type === "todo" ? record : undefined;
    },
    children: (parent, statuses, limit) =>
      findStates<Todo>(snapshot, { reader: context.principal, types: ["todo"], parent, statuses }, limit),
  };
}
