import { actorKey } from "../../core/actors.js";
import type { Selection } from "../../core/selection.js";
import { DAY_MS, isOverdue, shortTime } from "../../core/time.js";
import { scanRecords } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import { findLookalikes } from "../../search/lookalikes.js";
import type { Snapshot } from "../../store/port.js";
import type { Thresholds } from "../projects/index.js";
import { liveClaim, mayCompact, OPTIONAL_DETAILS, PRIORITIES, type Todo, waitersIn } from "../work/index.js";
import { type Finding, type FindingKind, finding } from "./finding.js";

const PAGE = 256;
const MOST_IN_GROUP = 20;

/** Only those that the actor may put away, the oldest first. */
export async function scanTodos(
  context: Context,
  snapshot: Snapshot,
  selection: Selection,
  { staleDays }: Thresholds,
): Promise<Finding[]> {
  const { principal, now } = context;
  const query = {
    ...selection,
    types: ["todo"],
    kinds: undefined,
    statuses: ["assigned", "open", "rejected", "done", "canceled"],
  };
  const todos: Todo[] = [];
  for await (const { state } of scanRecords(snapshot, query, PAGE))
    if (mayCompact(state as Todo, principal)) todos.push(state as Todo);
  todos.reverse();

  const waiters = await waitersIn(context, snapshot);
  const findings: Finding[] = [];
  const propose = (kind: FindingKind, reason: string, shown: readonly Todo[], away = shown): void => {
    const input = {
      ids: away.map(({ id }) => id),
      reason: kind.replace("-todo", ""),
      ...(kind === "duplicate-todo" && { drop: true as const }),
    };
    const waiting = waiters(away);
    findings.push(
      finding(
        kind,
        waiting ? `${reason} Once put away, it no longer holds up ${waiting}.` : reason,
        shown.map(({ id, title }) => ({ id, text: title })),
        { operation: "compact", input },
      ),
    );
  };
  const finished = todos.filter(({ status }) => status === "done" || status === "canceled");
  for (let start = 0; start < finished.length; start += MOST_IN_GROUP)
    propose(
      "finished-todo",
      "Done or canceled. Archived, they can still be recalled.",
      finished.slice(start, start + MOST_IN_GROUP),
    );

  const live = todos.filter(({ status }) => status !== "done" && status !== "canceled");
  for (const todo of live.filter((one) => !liveClaim(one, now))) {
    const idle = Math.floor((now.getTime() - Date.parse(todo.updatedAt)) / DAY_MS);
    if (todo.due !== undefined && isOverdue(todo.due, now))
      propose(
        "overdue-todo",
        `It was due ${shortTime(todo.due)}. Do it, give it a new deadline, or archive it.`,
        [todo],
      );
    else if (idle >= staleDays && todo.due === undefined)
      propose("stale-todo", `Nothing has happened to it for ${idle} days.`, [todo]);
  }

  // One review asked of two agents, or one step under two parents, is no duplicate.
  const said = live.map(({ title, description = "", placement, to, parent }) => {
    return { text: `${title} ${description}`, scope: [placement.project, to && actorKey(to), parent].join() };
  });
  for (const group of findLookalikes(said, (_a, _b, relation) => relation === "duplicate").duplicates) {
    const same = group
      .map((index) => live[index]!)
      .toSorted((a, b) => Number(!!liveClaim(b, now)) - Number(!!liveClaim(a, now)) || byFullest(a, b));
    const away = same
      .slice(1, MOST_IN_GROUP)
      .filter((todo) => !liveClaim(todo, now) && byFullest(same[0]!, todo) <= 0);
    if (away.length > 0)
      propose(
        "duplicate-todo",
        "They ask for the same. This keeps the first shown, which says the most.",
        [same[0]!, ...away],
        away,
      );
  }
  return findings;
}

/** The nearer deadline first, then the higher priority, then the one with more details. */
function byFullest(a: Todo, b: Todo): number {
  const deadline = ({ due }: Todo): number => (due === undefined ? Number.MAX_SAFE_INTEGER : Date.parse(due));
  const rank = ({ priority = "normal" }: Todo): number => PRIORITIES.indexOf(priority);
  const details = (todo: Todo): number =>
    OPTIONAL_DETAILS.filter((field) => field !== "priority" && todo[field] !== undefined).length;
  return deadline(a) - deadline(b) || rank(a) - rank(b) || details(b) - details(a);
}
