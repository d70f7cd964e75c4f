import { actorName, isTeammate } from "../../core/actors.js";
import { shortId } from "../../core/ids.js";
import { oneLine } from "../../core/text.js";
import { shortTime } from "../../core/time.js";
import type { Paint } from "../../engine/paint.js";
import { fieldLines, idOf, indented, leftOut, lines } from "../../engine/text.js";
import { showRemarks } from "./councils/text.js";
import type { Inbox } from "./inbox.js";
import { INBOX_GROUPS } from "./inbox-groups.js";
import { dueLabel, labelOfWork, subjectOf } from "./label.js";
import type { WorkRecord } from "./present.js";
import type { WorkSummary } from "./summary.js";
import type { TodoAdded } from "./todos/add.js";
import type { Claimed } from "./todos/claim.js";

/** With `text` in place of its title, for a hit. */
export function showWork(work: Omit<WorkSummary, "text"> & { readonly text?: string }, paint: Paint): string {
  return lines(
    `${idOf(work.id, paint)} ${paint(work.overdue ? "warn" : "dim", `${labelOfWork(work)}, v${work.version}`)}`,
    work.status !== "purged" && indented(work.text ?? subjectOf(work)),
  );
}

export function showWorkOutcome(outcome: TodoAdded & Claimed, paint: Paint): string {
  const { id, type, status, version, to, until, due, timeZone, title, unreadable = [] } = outcome;
  const whom = to && actorName(to);
  const held = type === "todo" ? " and claimed" : "";
  const state = [
    status,
    whom && ["assigned", "sent", "given"].includes(status) && ` to ${whom}`,
    until && ["open", "active"].includes(status) && `${held} until ${shortTime(until)}`,
    due && `, ${dueLabel(due, timeZone)}`,
  ];
  return lines(
    `The ${type} ${idOf(id, paint)} is ${state.filter(Boolean).join("")}, at version ${version}.`,
    title !== undefined && indented(oneLine(title)),
    unreadable.length > 0 &&
      paint(
        "warn",
        `${whom} may not read ${unreadable.map(shortId).join(", ")}. To share one: \`rookery revise ID --visibility ${to && isTeammate(to.id) ? "workspace" : "personal"} --expect-version N\`.`,
      ),
  );
}

export function showWholeWork(record: WorkRecord, paint: Paint): string {
  const {
    author,
    createdBy,
    revisedBy,
    to,
    claimedBy,
    doneBy,
    memories = [],
    description,
    body,
    remarks = [],
    nextStep,
    subject: _,
    at: __,
    ...rest
  } = record;
  const { blockedBy, waitsFor, parent, replyTo, thread, decision } = record;
  const actors = Object.entries({ author, createdBy, revisedBy, to, claimedBy, doneBy }).map(
    ([name, one]) => [name, one && actorName(one)],
  );
  const links = Object.entries({ blockedBy, waitsFor, parent, replyTo, thread, decision }).map(
    ([name, ids]) => [name, [ids ?? []].flat().map(shortId)],
  );
  return lines(
    ...fieldLines({ ...rest, ...Object.fromEntries([...actors, ...links]) }, paint),
    description && `${paint("dim", "description:")}\n${indented(description)}`,
    body && `${paint("dim", "body:")}\n${indented(body)}`,
    memories.length > 0 && paint("dim", "memories:"),
    ...memories.map(
      ({ id, author: by, status, text }) =>
        `    ${idOf(id, paint)} by ${actorName(by)}, ${status}: ${oneLine(text)}`,
    ),
    ...showRemarks(remarks, paint),
    nextStep && `${paint("dim", "next:")} ${oneLine(nextStep)}`,
  );
}

export function showInbox({ items, counts, omitted }: Inbox, paint: Paint): string {
  if (items.length === 0) return "Your inbox is empty.";
  const total = [
    counts.assigned > 0 && `${counts.assigned} assigned`,
    counts.unread > 0 && `${counts.unread} unread`,
    counts.rejected > 0 && `${counts.rejected} rejected`,
    counts.kudos > 0 && `${counts.kudos} kudos`,
    counts.open > 0 && `${counts.open} open`,
  ];
  return lines(
    `Your inbox: ${total.filter(Boolean).join(", ")}.`,
    ...items.flatMap((item, index) => [
      item.why !== items[index - 1]?.why && `\n${paint("bold", `${INBOX_GROUPS[item.why]}:`)}`,
      showWork(item, paint),
    ]),
    leftOut(omitted, paint),
  );
}
