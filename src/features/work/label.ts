import { actorName, sameActor } from "../../core/actors.js";
import { shortId } from "../../core/ids.js";
import { oneLine } from "../../core/text.js";
import { dayOf, shortTime } from "../../core/time.js";
import type { WorkSummary } from "./summary.js";

/** What stands before a title wherever it is shown, so that it is always someone's word. */
export function labelOfWork(work: Omit<WorkSummary, "text">): string {
  const { type, author, to, pool, priority, due, timeZone, claimedBy, until, notBefore, status, project } =
    work;
  const recipient = pool ? "anyone" : to && (sameActor(to, author) ? "itself" : actorName(to));
  const ends = until && `until ${shortTime(until)}`;
  const elsewhere = work.elsewhere ? ` in another ${work.elsewhere}` : "";
  const parts = [
    `${type} by ${actorName(author)}${type === "reservation" ? elsewhere : ""}${recipient ? ` for ${recipient}` : ""}`,
    work.createdBy && `first asked for by ${actorName(work.createdBy)}`,
    dayOf(work.at),
    work.revisedBy && !sameActor(work.revisedBy, author) && `revised by ${actorName(work.revisedBy)}`,
    status === "sent" ? "unread" : status,
    work.blocked && "blocked",
    status === "scheduled" && notBefore && `not before ${shortTime(notBefore)}`,
    priority && priority !== "normal" && `${priority} priority`,
    due && dueLabel(due, timeZone),
    work.overdue && "overdue",
    claimedBy ? `claimed by ${actorName(claimedBy)}${elsewhere} ${ends}` : status === "active" && ends,
    project !== undefined && `in ${project}`,
  ];
  return oneLine(parts.filter(Boolean).join(", "));
}

export function dueLabel(due: string, timeZone: string | undefined): string {
  return `due ${shortTime(due)}${timeZone?.includes("/") ? ` (${timeZone})` : ""}`;
}

/** An entry of a brief or of a hook's answer. */
export function lineOfWork(work: WorkSummary): string {
  return `- [${shortId(work.id)}] ${labelOfWork(work)}: ${subjectOf(work)}`;
}

/** What follows the label. */
export function subjectOf({ title, paths }: Pick<WorkSummary, "title" | "paths">): string {
  return oneLine(paths ? `${paths.join(", ")} (${title})` : title);
}
