import type { Actor } from "../../core/actors.js";
import { defined } from "../../core/objects.js";
import { readableRecord } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import { type MemorySummary, readableMemory, summarise } from "../memory/index.js";
import { projectName } from "../projects/index.js";
import type { AnyWork } from "./any-work.js";
import { type Council, nextStep } from "./councils/council.js";
import { type Links, withVisibleLinks } from "./links.js";
import { summaryOfWork, type WorkSummary } from "./summary.js";
import { graphFor } from "./todos/graph.js";
import { waitsFor } from "./todos/queue.js";
import type { Todo, TodoDetails } from "./todos/todo.js";

/** A whole todo, memo, kudos, reservation or council. It names only records that the reader may see. */
export interface WorkRecord
  extends WorkSummary,
    Omit<TodoDetails & Links, "memories">,
    Pick<Council, "members" | "missing" | "remarks"> {
  readonly createdAt: string;
  readonly updatedAt: string;
  /** A memo's. */
  readonly subject?: string;
  readonly body?: string;
  /** Why kudos were given, or a todo was rejected or canceled. */
  readonly reason?: string;
  readonly evidence?: readonly string[];
  readonly revokedBecause?: string;
  readonly doneBy?: Actor;
  readonly memories?: MemorySummary[];
  /** The todos that keep it from starting: unfinished ones, and any canceled one above it. */
  readonly waitsFor?: string[];
  /** What an open council should do now. */
  readonly nextStep?: string;
}

const CONTENT = [
  "title",
  "tags",
  "description",
  "people",
  "goal",
  "outcome",
  "constraints",
  "reason",
  "doneBy",
  "body",
  "evidence",
  "revokedBecause",
  "paths",
  "createdAt",
  "updatedAt",
  "blockedBy",
  "parent",
  "memories",
  "replyTo",
  "thread",
  "members",
  "missing",
  "remarks",
  "decision",
] as const;

/** `mayName` narrows further which other records it may point to. */
export async function presentWork(
  context: Context,
  snapshot: Snapshot,
  work: AnyWork,
  mayName: (id: string) => Promise<boolean> = async (id) =>
    (await readableRecord(context, snapshot, id)) !== undefined,
): Promise<WorkRecord> {
  const fields: Partial<Record<(typeof CONTENT)[number], unknown>> = work;
  const content = Object.fromEntries(CONTENT.map((name) => [name, fields[name]])) as Links;
  const { memories: ids = [], ...linked } = await withVisibleLinks(content, mayName);
  const memories = [];
  for (const id of ids)
    memories.push(await summarise(snapshot, (await readableMemory(context, snapshot, id))!));
  const waiting = work.type === "todo" ? await waitingIds(context, snapshot, work, mayName) : [];
  return defined({
    ...(await summariseWork(snapshot, work, context.now)),
    ...(linked as Pick<WorkRecord, "createdAt" | "updatedAt">),
    subject: work.type === "memo" ? work.title : undefined,
    nextStep: work.type === "council" ? nextStep(work) : undefined,
    memories: memories.length > 0 ? memories : undefined,
    waitsFor: waiting.length > 0 ? waiting : undefined,
  });
}

async function waitingIds(
  context: Context,
  snapshot: Snapshot,
  todo: Todo,
  mayName: (id: string) => Promise<boolean>,
): Promise<string[]> {
  if (todo.status !== "open" && todo.status !== "assigned") return [];
  const ids = [];
  for (const { id } of await waitsFor(graphFor(context, snapshot), todo)) if (await mayName(id)) ids.push(id);
  return ids;
}

export async function summariseWork(snapshot: Snapshot, work: AnyWork, now: Date): Promise<WorkSummary> {
  return summaryOfWork(work, now, await projectName(snapshot, work.placement.project));
}
