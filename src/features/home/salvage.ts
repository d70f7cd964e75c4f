import { existsSync } from "node:fs";
import { asRookeryError, hasCode } from "../../core/errors.js";
import type { LogEvent } from "../../core/events.js";
import { Merger } from "../../engine/merge-events.js";
import { type Context, requireHuman } from "../../engine/operation.js";
import { inBatches } from "../../engine/pacing.js";
import { eventsAfter, parseStored } from "../../engine/replay.js";
import { StoreService } from "../../engine/service.js";
import { homeOf } from "../../engine/workplace.js";
import type { RawEvent, Recovery, Salvaged } from "../../store/port.js";
import { cutImportsAt } from "../import/index.js";
import { pull, readKeeps, readLedger, saveLedger, withKeeps } from "../keeps/index.js";
import { type Losses, lossesOf } from "./losses.js";

export interface Salvage extends Losses {
  /** Events that were read from the damaged file. */
  readonly saved: number;
  /** The backups and keeps that had more, with how many each added. */
  readonly merged: { from: string; events: number }[];
  readonly notes: string[];
  /** Where the damaged file now is, unless nothing was left of it. */
  readonly setAside?: string;
}

export async function salvageHome(context: Context, recovery: Recovery): Promise<Salvage> {
  requireHuman(context, "replace a damaged database");
  const { features, principal, scope, ports, now, progress } = context;
  const salvage = await recovery.replace(
    (raw) => soundEvent(raw) !== undefined,
    (store, salvaged) =>
      new StoreService({
        features,
        store,
        principal,
        workplace: { ports: { ...ports, views: undefined }, scopeFor: () => scope },
        clock: () => now,
        progress,
      }).perform((staged) => complete(staged, salvaged)),
  );
  // They hold cursors into the old log.
  ports.files.dropHookNotes();
  return salvage;
}

/** An event from a newer release is no damage, and stops the repair. */
function soundEvent(raw: RawEvent): LogEvent | undefined {
  try {
    return parseStored(raw);
  } catch (error) {
    const isNewer = hasCode(error, "newer_format") && /^[a-z-]+\.[a-z-]+$/i.test(String(raw.event.type));
    if (isNewer) throw error;
    return undefined;
  }
}

/** `context` is on the new store, which holds what the damaged file gave. */
async function complete(context: Context, salvaged: Salvaged): Promise<Salvage> {
  const { sequence: last } = await context.read((snapshot) => snapshot.head());
  await context.store.write((transaction) => cutImportsAt(transaction, last));
  const merger = new Merger(context);
  for (const record of await erasedIn(context, salvaged)) merger.purged.add(record);

  const [merged, notes] = [[] as Salvage["merged"], [] as string[]];
  const mergeFrom = async (from: string, merge: () => Promise<unknown>): Promise<void> => {
    const before = merger.added;
    try {
      await merge();
    } catch (error) {
      if (hasCode(error, "disk_full", "busy")) throw error;
      notes.push(`${from} could not be merged: ${asRookeryError(error).message}`);
    }
    if (merger.added > before) merged.push({ from, events: merger.added - before });
  };
  for (const copy of salvaged.copies)
    await mergeFrom(copy.path, () => mergeCopy(context, merger, copy.events()));
  for (const keep of readKeeps(homeOf(context))) {
    await mergeFrom(`the keep ${keep.name}`, () =>
      withKeeps(context, () => {
        // Without its anchor a ledger counts as another log's, so this and the next sync compare everything.
        if (existsSync(keep.folder))
          saveLedger(keep.folder, { ...readLedger(keep.folder), anchor: undefined });
        return pull(context, keep, merger);
      }),
    );
  }
  if (salvaged.settingsAreLost)
    notes.push(
      "What only the database held is gone: whether semantic recall was on, and the list of imports.",
    );
  const losses = await context.read((snapshot) => lossesOf(snapshot, salvaged, last, merger.purged));
  return { saved: salvaged.events, merged, ...losses, notes };
}

/** Records with any sign of a purge, since its own event may be among the lost. */
async function erasedIn(context: Context, salvaged: Salvaged): Promise<Set<string>> {
  const erased = new Set<string>();
  const look = ({ event }: RawEvent): unknown => event.payload === null && erased.add(String(event.record));
  for (const { state, status } of salvaged.filed()) if (status === "purged") erased.add(state.id);
  for (const copy of salvaged.copies) for (const raw of copy.events()) look(raw);
  await context.read(async (snapshot) => {
    for await (const raw of eventsAfter(snapshot, 0)) look(raw);
  });
  return erased;
}

async function mergeCopy(context: Context, merger: Merger, copy: Iterable<RawEvent>): Promise<void> {
  let done = 0;
  for await (const batch of inBatches(copy, ({ event }) => JSON.stringify(event).length)) {
    context.progress("Merging a backup", (done += batch.length));
    await context.store.write(async (transaction) => {
      const held = await transaction.sequencesOf(batch.map(({ event }) => String(event.id)));
      const lacking = batch.filter(({ event }) => !held.has(String(event.id)));
      await merger.merge(
        transaction,
        lacking.flatMap((raw) => soundEvent(raw) ?? []),
      );
    });
  }
}
