import { hasCode, RookeryError } from "../../core/errors.js";
import type { LogEvent } from "../../core/events.js";
import { LIMITS } from "../../core/limits.js";
import { flag, nonBlankText, required } from "../../engine/fields.js";
import { Merger } from "../../engine/merge-events.js";
import { type Context, operation, requireHuman } from "../../engine/operation.js";
import { inBatches, rest } from "../../engine/pacing.js";
import { parseEvent } from "../../engine/record-types.js";
import { type Warned, warned } from "../../engine/warnings.js";
import { type HomeFile, withFiles } from "../import/index.js";
import type { ExportEntry } from "./port.js";

export interface Restored extends Warned {
  /** Events that were added, and events that the home already had. */
  readonly restored: number;
  readonly present: number;
  /** Personas, notes and other files of yours that were written. `warnings` names those that could not be. */
  readonly files: number;
  /** How many were skipped as malformed, and the first few reasons. */
  readonly damaged: number;
  readonly reasons: string[];
}

const MOST_REASONS = 20;

export const restore = operation({
  summary:
    "Add the events, personas and notes of a backup or an export that the home lacks. It removes nothing. Humans only",
  fields: {
    path: required(nonBlankText("A file made by backup or export", LIMITS.pathBytes)),
    skipDamaged: flag("Leave out malformed events, and do not stop at them"),
  },
  readOnly: false,
  async run(context, input): Promise<Restored> {
    requireHuman(context, "restore a backup");
    const path = context.scope.absolute(input.path);
    const reasons: string[] = [];
    const warnings: string[] = [];
    let [damaged, total, done, files] = [0, 0, 0, 0];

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
    for await (const batch of batchesIn(context, path, noteDamage))
      context.progress("Checking", (total += batch.length));

    const home = await context.ports.homeFiles!();
    const place = async (file: HomeFile): Promise<void> => {
      const { outcome, reason } = await home.place(file);
      if (outcome === "written") files += 1;
      if (reason !== undefined) warnings.push(`${file.path} was not restored. ${reason}`);
    };
    // It makes the home, and fails if that takes no writes.
    await context.store.write((transaction) => transaction.head());
    const merger = new Merger(context);
    try {
      for await (const batch of batchesIn(context, path, () => {}, place)) {
        await context.store.write((transaction) => merger.merge(transaction, batch));
        context.progress("Restoring", (done += batch.length), total);
        await rest();
      }
    } finally {
      await merger.finish();
    }
    return {
      restored: merger.added,
      present: done - merger.added,
      files,
      damaged,
      reasons,
      ...warned(warnings),
    };
  },
});

function batchesIn(
  context: Context,
  path: string,
  onDamage: (error: RookeryError) => void,
  onFile?: (file: HomeFile) => Promise<void>,
): AsyncGenerator<LogEvent[]> {
  async function* events(): AsyncGenerator<LogEvent> {
    const entries = (await context.ports.readExport(path)) ?? backupEntries(context, path);
    for await (const { place, value, file } of withFiles(entries, onDamage)) {
      try {
        if (file) await onFile?.(file);
        else yield parseEvent(value, `${place} of ${path}`);
      } catch (error) {
        if (!hasCode(error, "damaged")) throw error;
        onDamage(error);
      }
    }
  }
  return inBatches(events(), (event) => JSON.stringify(event).length);
}

async function* backupEntries(context: Context, path: string): AsyncGenerator<ExportEntry> {
  for await (const { sequence, event } of context.store.eventsIn(path))
    yield { place: `sequence ${sequence}`, value: event };
}
