import { invalidField, RookeryError } from "../../../core/errors.js";
import type { LogEvent } from "../../../core/events.js";
import type { Context } from "../../../engine/operation.js";
import { eventsAfter } from "../../../engine/replay.js";
import type { Snapshot } from "../../../store/port.js";
import { Admission, readEvent, secretsIn, type Terms } from "./admission.js";
import { batchOf, checksumOf, fitsBatch, manifestOf, requireRoom } from "./batch.js";
import { inWorkspace } from "./names.js";
import { outgoing } from "./passage.js";
import { type Preview, Previewer } from "./preview.js";
import { type Retime, retiming } from "./retiming.js";
import type { Choice } from "./scope.js";
import { type MoveSurvey, survey } from "./survey.js";

// The log only grows, so its first so many events are a snapshot, and no copy is made. A purge is the
// one exception, and the checksums show it.

export interface HomeSnapshot {
  readonly preview: Preview;
  readonly checksums: readonly string[];
  /** Reads a batch from the log again. It fails if that is not what was previewed. */
  batch(index: number): Promise<string>;
}

/** Sequences of the log. */
interface Range {
  readonly after: number;
  readonly last: number;
}

interface Line {
  readonly sequence: number;
  /** Its id at home. */
  readonly record: string;
  readonly text: string;
  readonly bytes: number;
}

type Found = MoveSurvey & { readonly retime: Retime };

const PIN = /^(\d{1,15})-[0-9a-f]{16}$/;

/** It only reads. `pinned` is the id that an earlier preview gave. */
export async function takeSnapshot(
  context: Context,
  choice: Choice,
  terms: Terms,
  pinned?: string,
): Promise<HomeSnapshot> {
  if (pinned !== undefined && !PIN.test(pinned))
    throw invalidField("snapshot", "is no snapshot's id", "Give it as the preview printed it.");
  // Not `context.read`, which would write if the indexes were behind.
  const { preview, batches, found } = await context.store.read(async (snapshot) => {
    const last = pinned === undefined ? (await snapshot.head()).sequence : Number.parseInt(pinned);
    const retime = await retiming(snapshot, last, terms.now);
    const surveyed = { ...(await survey(context, snapshot, last, choice)), retime };
    return { found: surveyed, ...(await inspect(context, snapshot, surveyed, last, choice, terms)) };
  });
  if (pinned !== undefined && preview.snapshot !== pinned) throw changed();

  return {
    preview,
    checksums: batches.map(({ checksum }) => checksum),
    batch: (index) =>
      context.store.read(async (snapshot) => {
        const lines = [];
        for await (const { text } of linesIn(snapshot, found, batches[index]!, terms.member))
          lines.push(text);
        const batch = batchOf(lines);
        if (checksumOf(batch) !== batches[index]!.checksum) throw changed();
        return batch;
      }),
  };
}

/** Makes every batch, judges it as the server will, and keeps only its place and its checksum. */
async function inspect(
  { progress }: Context,
  snapshot: Snapshot,
  found: Found,
  last: number,
  { allow = [] }: Choice,
  terms: Terms,
): Promise<{ preview: Preview; batches: (Range & { checksum: string })[] }> {
  const [admission, previewer] = [new Admission(terms), new Previewer(found, terms.member)];
  const batches: (Range & { checksum: string })[] = [];
  for await (const lines of inBatches(linesIn(snapshot, found, { after: 0, last }, terms.member))) {
    const events: LogEvent[] = [];
    for (const { record, text, bytes } of lines) {
      const event = admission.admit(text);
      if (typeof event === "string") previewer.refuse({ record, reason: event });
      else {
        previewer.count(record, event, bytes);
        events.push({ ...event, record });
      }
    }
    for (const secret of await secretsIn(events, allow)) previewer.found(secret);
    const checksum = checksumOf(batchOf(lines.map(({ text }) => text)));
    requireRoom(batches.push({ after: lines[0]!.sequence - 1, last: lines.at(-1)!.sequence, checksum }));
    progress("Checking events", lines.at(-1)!.sequence, last);
  }
  for (const refusal of admission.finish()) previewer.refuse(refusal);
  const whole = checksumOf(manifestOf(batches.map(({ checksum }) => checksum)));
  return { preview: await previewer.finish(`${last}-${whole.slice(0, 16)}`, batches.length), batches };
}

async function* linesIn(
  snapshot: Snapshot,
  found: Found,
  { after, last }: Range,
  member: string,
): AsyncGenerator<Line> {
  for await (const { sequence, event: stored } of eventsAfter(snapshot, after)) {
    if (sequence > last) return;
    const passage = found.records.get(String(stored.record));
    if (!passage) continue;
    const read = readEvent(stored);
    if (typeof read === "string") throw changed();
    const event = await outgoing(read, passage, found);
    if (!event) continue;
    const text = JSON.stringify(inWorkspace(found.retime(event), member));
    yield { sequence, record: event.record, text, bytes: Buffer.byteLength(text) + 1 };
  }
}

async function* inBatches(lines: AsyncIterable<Line>): AsyncGenerator<Line[]> {
  let [batch, bytes]: [Line[], number] = [[], 0];
  for await (const line of lines) {
    if (!fitsBatch(batch.length + 1, bytes + line.bytes)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(line);
    bytes += line.bytes;
  }
  if (batch.length > 0) yield batch;
}

function changed(): RookeryError {
  return new RookeryError(
    "stale_version",
    "That is not what was previewed: the choice, the home or the member differs, or a record has been purged since.",
    "Nothing was moved. Give the same flags as for the preview, or preview again without --snapshot.",
  );
}
