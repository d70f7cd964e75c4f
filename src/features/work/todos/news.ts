import { sameActor } from "../../../core/actors.js";
import type { LogEvent } from "../../../core/events.js";
import { LIMITS } from "../../../core/limits.js";
import type { Selection } from "../../../core/selection.js";
import { clip } from "../../../core/text.js";
import { sameHolder } from "../../../core/worker.js";
import { stateOf } from "../../../engine/find.js";
import type { Context } from "../../../engine/operation.js";
import type { RawEvent, Snapshot } from "../../../store/port.js";
import { callerOf } from "../caller.js";
import { isFor } from "../work.js";
import type { TodoChange } from "./events.js";
import { RENEWED, rewords, type Todo } from "./todo.js";

// What a worker must hear of, though it awaits no answer: its todo was taken from it, or one that it gave is done.

const NEWS = ["todo.canceled", "todo.assigned", "todo.updated", "todo.released", "todo.done"];
const SKIPPED = ["todo.created", "todo.accepted", "todo.claimed", RENEWED];
/** A hook asks, so one call's work is bounded. */
const MOST_READ = 500;

/** `next` is the sequence to go on from, where there was too much to read. */
export async function newsAfter(
  context: Context,
  snapshot: Snapshot,
  selection: Selection,
  after: number,
  most: number,
): Promise<{ events: RawEvent[]; next?: number }> {
  const types = selection.types.filter((type) => type === "todo");
  const read = await snapshot.changes({ ...selection, types }, after, MOST_READ, SKIPPED);
  const events = [];
  for (const raw of read) {
    if (await isNews(context, snapshot, raw.event as Partial<LogEvent> as LogEvent<TodoChange>))
      events.push(raw);
    if (events.length === most) return { events };
  }
  return { events, next: read[MOST_READ - 1]?.sequence };
}

/** The latest news, in order of arrival. */
export async function latestNews(
  context: Context,
  snapshot: Snapshot,
  selection: Selection,
  most: number,
): Promise<RawEvent[]> {
  const types = selection.types.filter((type) => type === "todo");
  const read = await snapshot.changesBefore(
    { ...selection, types },
    Number.MAX_SAFE_INTEGER,
    MOST_READ,
    SKIPPED,
  );
  const events = [];
  for (const raw of read)
    if (
      events.length < most &&
      (await isNews(context, snapshot, raw.event as Partial<LogEvent> as LogEvent<TodoChange>))
    )
      events.unshift(raw);
  return events;
}

export function remarkOn({ payload }: RawEvent["event"]): { remark?: string } {
  const { reason, outcome: remark = reason } = payload as Pick<Todo, "reason" | "outcome">;
  return remark === undefined ? {} : { remark: clip(remark, LIMITS.summaryLength) };
}

async function isNews(context: Context, snapshot: Snapshot, event: LogEvent<TodoChange>): Promise<boolean> {
  // What an import tells of happened long ago.
  if (!NEWS.includes(event.type) || event.source?.imported !== undefined) return false;
  const todo = (await stateOf<Todo>(snapshot, event.record))!;
  if (todo.status === "purged" || todo.lost?.includes(event.id)) return false;
  if (event.type === "todo.updated" && !rewords(event.payload)) return false;
  const { holder } = callerOf(context);
  if (sameHolder({ actor: event.actor, worker: { session: event.source?.session } }, holder)) return false;
  const byAnother = !sameActor(event.actor, holder.actor);
  if (event.type === "todo.done" && byAnother && sameActor(todo.owner, holder.actor)) return true;

  const before = await (await import("../../../engine/versions.js")).atVersion(
    snapshot,
    todo,
    event.version - 1,
  );
  if (before?.claim && sameHolder(before.claim, holder)) return true;
  return byAnother && before?.status === "open" && isFor(before, holder.actor);
}
