import { sameActor } from "../../core/actors.js";
import type { LogEvent } from "../../core/events.js";
import { defined } from "../../core/objects.js";
import type { RecordState } from "../../core/records.js";
import { type AnyRecord, stateOf } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import type { RawEvent, Snapshot } from "../../store/port.js";
import { agentRecordId } from "../agents/index.js";
import type { Project } from "../projects/index.js";
import type { Keep } from "./git/keep.js";
import type { Ledger } from "./git/ledger.js";
import { lineOf } from "./git/segment-text.js";
import { SegmentWriter } from "./git/segments.js";
import { leavingOut, leftOutOf } from "./left-out.js";
import { inPublic, type Outbox } from "./outbox.js";

/** An event in the form in which it goes to the keep. */
export interface Outgoing {
  readonly sequence: number;
  readonly event: LogEvent;
  /** For a shared keep, its record as that is now, and the project that it is shared under. */
  readonly record?: RecordState;
  readonly project?: string;
}

const PAGE = 1000;

/** What the keep is for and lacks, of the log up to `last`. For a shared keep, give its `outbox`. */
export async function* outgoing(
  context: Context,
  keep: Keep,
  ledger: Ledger,
  last: number,
  outbox?: Outbox,
): AsyncGenerator<Outgoing[]> {
  const seen = new Set<string>();
  const isLacking = ({ sequence, event }: Outgoing): boolean =>
    !ledger.held.has(sequence) && !("damaged" in event);
  const leftOut = await leftOutOf(context, keep);
  // What came from a home's keep needs no second look. Elsewhere it may have changed what belongs there.
  const skip = (sequence: number): number =>
    keep.audience === "home" ? ledger.held.firstGapAfter(sequence) - 1 : sequence;
  const team = outbox?.team;
  if (outbox && ledger.undecided.length > 0)
    yield (await context.read((snapshot) => ofRecords(snapshot, ledger.undecided))).filter(isLacking);
  for (let after = skip(ledger.considered); after < last; ) {
    const page = (await context.store.rawEvents(after, PAGE)).filter(({ sequence }) => sequence <= last);
    after = skip(page.at(-1)?.sequence ?? last);
    const found =
      keep.audience === "home"
        ? page.map(asItIs)
        : await context.read((snapshot) =>
            ofRecords(
              snapshot,
              page.map(({ event }) => String(event.record)),
            ),
          );
    const wanted = leftOut
      ? await context.read((snapshot) => without(snapshot, found, leftOut, ledger))
      : found;
    yield wanted.filter(isLacking);
    if (after < last) context.progress("Saving events", after, last);
  }

  async function ofRecords(snapshot: Snapshot, ids: readonly string[]): Promise<Outgoing[]> {
    const found: Outgoing[] = [];
    for (const id of ids) {
      const record =
        seen.has(id) || id.startsWith("project:") ? undefined : await stateOf<AnyRecord>(snapshot, id);
      seen.add(id);
      if (!record) continue;
      const events = await (outbox
        ? outbox.eventsOf(snapshot, record)
        : forAgent(snapshot, record, ledger, keep.agent!));
      // The record of its project goes with it, so that another home knows the repository again.
      const project = team ? events[0]?.project : events[0] && record.placement?.project;
      if (project !== undefined && !seen.has(`of ${project}`)) {
        seen.add(`of ${project}`);
        const seenEvents = (await snapshot.eventsOf(project)).map(asItIs);
        found.push(...seenEvents.map((one) => (team ? { ...one, event: inPublic(one.event, team) } : one)));
      }
      for (const one of events) found.push(one);
    }
    return found;
  }
}

/** Gives how many it wrote, and notes in `purged` the records whose tombstones were among them. */
export async function writeOut(
  keep: Keep,
  origin: string,
  ledger: Ledger,
  pages: AsyncIterable<readonly Outgoing[]> | Iterable<readonly Outgoing[]>,
  purged: Set<string>,
): Promise<number> {
  let writer: SegmentWriter | undefined;
  let count = 0;
  for await (const page of pages) {
    for (const { sequence, event, project } of page) {
      writer ??= new SegmentWriter(keep.folder, origin, ledger);
      writer.add(lineOf(defined({ ...event, project })));
      ledger.held.add(sequence);
      if (event.type.endsWith(".purged")) purged.add(event.record);
      count += 1;
    }
  }
  writer?.finish();
  return count;
}

/** A record that has moved out of a left-out project brings its earlier events, which were passed over. */
async function without(
  snapshot: Snapshot,
  found: readonly Outgoing[],
  leftOut: readonly Project[],
  { held }: Ledger,
): Promise<Outgoing[]> {
  const isThere = async (record: string): Promise<boolean> =>
    (await snapshot.eventsOf(record)).some(({ sequence }) => held.has(sequence));
  const allowed = leavingOut(snapshot, leftOut, isThere);
  const wanted = new Map<number, Outgoing>();
  for (const one of found) {
    const hasMoved = one.event.type?.endsWith(".moved");
    for (const { sequence, event } of hasMoved
      ? (await snapshot.eventsOf(one.event.record)).map(asItIs)
      : [one]) {
      const kept = held.has(sequence) ? undefined : await allowed({ ...event });
      if (kept) wanted.set(sequence, { sequence, event: kept as Partial<LogEvent> as LogEvent });
    }
  }
  return [...wanted.values()];
}

/** What it wrote or was sent. Of what has since gone to another agent, only the event that says so. */
async function forAgent(
  snapshot: Snapshot,
  record: AnyRecord,
  { held }: Ledger,
  id: string,
): Promise<Outgoing[]> {
  const parties = [record.owner, "to" in record ? record.to : undefined];
  const own =
    record.id === agentRecordId(id) ||
    parties.some((party) => party && sameActor(party, { kind: "agent", id }));
  if (!own && record.type !== "todo") return [];
  const history = (await snapshot.eventsOf(record.id)).map(asItIs);
  if (own) return history;
  return history.some(({ sequence }) => held.has(sequence))
    ? history.filter(({ event }) => /\.(?:assigned|purged)$/.test(event.type))
    : [];
}

function asItIs({ sequence, event }: RawEvent): Outgoing {
  return { sequence, event: event as Partial<LogEvent> as LogEvent };
}
