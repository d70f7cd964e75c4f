import { PRIORITIES } from "../../../../work/index.js";
import type { TodoEntry } from "../../entry.js";
import { joined, type Row, type StepOf, wordsOf } from "../../values.js";
import type { Directory } from "./directory.js";
import { type Event, verbOf } from "./events.js";
import { originOf, remarksOf, type Story } from "./story.js";

/** A task, or a todo of either meaning: work for an assignee in 0.1, and a private reminder since. */
export function todoOf(story: Story, directory: Directory): Omit<TodoEntry, "key"> {
  const { first, later } = story;
  const to = directory.holder(first);
  const lastWording = later.findLast((event) => verbOf(event) === "updated") ?? first;
  const fieldsOf = (event: Event): Row => ({
    title: event.title,
    description: joined([
      wordsOf(event.description ?? event.details),
      originOf(first, directory),
      event === lastWording ? remarksOf(story, directory) : undefined,
    ]),
    priority: PRIORITIES[(event.priority ?? 3) - 1],
    tags: directory.tags(event),
    ...(event.due &&
      ("date" in event.due
        ? { due: event.due.date }
        : { due: event.due.datetime, timeZone: event.due.timeZone })),
  });
  const steps: StepOf<TodoEntry>[] = [];
  for (const event of later) {
    const [verb, at, by] = [verbOf(event), event.createdAt, directory.actor(event.actor)];
    const note = wordsOf(event.note ?? event.response ?? event.reason);
    const move =
      verb === "decision_overridden" ? (event.nextStatus === "open" ? "reopened" : "rejected") : verb;
    if (move === "updated") steps.push({ type: move, fields: fieldsOf(event), at, by });
    else if (move === "accepted" || move === "reopened") steps.push({ type: move, at, by });
    else if (move === "completed") steps.push({ type: "done", note, at, by });
    else if (move === "canceled" || move === "archived") steps.push({ type: move, note, at, by });
    else if (move === "rejected") {
      // Rookery rejects only what is not yet accepted, so an overridden acceptance is left out.
      const since = steps.findLastIndex(({ type }) => type !== "accepted" && type !== "updated") + 1;
      steps.push(...steps.splice(since).filter(({ type }) => type !== "accepted"));
      steps.push({ type: move, note, at, by: to });
    }
  }
  return { type: "todo", fields: fieldsOf(first), to, accepted: !first.requiresAcceptance, steps };
}
