import type { Edited } from "../core/edits.js";
import { inLogOrder, type LogEvent } from "../core/events.js";
import type { RecordState } from "../core/records.js";
import type { Transaction } from "../store/port.js";
import { blankEvents, blankPart } from "./erased.js";
import { notify } from "./extension-points.js";
import type { Context } from "./operation.js";
import { project } from "./projector.js";
import { recordTypeOf } from "./record-types.js";
import { catchUp, foldEvents, indexRecord } from "./replay.js";

/** Takes events from elsewhere into the log, batch by batch. Restores and syncs both come through here. */
export class Merger {
  added = 0;
  /** The purged records that were met, whose text may still be where the events came from. */
  readonly purged = new Set<string>();
  /** For records that were here before: the events that had lost a race by then. */
  readonly lostBefore = new Map<string, readonly string[]>();
  readonly #context: Context;
  readonly #toScrub = new Map<string, [keep: string, only?: string[]]>();
  #start?: number;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Gives each event's sequence in this log, whether it is new or was held already. */
  async merge(transaction: Transaction, events: readonly LogEvent[]): Promise<number[]> {
    const head = await catchUp(transaction, this.#context.progress);
    this.#start ??= head.sequence;
    const held = await transaction.sequencesOf(events.map(({ id }) => id));
    const known = await transaction.recordsWithEvents([...new Set(events.map(({ record }) => record))]);
    const touched = new Map<string, { events: LogEvent[]; sequence: number }>();
    const types = new Map(events.map((event) => [event.record, event.type]));
    for (const [record, type] of types) if (known.has(record)) await this.#look(transaction, record, type);

    let [last, twin] = [head.sequence, false];
    for (const event of events) {
      if (held.has(event.id)) continue;
      const added = await this.#admitted(transaction, { ...event, workspace: head.workspace });
      held.set(event.id, (last = await transaction.append(added)));
      const history = touched.get(event.record)?.events ?? [];
      history.push(added);
      touched.set(event.record, { events: history, sequence: last });
      twin ||= event.origin === head.origin;
    }
    // A clone of this whole machine, or this home before it was rolled back, has written as the same origin.
    if (twin) await transaction.renewOrigin();
    for (const [record, type] of types) await this.#purgePart(transaction, record, type);
    for (const [record, { events: history, sequence }] of touched) {
      // Reading back what was just appended would take longer than all the rest.
      const whole =
        known.has(record) || this.purged.has(record) ? undefined : foldEvents(inLogOrder(history), sequence);
      if (whole) await project(transaction, whole.type, undefined, whole);
      else await indexRecord(transaction, record, sequence);
    }
    await transaction.markIndexed(last);
    this.added += last - head.sequence;
    return events.map(({ id }) => held.get(id)!);
  }

  /** Call it also after a failure: what was merged by then stays. */
  async finish(): Promise<void> {
    const { ports, store } = this.#context;
    if (this.added > 0) await notify(this.#context, "afterWrite", this.#toScrub.size > 0);
    if (this.#toScrub.size > 0) ports.files.dropHookNotes();
    for (const [record, what] of this.#toScrub) await store.scrub(record, ...what);
    this.#toScrub.clear();
  }

  async #look(transaction: Transaction, record: string, eventType: string): Promise<void> {
    const [filed, type] = [await transaction.record(record), recordTypeOf(eventType)];
    if (!filed || filed.state.type !== type?.name) return;
    if (type.listing(filed.state).status === "purged") this.purged.add(record);
    else if (filed.sequence <= this.#start! && !this.lostBefore.has(record))
      this.lostBefore.set(record, (filed.state as RecordState & Edited).lost ?? []);
  }

  /** For a record that is purged in parts: whichever of a purge and what it covers arrives last. */
  async #purgePart(transaction: Transaction, record: string, eventType: string): Promise<void> {
    const type = recordTypeOf(eventType);
    if (!type?.purgedIn) return;
    const heldText = await blankPart(transaction, type, record);
    const blank = await blankEvents(transaction, record);
    if (blank.length > 0) this.purged.add(record);
    if (heldText) this.#toScrub.set(record, [type.purgedBy!, blank]);
  }

  /** What was purged here never comes back, and a purge that arrives takes effect. */
  async #admitted(transaction: Transaction, event: LogEvent): Promise<LogEvent> {
    const { purgedBy: purge, purgedIn } = recordTypeOf(event.type) ?? {};
    if (purgedIn) return event;
    if (event.type === purge) {
      const known = await transaction.eventsOf(event.record);
      if (known.some((other) => other.event.type !== purge && other.event.payload !== null)) {
        await transaction.blank(event.record, purge);
        this.#toScrub.set(event.record, [purge]);
      }
      this.purged.add(event.record);
    }
    if (purge === undefined || event.type === purge || !this.purged.has(event.record)) return event;
    return {
      ...event,
      payload: null,
      idempotency: event.idempotency && { ...event.idempotency, request: null },
    };
  }
}
