import type { OperationName, ResultOf, Service } from "../app.js";
import type { Principal } from "../core/actors.js";
import { digest } from "../core/digest.js";
import { asRookeryError, hasCode, RookeryError } from "../core/errors.js";
import type { Archive, Store } from "../store/port.js";
import { cleanAgentInput } from "./agent-input.js";
import { CallStore, isUnwritable } from "./call-store.js";
import { Calls } from "./calls.js";
import { notify } from "./extension-points.js";
import { type Feature, loadRecordTypes, operationIn } from "./feature.js";
import { RebuildHelper } from "./indexes/helper.js";
import { readCurrent } from "./indexes/read.js";
import { parseInput } from "./input.js";
import type { Context, Hosted, Progress, Writer } from "./operation.js";
import type { Workplace } from "./workplace.js";
import type { Request } from "./writer.js";

export interface Host {
  readonly features: readonly Feature[];
  readonly store: Store & Archive;
  readonly principal: Principal;
  readonly workplace: Workplace;
  readonly clock: () => Date;
  readonly progress?: Progress;
  /** An unknown agent is created on its first call, not refused. */
  readonly registers?: boolean;
  readonly hosted?: Hosted;
  /** It shows a person what their agent would get, so it runs only reads, and they leave no trace. */
  readonly onlyLooks?: boolean;
  /** Ends a call's waiting. */
  readonly isOver?: () => boolean;
}

/** Runs the features' operations on a store. */
export class StoreService implements Service {
  readonly #host: Host;
  readonly #calls = new Calls();
  readonly #rebuilds = new RebuildHelper((work) => this.perform(work));
  /** The host's, until an agent's alias is resolved. */
  #principal: Principal;
  #admitted = false;
  /** `register` failed, so each call tries again. */
  #isUnregistered = false;

  constructor(host: Host) {
    this.#host = host;
    this.#principal = host.principal;
    // A server made the agent along with its token.
    this.#admitted = host.hosted !== undefined;
  }

  run<Name extends OperationName>(name: Name, input?: unknown): Promise<ResultOf<Name>> {
    return this.#calls.run(() => this.#call(name, input));
  }

  /** For a host's own work, which is no operation. */
  async perform<Result>(work: (context: Context) => Promise<Result>): Promise<Result> {
    await loadRecordTypes(this.#host.features);
    return this.#within(undefined, work);
  }

  /** Creates the acting agent if it is new. A store that cannot be written to stays open for reading. */
  async register(): Promise<void> {
    this.#isUnregistered = (await this.#register()) !== undefined;
  }

  /** Calls that are under way finish first. One that is only waiting for changes stops waiting. */
  async close(): Promise<void> {
    await this.#calls.close();
    await this.#rebuilds.close();
    await this.#host.store.close();
  }

  async #call(name: OperationName, given: unknown): Promise<unknown> {
    const operation = await operationIn(this.#host.features, name);
    if (this.#host.onlyLooks && !operation.readOnly) throw onlyLooking();
    const cleaned = await cleanAgentInput(this.#principal.actor, operation, given);
    const input: Record<string, unknown> = parseInput(operation.fields, cleaned.input);
    const { idempotencyKey: key, ...content } = input;
    const request = typeof key === "string" ? { key, digest: digest([name, content]) } : undefined;
    if (!operation.statesOnly) await loadRecordTypes(this.#host.features);
    if (!operation.forRepair) await this.#admit(operation.readOnly);
    return this.#within(
      request,
      async (context) => {
        const call = { name, operation, input };
        // What is written here must not turn a read to a copy of the store, so it gets a context of its own.
        const writeAside: Context["writeAside"] = (writing) => this.perform((own) => own.writeAside(writing));
        await notify({ ...context, writeAside }, "beforeCall", call);
        const result = await operation.run(context, input);
        return cleaned.addNotices(withWarnings(result, await notify(context, "afterCall", call)));
      },
      this.#host.workplace.scopeFor(input),
      operation.readOnly && !operation.forRepair,
    );
  }

  /** Gives the reason if the agent is new and cannot be created now. */
  async #register(): Promise<RookeryError | undefined> {
    try {
      await this.#within(undefined, (context) => notify(context, "registerAgent"));
      return undefined;
    } catch (error) {
      if (hasCode(error, "already_exists")) return undefined;
      if (hasCode(error, "newer_format", "damaged", "busy") || isUnwritable(error)) return error;
      throw asRookeryError(error);
    }
  }

  async #admit(onlyReads: boolean): Promise<void> {
    if (this.#admitted || this.#principal.actor.kind !== "agent") return;
    const refusal = this.#host.registers || this.#isUnregistered ? await this.#register() : undefined;
    // It reads as what it would be: a new agent, with nothing of its own.
    if (refusal && onlyReads) return;
    if (refusal) throw refusal;
    const admit = this.#host.features.find(({ admitAgent }) => admitAgent)?.admitAgent;
    const actor = await this.#within(
      undefined,
      async (context) => (await admit?.(context)) ?? context.principal.actor,
      undefined,
      onlyReads,
    ).catch((error: unknown) => {
      throw hasCode(error, "not_found") && this.#host.store.isReadOnly() ? cannotBeAdded(error) : error;
    });
    this.#principal = { ...this.#principal, actor };
    this.#admitted = true;
  }

  /** Gives `work` a context, and afterwards tells the features if it wrote. */
  async #within<Result>(
    request: Request | undefined,
    work: (context: Context) => Promise<Result>,
    scope = this.#host.workplace.scopeFor(),
    onlyReads = false,
  ): Promise<Result> {
    const store = new CallStore(this.#host.store, onlyReads);
    const { features, clock, hosted, isOver, onlyLooks, progress = () => {} } = this.#host;
    const principal = this.#principal;
    let wrote = false;
    const write = async <Written>(
      writing: (writer: Writer) => Promise<Written>,
      asked?: Request,
      step?: number,
    ): Promise<Written> => {
      if (onlyLooks) throw onlyLooking();
      await loadRecordTypes(features);
      const writer = await import("./writer.js");
      const result = await store.writing(() => writer.write(context, writing, asked, step));
      wrote = !store.isCopy;
      return result;
    };
    const context: Context = {
      features,
      principal,
      now: clock(),
      scope,
      ports: this.#host.workplace.ports,
      get store() {
        return store.current;
      },
      progress,
      hosted,
      onlyLooks,
      isClosing: () => this.#calls.closed || isOver?.() === true,
      read: (reading) => readCurrent(context, reading, store, () => this.#rebuilds.notice()),
      write: (writing, step) => write(writing, request, step),
      writeAside: (writing) => write(writing),
      earlier: async <Earlier>() => {
        if (!request) return undefined;
        const { replay } = await import("./writer.js");
        return (await context.read((snapshot) => replay<Earlier>(snapshot, principal.actor, request)))
          ?.result;
      },
    };
    try {
      return await work(context);
    } finally {
      // What fails here is left for the next write, and for `doctor` to report.
      if (wrote) await notify(context, "afterWrite", false);
      await store.close();
    }
  }
}

function cannotBeAdded({ code, problem }: RookeryError): RookeryError {
  return new RookeryError(
    code,
    problem,
    "This home is read-only here, so none can be added. Act as one that `rookery agent list` shows.",
  );
}

function onlyLooking(): RookeryError {
  return new RookeryError("forbidden", "A call that is made as an agent can only read.", 'Leave out "as".');
}

function withWarnings(result: unknown, more: readonly string[]): unknown {
  if (more.length === 0) return result;
  const { warnings = [] } = result as { warnings?: readonly string[] };
  return { ...(result as object), warnings: [...warnings, ...more] };
}
