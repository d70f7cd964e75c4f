import type { LogEvent } from "../core/events.js";
import type { RecordState } from "../core/records.js";
import type { Transaction } from "../store/port.js";
import { refreshViews } from "./agent-views/refresh.js";
import type { Context } from "./operation.js";
import { recordTypeOf } from "./record-types.js";
import { catchUp, indexAfter } from "./replay.js";

/** Takes events from elsewhere into the log, batch by batch. Restores and syncs both come through here. */
export class Merger {
  added = 0;
  /** The purged records that were met, whose text may still be where the events came from. */
  readonly purged = new Set<string>();
  /** For records that were here before: the events that had lost a race by then. */
  readonly lostBefore = new Map<string, readonly string[]>();
  readonly #context: Context;
  readonly #toScrub = new Map<string, string>();
  #start?: number;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Gives each event's sequence in this log, whether it is new or was held already. */
  async merge(transaction: Transaction, events: readonly LogEvent[]): Promise<number[]> {
    const head = await catchUp(transaction, this.#context.progress);
    this.#start ??= head.sequence;
    const sequences = [];
    const seen = new Set<string>();
    let [last, twin] = [head.sequence, false];
    for (const event of events) {
      const purge = recordTypeOf(event.type)?.purgedBy;
      if (purge !== undefined && !seen.has(event.record)) await this.#look(transaction, event);
      seen.add(event.record);
      const held = await transaction.sequenceOf(event.id);
      sequences.push(
        held ?? (last = await this.#append(transaction, { ...event, workspace: head.workspace }, purge)),
      );
      twin ||= held === undefined && event.origin === head.origin;
    }
    // A clone of this whole machine, or this home before it was rolled back, has written as the same origin.
    if (twin) await transaction.renewOrigin();
    await indexAfter(transaction, head.sequence, last, () => {});
    this.added += last - head.sequence;
    return sequences;
  }

  /** Call it also after a failure: what was merged by then stays. */
  async finish(): Promise<void> {
    const { workplace, store } = this.#context;
    if (this.added > 0) await refreshViews(this.#context, this.#toScrub.size > 0);
    if (this.#toScrub.size > 0) workplace.dropHookNotes();
    for (const [record, keep] of this.#toScrub) await store.scrub(record, keep);
    this.#toScrub.clear();
  }

  async #look(transaction: Transaction, { record, type }: LogEvent): Promise<void> {
    const filed = await transaction.record(record);
    const rules = recordTypeOf(type)!;
    if (filed?.state.type !== rules.name) return;
    if (rules.listing(filed.state).status === "purged") this.purged.add(record);
    else if (filed.sequence <= this.#start! && !this.lostBefore.has(record))
      this.lostBefore.set(record, (filed.state as RecordState & { lost?: string[] }).lost ?? []);
  }

  /** What was purged here never comes back, and a purge that arrives takes effect. */
  async #append(transaction: Transaction, event: LogEvent, purge: string | undefined): Promise<number> {
    if (event.type === purge) {
      const known = await transaction.eventsOf(event.record);
      if (known.some((other) => other.event.type !== purge && other.event.payload !== null)) {
        await transaction.blank(event.record, purge);
        this.#toScrub.set(event.record, purge);
      }
      this.purged.add(event.record);
    }
    if (event.type === purge || !this.purged.has(event.record)) return transaction.append(event);
    return transaction.append({
      ...event,
      payload: null,
      idempotency: event.idempotency && { ...event.idempotency, request: null },
    });
  }
}
