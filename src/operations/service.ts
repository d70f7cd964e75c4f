import { agentRecordId } from "../agents/identity.js";
import type { Principal } from "../core/actors.js";
import { digest } from "../core/digest.js";
import { asRookeryError, hasCode, RookeryError } from "../core/errors.js";
import type { Archive, Snapshot, Store } from "../store/port.js";
import { findAgent } from "./find.js";
import { parseInput } from "./input.js";
import type { Context, Progress } from "./operation.js";
import { RULES_VERSION } from "./rules-version.js";
import { loadOperation, type OperationName, type ResultOf, type Service } from "./table.js";
import type { Workplace } from "./workplace.js";
import type { Request } from "./writer.js";

export interface Host {
  readonly store: Store & Archive;
  readonly principal: Principal;
  readonly workplace: Workplace;
  readonly clock: () => Date;
  readonly progress?: Progress;
  /** An unknown agent is created on its first call, not refused. */
  readonly registers?: boolean;
}

/** Runs the table's operations on a store. */
export class StoreService implements Service {
  readonly #host: Host;
  readonly #running = new Set<Promise<unknown>>();
  #admitted = false;
  #closed = false;

  constructor(host: Host) {
    this.#host = host;
  }

  async run<Name extends OperationName>(name: Name, input?: unknown): Promise<ResultOf<Name>> {
    if (this.#closed) throw new RookeryError("wrong_state", "This Rookery is closed.", "Open it again.");
    const call = this.#call(name, input);
    this.#running.add(call);
    try {
      return (await call) as ResultOf<Name>;
    } catch (error) {
      throw asRookeryError(error);
    } finally {
      this.#running.delete(call);
    }
  }

  /** Creates the acting agent if it is new. A store that cannot be written to stays open for reading. */
  async register(): Promise<void> {
    const { actor } = this.#host.principal;
    const context = this.#context();
    try {
      if (await context.read((snapshot) => this.#isKnown(snapshot))) return;
      await (await loadOperation("agent.create")).run(context, { id: actor.id });
    } catch (error) {
      if (!hasCode(error, "already_exists", "newer_format", "damaged")) throw asRookeryError(error);
    }
  }

  /** Calls that are under way finish first. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#running);
    await this.#host.store.close();
  }

  async #call(name: OperationName, given: unknown): Promise<unknown> {
    const operation = await loadOperation(name);
    const input: Record<string, unknown> = parseInput(operation.fields, given);
    const { idempotencyKey: key, ...content } = input;
    const context = this.#context(
      typeof key === "string" ? { key, digest: digest([name, content]) } : undefined,
    );
    const { actor } = this.#host.principal;
    if (actor.kind === "agent" && !this.#admitted && !operation.forRepair) {
      if (this.#host.registers) await this.register();
      await context.read((snapshot) => findAgent(context, snapshot, actor.id));
      this.#admitted = true;
    }
    return operation.run(context, input);
  }

  async #isKnown(snapshot: Snapshot): Promise<boolean> {
    const { actor } = this.#host.principal;
    return actor.kind !== "agent" || (await snapshot.record(agentRecordId(actor.id))) !== undefined;
  }

  #context(request?: Request): Context {
    const { store, principal, workplace, clock, progress = () => {} } = this.#host;
    const context: Context = {
      principal,
      now: clock(),
      workplace,
      store,
      progress,
      read: (work) => readCurrent(context, work),
      write: async (work, step) => (await import("./writer.js")).write(context, work, request, step),
      writeAside: async (work) => (await import("./writer.js")).write(context, work, undefined),
      earlier: async <Result>() => {
        if (!request) return undefined;
        const { replay } = await import("./writer.js");
        return (await context.read((snapshot) => replay<Result>(snapshot, principal.actor, request)))?.result;
      },
    };
    return context;
  }
}

async function readCurrent<Result>(
  context: Context,
  work: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  const { store } = context;
  const first = await store.read(async (snapshot) => {
    const head = await snapshot.head();
    const usable = head.rulesVersion === RULES_VERSION;
    return usable && head.indexed === head.sequence ? { result: await work(snapshot) } : { usable };
  });
  if (!("usable" in first)) return first.result;

  const { catchUp } = await import("./replay.js");
  try {
    await store.write((transaction) => catchUp(transaction, context.progress));
  } catch (error) {
    // An event that cannot be understood stops writes. What came before it can still be read.
    if (!first.usable || !hasCode(error, "newer_format", "damaged")) throw error;
  }
  return store.read(work);
}
