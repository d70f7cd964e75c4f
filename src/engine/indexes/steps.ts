import { setTimeout as sleep } from "node:timers/promises";
import type { Transaction } from "../../store/port.js";
import { notify } from "../extension-points.js";
import type { Context, Progress } from "../operation.js";
import { project } from "../projector.js";
import { catchUp, eventsAfter, fold } from "../replay.js";
import { RULES_VERSION } from "../rules-version.js";
import { noteRebuild, rebuildUnderWay } from "./under-way.js";

// A rebuild goes in short transactions, so that other writers get their turns and a kill loses one step at most.

/** With the commit after it, well within the 600 ms that a hook waits for the lock. */
const STEP_MS = 200;
/** However busy the machine is. */
const LEAST_EVENTS = 100;
/** A process that has taken no step for this long is gone. */
const ATTENDED_MS = 3000;

export interface Pace {
  /** Between steps. */
  readonly restMs: number;
  /** It leaves the work to another process that is at it, and keeps no process alive. */
  readonly inBackground?: boolean;
  readonly isOver?: () => boolean;
}

/** Several times as long as a waiting writer sleeps between its tries for the lock. */
export const AT_FULL_PACE: Pace = { restMs: 20 };

/** Takes the rebuild that is under way to its end. */
export async function finishRebuild(context: Context, pace: Pace): Promise<void> {
  if (pace.inBackground && (await isAttended(context))) return;
  while (!pace.isOver?.() && !(await takeStep(context, Date.now())))
    await sleep(pace.restMs, undefined, { ref: !pace.inBackground });
}

/** For a process that is about to end. */
export async function helpRebuild(context: Context): Promise<void> {
  if (!(await isAttended(context))) await takeStep(context);
}

/** Indexes what the indexes lack altogether. After an upgrade it takes one step too, which is all that a small home needs. */
export async function fillIndexes(context: Context): Promise<void> {
  const { store, progress } = context;
  let isUpgraded = false;
  const isFilled = async (transaction: Transaction): Promise<boolean> => {
    const { rulesVersion } = await transaction.head();
    isUpgraded ||= rulesVersion > 0 && rulesVersion < RULES_VERSION;
    const { indexed, sequence } = await catchUp(transaction, progress, Date.now() + STEP_MS);
    return indexed === sequence;
  };
  while (!(await store.write(isFilled))) await sleep(AT_FULL_PACE.restMs);
  if (isUpgraded) await takeStep(context);
}

async function isAttended({ store }: Context): Promise<boolean> {
  const { attendedAt = 0 } = (await store.read(rebuildUnderWay)) ?? {};
  return Math.abs(Date.now() - attendedAt) < ATTENDED_MS;
}

/** Gives whether the rebuild has ended. */
async function takeStep(context: Context, attendedAt?: number): Promise<boolean> {
  const { store, progress } = context;
  const ended = await store.write(async (transaction) => {
    const until = Date.now() + STEP_MS;
    const head = await catchUp(transaction, progress, until);
    if (head.indexed < head.sequence) return false;
    const { after } = (await rebuildUnderWay(transaction)) ?? {};
    if (after === undefined) return true;
    const reached = await fileAnew(transaction, after, until, (task, done) =>
      progress(task, done, head.sequence),
    );
    const isDone = reached >= head.sequence;
    await noteRebuild(transaction, isDone ? undefined : { after: reached, attendedAt });
    return isDone;
  });
  if (ended) await notify(context, "afterWrite", true);
  return ended;
}

/** Each record when its last event is met. Gives the sequence that it got to. */
async function fileAnew(
  transaction: Transaction,
  after: number,
  until: number,
  progress: Progress,
): Promise<number> {
  const least = after + LEAST_EVENTS;
  for await (const { sequence, event } of eventsAfter(transaction, after)) {
    progress("Indexing", sequence);
    const filed = await transaction.record(String(event.record));
    const folded =
      filed && filed.sequence > sequence ? undefined : fold(await transaction.eventsOf(String(event.record)));
    if (folded) await project(transaction, folded.type, filed?.state, { ...folded, anew: true });
    after = sequence;
    if (after >= least && Date.now() > until) break;
  }
  return after;
}
