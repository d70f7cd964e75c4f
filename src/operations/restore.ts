import { hasCode, RookeryError } from "../core/errors.js";
import type { LogEvent } from "../core/events.js";
import { LIMITS } from "../core/limits.js";
import type { Snapshot, Transaction } from "../store/port.js";
import { refreshViews } from "./agent-views/refresh.js";
import { flag, nonBlankText, required } from "./fields.js";
import { type Context, operation, requireHuman } from "./operation.js";
import { BATCH_CHARACTERS, BATCH_ENTRIES, rest } from "./pacing.js";
import { parseEvent, recordTypeOf } from "./record-types.js";
import { catchUp, indexAfter } from "./replay.js";
import type { ExportEntry } from "./workplace.js";

export interface Restored {
  /** Events that were added, and events that the home already had. */
  readonly restored: number;
  readonly present: number;
  /** How many were skipped as malformed, and the first few reasons. */
  readonly damaged: number;
  readonly reasons: string[];
}

const MOST_REASONS = 20;

export const restore = operation({
  summary: "Add the events of a backup or an export that the home lacks. It removes nothing. Humans only",
  fields: {
    path: required(nonBlankText("A file made by backup or export", LIMITS.pathBytes)),
    skipDamaged: flag("Leave out malformed events, and do not stop at them"),
  },
  readOnly: false,
  async run(context, input): Promise<Restored> {
    requireHuman(context, "restore a backup");
    const path = context.workplace.absolute(input.path);
    const reasons: string[] = [];
    let [damaged, total, restored, done] = [0, 0, 0, 0];

    // A first pass only checks, so that a bad file changes nothing.
    const noteDamage = ({ problem }: RookeryError): void => {
      if (!input.skipDamaged) {
        throw new RookeryError(
          "invalid_input",
          problem,
          "Nothing was restored. Mend the file, or pass --skip-damaged to take the rest.",
        );
      }
      if (++damaged <= MOST_REASONS) reasons.push(problem);
    };
    for await (const batch of batchesIn(context, path, noteDamage)) {
      await context.store.read(async (snapshot) => {
        for (const event of batch) await isHeld(snapshot, event);
      });
      context.progress("Checking", (total += batch.length));
    }

    const purged = new Map<string, string>();
    for await (const batch of batchesIn(context, path, () => {})) {
      restored += await context.store.write((transaction) => merge(context, transaction, batch, purged));
      context.progress("Restoring", (done += batch.length), total);
      await rest();
    }
    await refreshViews(context);
    for (const [record, keep] of purged) await context.store.scrub(record, keep);
    return { restored, present: done - restored, damaged, reasons };
  },
});

async function* batchesIn(
  context: Context,
  path: string,
  onDamage: (error: RookeryError) => void,
): AsyncGenerator<LogEvent[]> {
  let batch: LogEvent[] = [];
  let characters = 0;
  for await (const { place, value } of (await context.workplace.readExport(path)) ??
    backupEntries(context, path)) {
    try {
      batch.push(parseEvent(value, `${place} of ${path}`));
      characters += JSON.stringify(value).length;
    } catch (error) {
      if (!hasCode(error, "damaged")) throw error;
      onDamage(error);
    }
    if (batch.length < BATCH_ENTRIES && characters < BATCH_CHARACTERS) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

async function* backupEntries(context: Context, path: string): AsyncGenerator<ExportEntry> {
  for await (const { sequence, event } of context.store.eventsIn(path))
    yield { place: `sequence ${sequence}`, value: event };
}

async function isHeld(snapshot: Snapshot, event: LogEvent): Promise<boolean> {
  const held = await snapshot.eventLike(event);
  if (!held || held.event.id === event.id) return held !== undefined;
  throw new RookeryError(
    "wrong_state",
    `Two different events are number ${event.counter} of origin ${event.origin}: a home was copied as files, and both copies were written to.`,
    "Restore into a new home instead.",
  );
}

/** Appends the events that are new and gives their number. Notes in `purged` what now needs scrubbing. */
async function merge(
  context: Context,
  transaction: Transaction,
  events: readonly LogEvent[],
  purged: Map<string, string>,
): Promise<number> {
  const head = await catchUp(transaction, context.progress);
  let [added, last] = [0, head.sequence];
  for (const event of events) {
    if (await isHeld(transaction, event)) continue;

    const purge = recordTypeOf(event.type)?.purgedBy;
    const known = purge === undefined ? [] : await transaction.eventsOf(event.record);
    // What was purged here never comes back, and a purge that arrives takes effect.
    const erased = event.type !== purge && known.some((other) => other.event.type === purge);
    const blank = {
      payload: null,
      idempotency: event.idempotency && { ...event.idempotency, request: null },
    };
    last = await transaction.append({ ...event, ...(erased ? blank : {}), workspace: head.workspace });
    added += 1;
    if (
      event.type === purge &&
      known.some((other) => other.event.type !== purge && other.event.payload !== null)
    ) {
      await transaction.blank(event.record, purge);
      purged.set(event.record, purge);
    }
  }
  await indexAfter(transaction, head.sequence, last, () => {});
  return added;
}
