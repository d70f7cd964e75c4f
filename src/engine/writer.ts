import { monotonicFactory } from "ulid";
import type { Actor } from "../core/actors.js";
import { tick } from "../core/clock.js";
import { RookeryError } from "../core/errors.js";
import { type Change, EVENT_FORMAT, type EventSource, type LogEvent } from "../core/events.js";
import { Proposed } from "../core/proposed.js";
import { advance, type RecordState, type RecordType } from "../core/records.js";
import { quote } from "../core/text.js";
import type { LogHead, Snapshot, Transaction } from "../store/port.js";
import { notify } from "./extension-points.js";
import { upToDate } from "./indexes/under-way.js";
import type { Authorship, Context, Writer } from "./operation.js";
import { project } from "./projector.js";
import { NO_CHANGE, recordTypeNamed } from "./record-types.js";
import { catchUp } from "./replay.js";

/** A call that came with an idempotency key. */
export interface Request {
  readonly key: string;
  readonly digest: string;
}

/** The one way an event is made. See `Context.write`. */
export async function write<Result>(
  context: Context,
  work: (writer: Writer) => Promise<Result>,
  call: Request | undefined,
  step = 0,
): Promise<Result> {
  try {
    return await transact(context, work, call, step);
  } catch (error) {
    if (error instanceof Proposed) await transact(context, (writer) => writer.propose(error), undefined, 0);
    throw error;
  }
}

function transact<Result>(
  context: Context,
  work: (writer: LogWriter) => Promise<Result>,
  call: Request | undefined,
  step: number,
): Promise<Result> {
  // Keys are trimmed, so no caller's own key can end in a space as a later step's does.
  const request = call && step > 0 ? { ...call, key: `${call.key} step ${step} ` } : call;
  const source = context.scope.source();
  context.hosted?.admitWrite();
  return context.store.write(async (begun) => {
    const head = await catchUp(begun, context.progress);
    const transaction = await upToDate(begun, head);
    const earlier = request && (await replay<Result>(transaction, context.principal.actor, request));
    if (earlier) return earlier.result;
    await notify(context, "beforeWrite", transaction);

    const writer = new LogWriter(transaction, head, context, source);
    const result = await work(writer);
    await notify(context, "beforeCommit", writer.changes);
    await writer.finish(request, result);
    return result;
  });
}

export async function replay<Result>(
  snapshot: Snapshot,
  actor: Actor,
  request: Request,
): Promise<{ result: Result } | undefined> {
  const receipt = await snapshot.receipt(actor, request.key);
  if (!receipt) return undefined;
  if (receipt.request === null || receipt.request === request.digest)
    return { result: receipt.result as Result };
  throw new RookeryError(
    "idempotency_conflict",
    `The idempotency key ${quote(request.key)} was already used for a different request.`,
    "Use a new key, or repeat the first request exactly.",
  );
}

class LogWriter implements Writer {
  readonly transaction: Transaction;
  readonly changes: Change[] = [];
  readonly #context: Context;
  readonly #head: LogHead;
  readonly #source?: EventSource;
  readonly #time: string;
  readonly #ulid = monotonicFactory();
  #clock: string;
  #counter: number;
  #lastSequence?: number;

  constructor(transaction: Transaction, head: LogHead, context: Context, source: EventSource | undefined) {
    this.transaction = transaction;
    this.#context = context;
    this.#head = head;
    this.#source = source;
    this.#time = context.now.toISOString();
    this.#clock = head.clock;
    this.#counter = head.counter;
  }

  newId(): string {
    return this.#ulid(this.#context.now.getTime());
  }

  async commit<State extends RecordState, Of extends Change>(
    type: RecordType<State, Of>,
    record: State | string,
    changes: readonly Of[],
    by?: Authorship,
  ): Promise<State> {
    const [id, before] = typeof record === "string" ? [record, undefined] : [record.id, record];
    let state = before;
    let sequence: number | undefined;
    for (const change of changes) {
      const event = this.#event(id, (state?.version ?? 0) + 1, change, by);
      sequence = this.#lastSequence = await this.transaction.append(type.packing?.packed(event) ?? event);
      state = advance(type, state, event);
      this.changes.push(change);
    }
    if (!state) throw new Error(`no change creates ${type.name} ${id}`);
    if (sequence === undefined) return state;
    const { principal } = this.#context;
    type.guard?.(before, state, by ? [] : changes, principal);
    return project(this.transaction, type, before, { state, sequence }, (old, next) =>
      type.guard?.(old, next, [], principal),
    );
  }

  /** Logs changes that a guard has refused. The record's own rules hold them back. */
  async propose({ record, changes }: Proposed): Promise<void> {
    const { state } = (await this.transaction.record(record))!;
    const by = { actor: this.#context.principal.actor, time: this.#time, source: this.#source };
    await this.commit(recordTypeNamed(state.type), state, changes, by);
  }

  async finish(request: Request | undefined, result: unknown): Promise<void> {
    if (request) {
      // Even "nothing to do" is noted: once the record has moved on, a retry would do something.
      this.#lastSequence ??= await this.transaction.append(
        this.#event(this.newId(), 1, { type: NO_CHANGE, payload: {} }),
      );
      await this.transaction.attachReceipt(this.#lastSequence, {
        key: request.key,
        request: request.digest,
        result,
      });
    }
    if (this.#lastSequence !== undefined) await this.transaction.markIndexed(this.#lastSequence);
  }

  #event<Of extends Change>(record: string, version: number, change: Of, by?: Authorship): LogEvent<Of> {
    this.#clock = tick(this.#clock, this.#context.now.getTime());
    this.#counter += 1;
    return {
      id: this.newId(),
      format: EVENT_FORMAT,
      workspace: this.#head.workspace,
      record,
      version,
      actor: this.#context.principal.actor,
      time: this.#time,
      origin: this.#head.origin,
      counter: this.#counter,
      clock: this.#clock,
      source: this.#source,
      ...by,
      ...change,
    };
  }
}
