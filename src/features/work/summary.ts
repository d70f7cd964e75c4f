import type { Actor } from "../../core/actors.js";
import { bylineOf } from "../../core/edits.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { clip } from "../../core/text.js";
import { isOverdue } from "../../core/time.js";
import type { Visibility } from "../../core/visibility.js";
import type { AnyWork } from "./any-work.js";
import { isScheduled } from "./memos/memo.js";
import { isExpired } from "./reservations/reservation.js";
import { liveClaim, type Priority } from "./todos/todo.js";
import type { WorkTypeName } from "./work.js";

/** Two statuses follow from the time alone. Each stands for the stored one beside it. */
export const BY_THE_CLOCK = { scheduled: "sent", expired: "active" } as const;

export const WORK_STATUSES = [
  "assigned",
  "open",
  "rejected",
  "done",
  "canceled",
  "dropped",
  "scheduled",
  "sent",
  "read",
  "archived",
  "given",
  "acknowledged",
  "revoked",
  "active",
  "expired",
  "released",
  "decided",
  "abandoned",
  "withdrawn",
] as const satisfies readonly WorkStatus[];

export type WorkStatus = AnyWork["status"] | keyof typeof BY_THE_CLOCK;

/** A todo, memo, kudos, reservation or council without its body. */
export interface WorkSummary {
  readonly id: string;
  readonly type: WorkTypeName;
  /** A memo's subject, a reservation's reason, or a council's question. */
  readonly title: string;
  /** Only memories have one. */
  readonly text?: undefined;
  /** Who wrote the title that it has now. */
  readonly author: Actor;
  /** Who made it, where that is not its author. */
  readonly createdBy?: Actor;
  /** Who else has edited a todo. */
  readonly revisedBy?: Actor;
  readonly to?: Actor;
  /** A todo for anyone. */
  readonly pool?: true;
  readonly at: string;
  readonly status: WorkStatus;
  readonly version: number;
  readonly visibility: Visibility;
  /** The project's name. Absent for a global record. */
  readonly project?: string;
  readonly priority?: Priority;
  readonly due?: string;
  readonly timeZone?: string;
  readonly overdue?: true;
  /** Only while its lease lasts. */
  readonly claimedBy?: Actor;
  /** When the claim or the reservation ends. */
  readonly until?: string;
  /** In `inbox` and `reservations`: the reader's own agent holds it, but in another of these. */
  readonly elsewhere?: "conversation" | "worktree";
  /** In `inbox`: it is open, and cannot start yet. */
  readonly blocked?: true;
  readonly notBefore?: string;
  /** The first few. */
  readonly paths?: readonly string[];
}

const MOST_PATHS = 10;

export function workStatus(work: AnyWork, now: Date): WorkStatus {
  if (work.type === "memo" && isScheduled(work, now)) return "scheduled";
  return work.type === "reservation" && isExpired(work, now) ? "expired" : work.status;
}

export function summaryOfWork(work: AnyWork, now: Date, project: string | undefined): WorkSummary {
  return defined({
    id: work.id,
    type: work.type,
    title: clip(work.title, LIMITS.summaryLength),
    ...bylineOf(work, "title"),
    to: work.to,
    at: work.createdAt,
    status: workStatus(work, now),
    version: work.version,
    visibility: work.placement.visibility,
    project,
    ...particulars(work, now),
  });
}

function particulars(work: AnyWork, now: Date): Partial<WorkSummary> {
  if (work.type === "memo") return { notBefore: work.notBefore };
  if (work.type === "reservation") return { paths: work.paths?.slice(0, MOST_PATHS), until: work.until };
  if (work.type !== "todo") return {};
  const { to, priority, due, timeZone, status } = work;
  const claim = liveClaim(work, now);
  const late = due !== undefined && (status === "open" || status === "assigned") && isOverdue(due, now);
  return {
    pool: to ? undefined : true,
    priority,
    due,
    timeZone,
    overdue: late || undefined,
    claimedBy: claim?.actor,
    until: claim?.until,
  };
}
