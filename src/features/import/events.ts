import { hasCode, invalidField } from "../../core/errors.js";
import type { LogEvent } from "../../core/events.js";
import { Merger } from "../../engine/merge-events.js";
import { inBatches, rest } from "../../engine/pacing.js";
import { parseEvent } from "../../engine/record-types.js";
import { takeFile } from "./files.js";
import type { Entry } from "./formats/entry.js";
import { type PlacedValue, withFiles } from "./home-files/events.js";
import type { HomeFile } from "./port.js";
import { redo, undoneRecords } from "./redo.js";
import type { Run } from "./run.js";
import { PRESENT } from "./tally.js";

type Placed = { readonly place: string; readonly event: LogEvent };

/** Rookery's own export goes into the log as it is. `read` is called twice. */
export async function takeEvents(run: Run, read: () => AsyncIterable<Entry>): Promise<void> {
  const { context, tally, importOptions } = run;
  for (const name of ["visibility", "project", "global"] as const)
    if (importOptions[name])
      throw invalidField(name, "does not go with Rookery's own export, which keeps its own", "Leave it out.");
  // A first pass only checks, so that an export from a newer release changes nothing.
  let [total, done] = [0, 0];
  for await (const batch of inBatches(
    eventsAmong(read(), () => {}),
    sizeOf,
  ))
    context.progress("Checking", (total += batch.length));

  const undone = await undoneRecords(run);
  const merger = new Merger(context);
  let hasFiles = false;
  const events = eventsAmong(
    read(),
    (place, problem) => tally.fault(place, problem),
    (file) => {
      hasFiles = true;
      return takeFile(run, file);
    },
  );
  try {
    for await (const batch of inBatches(events, sizeOf)) {
      const held = await context.read((snapshot) => snapshot.sequencesOf(batch.map(({ event }) => event.id)));
      for (const sequence of held.values()) run.meet(sequence);
      const fresh = batch.filter(({ event }) => !held.has(event.id)).map(({ event }) => event);
      const back = batch.filter(({ event }) => held.has(event.id) && undone.has(event.record));
      for (const { place, event } of batch)
        if (held.has(event.id) && !undone.has(event.record)) tally.skip(place, PRESENT);
      tally.add("event", fresh.length + back.length);
      if (back.length > 0) await redo(run, new Set(back.map(({ event }) => event.record)));
      if (fresh.length > 0 && !importOptions.dryRun)
        await context.store.write((transaction) =>
          run.noted(transaction, () => merger.merge(transaction, fresh)),
        );
      context.progress("Importing events", (done += batch.length), total);
      await rest();
    }
  } finally {
    await merger.finish();
  }
  if (total === 0 && !hasFiles && tally.result().skipped > 0) throw tally.nothingRead(run.source.path);
}

function sizeOf({ event }: Placed): number {
  return JSON.stringify(event).length;
}

async function* eventsAmong(
  entries: AsyncIterable<Entry>,
  onFault: (place: string, problem: string) => void,
  onFile?: (file: HomeFile) => Promise<void>,
): AsyncGenerator<Placed> {
  async function* values(): AsyncGenerator<PlacedValue> {
    for await (const entry of entries)
      if (entry.type === "unreadable") onFault(entry.place, entry.problem);
      else if (entry.type === "event") yield entry;
  }
  for await (const { place, value, file } of withFiles(values(), ({ problem }, at) => onFault(at, problem))) {
    if (file) {
      await onFile?.(file);
      continue;
    }
    let event: LogEvent;
    try {
      event = parseEvent(value, place);
    } catch (error) {
      if (!hasCode(error, "damaged")) throw error;
      onFault(place, error.problem);
      continue;
    }
    yield { place, event };
  }
}
