import { loadOperation, type OperationName, type ResultOf, type Service } from "../../app.js";
import type { Actor } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { isPlainObject } from "../../core/objects.js";
import { cleanAgentInput } from "../../engine/agent-input.js";
import { Calls } from "../../engine/calls.js";
import { parseInput } from "../../engine/input.js";
import type { Progress } from "../../engine/operation.js";
import type { RemoteCall } from "../../engine/remote.js";
import { runUnchecked } from "../../engine/unchecked.js";
import type { Workplace } from "../../engine/workplace.js";
import type { TeamResultOf } from "../../features/team/table.js";
import { bearerFor } from "./acting.js";
import { checkedBackend } from "./address.js";
import type { Backend } from "./backend.js";
import { type Bearer, ServerConnection } from "./connection.js";
import { runServed, type ServerLine } from "./served.js";

export interface RemoteHost {
  readonly backend: Backend;
  readonly token?: string;
  readonly actor: Actor;
  /** See `Principal.unconfirmed`. */
  readonly unconfirmed?: boolean;
  readonly workplace: Workplace;
  readonly registers: boolean;
  readonly wordsOnly?: boolean;
  /** See `CallBody.as`. */
  readonly as?: string;
  readonly patienceMs?: number;
  readonly progress?: Progress;
  /** A service whose log is in memory, for the operations that are about files. */
  readonly scratch: () => Service;
}

type Spot = Pick<RemoteHost, "workplace" | "as" | "scratch">;

/** Runs operations on a server. */
export class RemoteService implements Service {
  readonly #host: RemoteHost;
  readonly #link: ServerConnection;
  readonly #calls = new Calls();
  readonly #closing = new AbortController();
  #bearer: Bearer;

  constructor(host: RemoteHost) {
    if (host.actor.kind === "system")
      throw new RookeryError(
        "forbidden",
        "A server knows only members and their agents.",
        "Act as an agent.",
      );
    this.#host = host;
    this.#link = new ServerConnection(checkedBackend(host.backend), host.patienceMs);
    this.#bearer = this.#bearerThat(host.registers);
  }

  run<Name extends OperationName>(name: Name, input?: unknown): Promise<ResultOf<Name>> {
    return this.#calls.run(() => this.#call(name, input));
  }

  /** The same actor somewhere else. It shares this one's credential, and stops waiting when this one closes. */
  beside(other: Spot): Pick<Service, "run"> {
    return { run: (name, input?: unknown) => this.#calls.run(() => this.#call(name, input, other)) };
  }

  async register(): Promise<void> {
    if (this.#host.actor.kind !== "agent") return;
    if (!this.#host.registers) this.#bearer = this.#bearerThat(true);
    await this.#bearer();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#calls.close();
  }

  #bearerThat(creates: boolean): Bearer {
    const { actor, registers: implied, token } = this.#host;
    return bearerFor(this.#link, {
      agent: actor.kind === "agent" ? actor.id : undefined,
      implied,
      creates,
      token,
    });
  }

  whoami(): Promise<TeamResultOf<"whoami">> {
    return this.#link.call(this.#bearer, "whoami");
  }

  /** The server would clean an agent's input too. This way it is not even sent, nor written to a persona's file. */
  async #call(name: OperationName, given: unknown, spot: Spot = this.#host): Promise<unknown> {
    const operation = await loadOperation(name);
    const { input, addNotices } = await cleanAgentInput(this.#host.actor, operation, given);
    const call = this.#callAt(spot, name);
    const run = operation.remote?.run;
    if (!run) return addNotices(await call.onServer(name, input));
    return addNotices(await run(call, isPlainObject(input) ? input : parseInput(operation.fields, input)));
  }

  #callAt({ workplace, as, scratch }: Spot, name: OperationName): RemoteCall {
    const { actor, unconfirmed, wordsOnly, progress = () => {} } = this.#host;
    const { backend } = this.#link;
    const line: ServerLine = {
      link: this.#link,
      bearer: this.#bearer,
      workplace,
      wordsOnly,
      unconfirmed,
      as,
      closing: this.#closing.signal,
      locally(one, input) {
        const service = scratch();
        return runUnchecked(service, one, input).finally(() => service.close());
      },
    };
    return {
      ...line,
      name,
      server: backend,
      scope: workplace.scopeFor({}),
      ports: workplace.ports,
      actor,
      progress,
      onServer: (one, input) => runServed(line, one, input),
      whoami: () => this.whoami(),
      async holdsSecret(payload) {
        const { screen } = await import("../../features/team/screen.js");
        return screen([{ type: "", payload }], backend.allow ?? []).then(
          () => false,
          () => true,
        );
      },
    };
  }
}
