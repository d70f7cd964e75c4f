import { invalidField } from "../../../core/errors.js";
import { shortId } from "../../../core/ids.js";
import { LIMITS } from "../../../core/limits.js";
import { flag, idempotencyKey, nonBlankText, recordId, recordIds, required } from "../../../engine/fields.js";
import { findOfType } from "../../../engine/find.js";
import { operation } from "../../../engine/operation.js";
import { type Warned, warned } from "../../../engine/warnings.js";
import { callerOf } from "../caller.js";
import { changeWork, outcomeOfWork, type WorkOutcome } from "../change.js";
import { decideCompact, decideResurface } from "./put-away.js";
import type { Todo } from "./todo.js";
import { todoType } from "./type.js";
import { waitersIn } from "./waiters.js";

export const compact = operation({
  summary: "Put todos away, all of them or none. An archived one can still be recalled, a dropped one cannot",
  fields: {
    ids: recordIds("One or more todos"),
    reason: required(nonBlankText("Why", LIMITS.detailBytes)),
    drop: flag("Drop them, and do not archive them"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  run: (context, { ids, reason, drop = false }): Promise<{ items: WorkOutcome[] } & Warned> =>
    context.write(async (writer) => {
      if (ids.length === 0) throw invalidField("ids", "names no todo", "`rookery scan` proposes some.");
      const items = new Map<string, WorkOutcome>();
      const away: Todo[] = [];
      for (const id of ids) {
        const todo = await findOfType(context, writer.transaction, "todo", id);
        if (items.has(todo.id)) continue;
        away.push(todo);
        const changes = decideCompact(todo, callerOf(context), reason, drop);
        items.set(todo.id, outcomeOfWork(await writer.commit(todoType, todo, changes), context.now));
      }
      const waiters = await waitersIn(context, writer.transaction);
      const warnings = away
        .filter((todo) => waiters([todo]))
        .map(
          (todo) =>
            `${shortId(todo.id)} was not done, and no longer holds up ${waiters([todo])}. \`rookery resurface\` undoes that.`,
        );
      return { items: [...items.values()], ...warned(warnings) };
    }),
});

export const resurface = operation({
  summary: "Bring back an archived or dropped todo, with its id and for the same agent",
  fields: { id: recordId(), idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  run: (context, { id }): Promise<WorkOutcome> => changeWork(context, todoType, id, decideResurface),
});
