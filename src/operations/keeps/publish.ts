import { agentRecordId } from "../../agents/identity.js";
import { sameActor } from "../../core/actors.js";
import { inLogOrder, type LogEvent } from "../../core/events.js";
import { defined } from "../../core/objects.js";
import type { RecordState } from "../../core/records.js";
import type { Project } from "../../pages/project.js";
import { findSecrets } from "../../secrets/mask.js";
import { wordsOfName } from "../../secrets/names.js";
import type { RawEvent, Snapshot } from "../../store/port.js";
import type { Keep } from "../../sync/keep.js";
import type { Ledger } from "../../sync/ledger.js";
import { withName } from "../../sync/people.js";
import { lineOf } from "../../sync/segment-text.js";
import { SegmentWriter } from "../../sync/segments.js";
import { sharedHistory, sharedIn, withdrawal } from "../../sync/sharing.js";
import { type AnyRecord, stateOf } from "../find.js";
import type { Context } from "../operation.js";
import { recordTypeNamed } from "../record-types.js";
import { parseStored } from "../replay.js";
import { leavingOut, leftOutOf } from "./left-out.js";
import type { Team } from "./team.js";

/** An event in the form in which it goes to the keep. */
export interface Outgoing {
  readonly sequence: number;
  readonly event: LogEvent;
  /** For a shared keep, its record as that is now, and the project that it is shared under. */
  readonly record?: RecordState;
  readonly project?: string;
}

const PAGE = 1000;

/** What the keep is for and lacks, of the log up to `last`. For a shared keep, give its `team`. */
export async function* outgoing(
  context: Context,
  keep: Keep,
  ledger: Ledger,
  last: number,
  team?: Team,
): AsyncGenerator<Outgoing[]> {
  const seen = new Set<string>();
  const leftOut = await leftOutOf(context, keep);
  // What came from a home's keep needs no second look. Elsewhere it may have changed what belongs there.
  const skip = (sequence: number): number =>
    keep.audience === "home" ? ledger.held.firstGapAfter(sequence) - 1 : sequence;
  for (let after = skip(ledger.considered); after < last; ) {
    const page = (await context.store.rawEvents(after, PAGE)).filter(({ sequence }) => sequence <= last);
    after = skip(page.at(-1)?.sequence ?? last);
    const found =
      keep.audience === "home"
        ? page.map(asItIs)
        : await context.read((snapshot) => ofRecords(snapshot, page));
    const wanted = leftOut
      ? await context.read((snapshot) => without(snapshot, found, leftOut, ledger))
      : found;
    yield wanted.filter(({ sequence, event }) => !ledger.held.has(sequence) && !("damaged" in event));
    if (after < last) context.progress("Saving events", after, last);
  }

  async function ofRecords(snapshot: Snapshot, page: readonly RawEvent[]): Promise<Outgoing[]> {
    const found: Outgoing[] = [];
    for (const { event } of page) {
      const id = String(event.record);
      const record =
        seen.has(id) || id.startsWith("project:") ? undefined : await stateOf<AnyRecord>(snapshot, id);
      seen.add(id);
      if (!record) continue;
      const events = await (team
        ? forTeam(snapshot, record, ledger, team)
        : forAgent(snapshot, record, ledger, keep.agent!));
      // The record of its project goes with it, so that another home knows the repository again.
      const project = team ? events[0]?.project : events[0] && record.placement?.project;
      if (project !== undefined && !seen.has(`of ${project}`)) {
        seen.add(`of ${project}`);
        const sightings = (await snapshot.eventsOf(project)).map(asItIs);
        found.push(...sightings.map((one) => (team ? { ...one, event: inPublic(one.event, team) } : one)));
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

async function forTeam(
  snapshot: Snapshot,
  record: RecordState,
  { held }: Ledger,
  team: Team,
): Promise<Outgoing[]> {
  const project = sharedIn(record, team.projects);
  if (project === undefined && (record.version === 1 || !("placement" in record))) return [];
  const stored = await snapshot.eventsOf(record.id);
  const sequences = new Map(stored.map(({ event, sequence }) => [event.id, sequence]));
  const history = inLogOrder(stored.map(parseStored));
  const type = recordTypeNamed(record.type);
  const wasShared = stored.some(({ sequence }) => held.has(sequence));
  // Nobody needs the remains of what never left.
  const { status } = type.listing(record);
  if (!wasShared && (status === "removed" || (status === "purged" && !(await tellsNextId(record)))))
    return [];
  const events =
    project === undefined
      ? history.flatMap((event) => (wasShared && withdrawal(event, team.projects)) || [])
      : sharedHistory(type, history, team.projects);

  const visible = async (id: string): Promise<boolean> =>
    sharedIn(await stateOf(snapshot, id), team.projects) !== undefined;
  const found = [];
  for (const event of events.filter(({ id }) => !held.has(sequences.get(id)!))) {
    const cleaned = event.payload !== null && type.censored ? await type.censored(event, visible) : event;
    found.push({ sequence: sequences.get(event.id)!, event: inPublic(cleaned, team), record, project });
  }
  return found;
}

/** A page's purge decides the id of its next record. Under a name with a secret, no next one would leave. */
async function tellsNextId(record: RecordState & { readonly name?: string }): Promise<boolean> {
  return record.type === "page" && (await findSecrets(wordsOfName(record.name!))).length === 0;
}

/** A receipt may name records that only its writer could see. */
function inPublic({ idempotency: _, source, ...event }: LogEvent, { names }: Team): LogEvent {
  return withName(
    { ...event, source: source?.harness === undefined ? undefined : { harness: source.harness } },
    names[0]!,
  );
}

function asItIs({ sequence, event }: RawEvent): Outgoing {
  return { sequence, event: event as Partial<LogEvent> as LogEvent };
}
