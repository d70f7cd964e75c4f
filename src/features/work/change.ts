import type { Actor } from "../../core/actors.js";
import { invalidField } from "../../core/errors.js";
import type { Change } from "../../core/events.js";
import { defined } from "../../core/objects.js";
import type { RecordType } from "../../core/records.js";
import {
  defaultVisibility,
  isForTeam,
  type Placement,
  VISIBILITIES,
  type Visibility,
} from "../../core/visibility.js";
import { choice, type Parsed } from "../../engine/fields.js";
import { findOfType } from "../../engine/find.js";
import type { Context, Writer } from "../../engine/operation.js";
import { isOwnFolder, PLACEMENT_FIELDS } from "../memory/index.js";
import { enterProject, seeProject } from "../projects/index.js";
import type { AnyWork } from "./any-work.js";
import { callerOf } from "./caller.js";
import { type WorkStatus, workStatus } from "./summary.js";
import type { Caller } from "./todos/claims.js";
import { liveClaim, type Todo } from "./todos/todo.js";
import { placeWork } from "./work.js";

// What the writes of todos, memos, kudos and reservations share.

/** It holds no stored text, since it is kept for a retry. */
export interface WorkOutcome {
  readonly id: string;
  readonly type: AnyWork["type"];
  readonly version: number;
  readonly status: WorkStatus;
  /** Its recipient or assignee. */
  readonly to?: Actor;
  /** When its claim or reservation ends. */
  readonly until?: string;
}

export function outcomeOfWork(work: AnyWork, now: Date): WorkOutcome {
  const { id, type, version, to } = work;
  const until =
    work.type === "todo" ? liveClaim(work, now)?.until : work.type === "reservation" ? work.until : undefined;
  return defined({ id, type, version, status: workStatus(work, now), to, until });
}

export interface Dated extends WorkOutcome {
  /** The deadline as it was stored. */
  readonly due?: string;
  readonly timeZone?: string;
}

export function outcomeWithDeadline(todo: Todo, now: Date): Dated {
  return defined({ ...outcomeOfWork(todo, now), due: todo.due, timeZone: todo.timeZone });
}

export const WHERE_FIELDS = {
  visibility: choice(
    "Who may read it: workspace in a project and personal outside one, unless given",
    VISIBILITIES,
  ),
  private: { ...PLACEMENT_FIELDS.private, description: "Only for you and whoever it goes to" },
  global: PLACEMENT_FIELDS.global,
};

/** Gives the placement of new work that goes to `to`. */
export type Placer = (to: Actor | undefined, usual?: Visibility) => Promise<Placement>;

/** Writes new work in the working directory's project. */
export async function writeNew<Result>(
  context: Context,
  where: Parsed<typeof WHERE_FIELDS>,
  work: (writer: Writer, place: Placer) => Promise<Result>,
): Promise<Result> {
  const { principal } = context;
  const asked = askedVisibility(where);
  const seenProject = where.global ? undefined : await seeProject(context);
  return context.write((writer) =>
    work(writer, async (to, usual) => {
      const project = seenProject && (await enterProject(context, writer, seenProject));
      const unnamed = usual ?? defaultVisibility(principal, isOwnFolder(context) ? undefined : project);
      const placement = placeWork(asked ?? unnamed, project, principal.actor, to);
      return isForTeam(asked) ? { ...placement, chosen: "named" } : placement;
    }),
  );
}

export function askedVisibility(where: Parsed<typeof WHERE_FIELDS>): Visibility | undefined {
  if (where.private && (where.visibility ?? "private") !== "private")
    throw invalidField("private", 'contradicts "visibility"', "Give only one of them.");
  return where.private ? "private" : where.visibility;
}

/** Finds, decides and appends in one transaction, so of two that race one sees the other's result. */
export function changeWork<State extends AnyWork, Of extends Change>(
  context: Context,
  type: RecordType<State, Of>,
  id: string,
  decide: (work: State, caller: Caller, writer: Writer) => Of[] | Promise<Of[]>,
): Promise<WorkOutcome> {
  const caller = callerOf(context);
  return context.write(async (writer) => {
    const work = (await findOfType(context, writer.transaction, type.name as AnyWork["type"], id)) as State;
    return outcomeOfWork(await writer.commit(type, work, await decide(work, caller, writer)), context.now);
  });
}
