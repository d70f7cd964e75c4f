import { loadOperation, type OperationName, type ResultOf, type Service } from "../../app.js";
import { type Actor, actorName, localPrincipal } from "../../core/actors.js";
import { asRookeryError, hasCode, RookeryError } from "../../core/errors.js";
import { isPlainObject } from "../../core/objects.js";
import { cleanAgentInput } from "../../engine/agent-input.js";
import { Calls } from "../../engine/calls.js";
import { type Progress, requireHuman } from "../../engine/operation.js";
import { runUnchecked } from "../../engine/unchecked.js";
import type { Workplace } from "../../engine/workplace.js";
import type { TeamResultOf } from "../../features/team/table.js";
import { isServed } from "../api/protocol.js";
import { bearerFor } from "./acting.js";
import { checkedBackend } from "./address.js";
import type { Backend } from "./backend.js";
import { type Bearer, ServerConnection } from "./connection.js";
import { type RemoteCall, runServed } from "./served.js";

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

/** Runs the table's operations on a server. */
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

  /** The server would clean an agent's input too. This way it is not even sent, nor written to a persona's file. */
  async #call(name: OperationName, given: unknown, spot: Spot = this.#host): Promise<unknown> {
    const { input, addNotices } = await cleanAgentInput(this.#host.actor, await loadOperation(name), given);
    return addNotices(await this.#route(name, input, spot));
  }

  async #route(name: OperationName, input: unknown, { workplace, as, scratch }: Spot): Promise<unknown> {
    const { progress = () => {} } = this.#host;
    const line: RemoteCall = {
      link: this.#link,
      bearer: this.#bearer,
      workplace,
      scope: workplace.scopeFor({}),
      wordsOnly: this.#host.wordsOnly,
      unconfirmed: this.#host.unconfirmed,
      as,
      closing: this.#closing.signal,
      locally(one, given) {
        const service = scratch();
        return runUnchecked(service, one, given).finally(() => service.close());
      },
    };
    const flags = isPlainObject(input) ? input : {};
    if (name === "rememberMany") return (await import("../../features/memory/remember-in-parts.js")).rememberInParts(line, input, progress);
    if (name === "changes" && flags.wait && (flags.after ?? flags.news) === undefined)
      return this.#waitForChanges(line, flags);
    if (name === "sync" && flags.keep === undefined) return this.#mergePages(line);
    if (name === "doctor" || name === "repair") return this.#diagnose();
    // The server embeds by itself, and whoever runs it chooses the model.
    if (name === "semantic.catchUp" && flags.ifIdle) return { embedded: 0, refused: 0, pending: 0 };
    if (name === "semantic.on" && flags.anyway) return runServed(line, "semantic.status", {});
    if (name === "export.files")
      return this.#host.actor.kind === "human" && as === undefined
        ? line.locally(name, input)
        : { events: [] };
    if (name.startsWith("persona.")) return this.#changePersonas(line, name, input);
    if (name === "project.trust") return this.#trust(line, flags);
    if (name === "project.on" && as === undefined) await this.#trustIfHuman(line);
    if (!isServed(name)) throw notWithServer(name);
    const result = await runServed(line, name, input);
    if (name.endsWith("purge")) workplace.ports.files.dropHookNotes();
    if (name !== "project.on") return result;
    // The result holds what the server asked for, also where the first answer was lost. Only git here can tell what comes of it.
    const wanted = (result as ResultOf<"project.on">).tracked ? "track" : "hide";
    return { ...(result as object), tracked: await line.scope.checkout()?.tracking(wanted) };
  }

  /** From a fixed place in the log, so that a retry, as after a token's renewal, misses nothing. */
  async #waitForChanges(line: RemoteCall, input: object): Promise<unknown> {
    const now = await runServed(line, "changes", { ...input, wait: undefined, limit: 1 });
    return runServed(line, "changes", { ...input, after: (now as ResultOf<"changes">).watermark });
  }

  /** Trust is this machine's to give, and no answer of a server gives it. */
  async #trust(line: RemoteCall, flags: Record<string, unknown>): Promise<unknown> {
    const { actor } = this.#host;
    // The token may be an agent's.
    const acting = actor.kind === "human" && !flags.revoke ? (await this.whoami()).actor : actor;
    requireHuman({ principal: localPrincipal(acting) }, "change whether a project is trusted");
    return line.locally("project.trust", flags);
  }

  async #trustIfHuman(line: RemoteCall): Promise<void> {
    const { trustsBySwitchingOn } = await import("../../features/pages/trust.js");
    if (
      trustsBySwitchingOn(this.#host, line.scope.checkout()) &&
      (await this.whoami()).actor.kind === "human"
    )
      await line.locally("project.trust");
  }

  /** A persona is a file here, and an agent there. */
  async #changePersonas(line: RemoteCall, name: OperationName, input: unknown): Promise<unknown> {
    const result = await line.locally(name, input);
    if (name !== "persona.new" && name !== "persona.add") return result;
    // The first summons makes it too.
    await runServed(line, "agent.create", { id: (result as { id: string }).id }).catch((error: unknown) => {
      if (!hasCode(error, "already_exists", "forbidden", "unreachable")) throw error;
    });
    return result;
  }

  /** Records are everyone's as soon as they are written. Only the files of pages can be behind. */
  async #mergePages(line: RemoteCall): Promise<ResultOf<"sync">> {
    const folder = line.scope.checkout()?.pages();
    const read = (): Map<string, string> => {
      const pages = line.scope.checkout()?.pages();
      return new Map(pages?.exists ? pages.read().files.map(({ name, text }) => [name, text]) : []);
    };
    const before = read();
    const merged = (await runServed(line, "page.merge", {})) as ResultOf<"page.merge">;
    const after = read();
    const changedFiles = [...new Set([...before.keys(), ...after.keys()])].filter(
      (name) => before.get(name) !== after.get(name),
    );
    const report = {
      keep: this.#link.backend.workspace,
      folder: folder?.path ?? "",
      committed: false,
      pushed: false,
      arrived: [],
      retired: [],
      shared: [],
      held: [],
      heldCount: 0,
      races: [],
      skipped: [],
    };
    return {
      keeps: [{ ...report, ...merged, receivedFiles: changedFiles.length, changedFiles }],
      others: [],
    };
  }

  whoami(): Promise<TeamResultOf<"whoami">> {
    return this.#link.call(this.#bearer, "whoami");
  }

  async #diagnose(): Promise<ResultOf<"doctor">> {
    const { url, workspace } = this.#link.backend;
    const check = await this.whoami().then(
      ({ actor }) => ({ ok: true, detail: `${url} takes you for ${actorName(actor)} in ${workspace}` }),
      (error: unknown) => ({ ok: false, detail: asRookeryError(error).message }),
    );
    return { ok: check.ok, checks: [{ name: "server", ...check }] };
  }
}

function notWithServer(name: OperationName): RookeryError {
  const nextStep = name.startsWith("semantic.")
    ? "Whoever runs the server chooses that, with `rookery serve --semantic`."
    : "Name a local home with --home, or go back to this one's own with `rookery backend use local`.";
  return new RookeryError(
    "local_only",
    `"${name.replace(".", " ")}" is for a local home, and this one uses a server.`,
    nextStep,
  );
}
