import type { Actor } from "../../../core/actors.js";
import { LIMITS } from "../../../core/limits.js";
import { defined } from "../../../core/objects.js";
import { clip } from "../../../core/text.js";
import { choice, limit, phrase, required } from "../../../engine/fields.js";
import { type Listed, pageOfRecords } from "../../../engine/listed.js";
import { feedOf, operation } from "../../../engine/operation.js";
import { SCOPE_FIELDS } from "../../memory/index.js";
import { projectsInScope } from "../../projects/index.js";
import { HOLDER_FIELD, readHolders } from "../holdings.js";
import { summariseWork } from "../present.js";
import type { WorkSummary } from "../summary.js";
import { graphFor } from "./graph.js";
import { UNFINISHED, waitsFor } from "./queue.js";
import type { Todo } from "./todo.js";

export interface Card extends WorkSummary {
  readonly doneBy?: Actor;
  /** The first few of the todos that keep it from starting. */
  readonly waitsFor?: { readonly id: string; readonly title: string }[];
}

export interface Column extends Listed<Card> {
  /** Of all its pages. */
  readonly total: number;
}

const MOST_BLOCKERS = 5;

export const board = operation({
  summary:
    "List everyone's todos at one stage, with what each waits for: the most urgent first, or the latest of those that are done",
  fields: {
    column: required(
      choice("offered is assigned or rejected, and open is not claimed", [
        "offered",
        "open",
        "claimed",
        "done",
      ]),
    ),
    to: HOLDER_FIELD,
    allProjects: SCOPE_FIELDS.allProjects,
    limit: limit(LIMITS.list),
    cursor: phrase("From the page before"),
  },
  readOnly: true,
  served: true,
  run: (context, { column, ...input }): Promise<Column> =>
    context.read(async (snapshot) => {
      const now = context.now.getTime();
      const stages = {
        offered: { statuses: ["assigned", "rejected"], ranked: true },
        open: { statuses: ["open"], freeAt: now, ranked: true },
        claimed: { statuses: ["open"], liveAt: now, ranked: true },
        done: { statuses: ["done"] },
      };
      const query = {
        reader: context.principal,
        types: ["todo"],
        projects: await projectsInScope(context, snapshot, input.allProjects),
        holders: await readHolders(context, snapshot, input.to),
        ...stages[column],
      };
      const page = await pageOfRecords(snapshot, feedOf(context, column), query, input, async (state) => {
        const todo = state as Todo;
        const others = UNFINISHED.includes(todo.status)
          ? await waitsFor(graphFor(context, snapshot), todo)
          : [];
        const named = others
          .slice(0, MOST_BLOCKERS)
          .map(({ id, title }) => ({ id, title: clip(title, LIMITS.summaryLength) }));
        return defined({
          ...(await summariseWork(snapshot, todo, context.now)),
          doneBy: todo.doneBy,
          waitsFor: named.length > 0 ? named : undefined,
        });
      });
      return { ...page, total: await snapshot.count(query) };
    }),
});
