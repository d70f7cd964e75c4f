import { msOf } from "../../core/clock.js";
import type { RecordState } from "../../core/records.js";
import { clip, oneLine } from "../../core/text.js";
import { recordTypeNamed } from "../../engine/record-types.js";
import { eventsAfter } from "../../engine/replay.js";
import type { Salvaged, Snapshot } from "../../store/port.js";

export interface Losses {
  /** Events that the home had, and that nothing gave back. */
  readonly lost: number;
  /** The end of the log is lost, so there may have been events after this time that cannot be counted. */
  readonly unknownAfter?: string;
  /** How many records the old indexes show to have lost events, and the first of them. */
  readonly harmed: number;
  readonly records: HarmedRecord[];
}

export interface HarmedRecord {
  readonly id: string;
  readonly type: string;
  /** `gone`, or `older`: it is there, without some of its changes. */
  readonly loss: "gone" | "older";
  /** As it last was. */
  readonly status: string;
  readonly text?: string;
}

const MOST_RECORDS = 200;
const TEXT_CHARACTERS = 200;

/** Of a repaired log, in which the copies have added what follows the sequence `last`. */
export async function lossesOf(
  snapshot: Snapshot,
  salvaged: Salvaged,
  last: number,
  purged: ReadonlySet<string>,
): Promise<Losses> {
  const { missing, missingKeys, endIsLost } = salvaged;
  let [known, others] = [0, 0];
  for await (const { event } of eventsAfter(snapshot, last)) {
    if (missingKeys.has(`${String(event.origin)} ${String(event.counter)}`)) known += 1;
    else others += 1;
  }
  const lost = missingKeys.size - known + Math.max(0, missing - missingKeys.size - others);
  const harmed = lost > 0 || endIsLost ? await harmedRecords(snapshot, salvaged, purged) : [];

  const latest = new Date(msOf((await snapshot.head()).clock));
  return {
    lost,
    ...(endIsLost && { unknownAfter: latest.toISOString() }),
    harmed: harmed.length,
    records: harmed.slice(0, MOST_RECORDS),
  };
}

async function harmedRecords(
  snapshot: Snapshot,
  salvaged: Salvaged,
  purged: ReadonlySet<string>,
): Promise<HarmedRecord[]> {
  const harmed = new Map<string, HarmedRecord>();
  for (const { state, status } of salvaged.filed()) {
    const { id, type, version } = state;
    // A part, such as a page's section, is told of with its whole.
    if (purged.has(id) || !recordTypeNamed(type)) continue;
    const now = (await snapshot.record(id))?.state;
    if (!now || now.version < version)
      harmed.set(id, { id, type, loss: now ? "older" : "gone", status, text: textOf(state) });
  }
  return [...harmed.values()];
}

function textOf(state: RecordState): string | undefined {
  const content = recordTypeNamed(state.type).searchable?.(state)?.content;
  const text = content && (content.body.find(Boolean) ?? content.headings[0]);
  return text && clip(oneLine(text), TEXT_CHARACTERS);
}
