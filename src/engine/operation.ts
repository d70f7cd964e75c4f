import { type Actor, isTeammate, oversees, type Principal } from "../core/actors.js";
import { requireConfirmed } from "../core/consent.js";
import { RookeryError } from "../core/errors.js";
import type { Change, Envelope } from "../core/events.js";
import type { RecordState, RecordType } from "../core/records.js";
import type { Archive, Snapshot, Store, Transaction } from "../store/port.js";
import type { Feature } from "./feature.js";
import type { Fields, Parsed } from "./fields.js";
import type { RemoteRules } from "./remote.js";
import type { Ports, Scope } from "./workplace.js";

/** One thing that Rookery does, defined once for every way in. */
export interface Operation<Of extends Fields = Fields, Result = unknown> {
  readonly summary: string;
  readonly fields: Of;
  readonly readOnly: boolean;
  /** A team's server may run it. Leave it out for what touches the files, git or models of the caller's machine. */
  readonly served?: boolean;
  /** The viewer on this machine may run it though no server does: it reads this machine's files, but takes no path. */
  readonly inViewer?: boolean;
  /** It is asked at each key that a person types, so the viewer drops the calls that a later one has overtaken. */
  readonly asTyped?: boolean;
  /** A server gives it ten times the usual time. */
  readonly takesLong?: boolean;
  /** What is special about it in a home that uses a server. */
  readonly remote?: RemoteRules;
  /** It must run when the indexes cannot be read, so the acting agent is not looked up first. */
  readonly forRepair?: boolean;
  /** It may run with no worker behind it, so it renews no lease. */
  readonly unattended?: boolean;
  /** It reads no events, so the rules of records need not be loaded for it. For what hooks call on every tool use. */
  readonly statesOnly?: boolean;
  run(context: Context, input: Parsed<Of>): Promise<Result>;
  /** For one that changes who a conversation speaks as: the persona from now on, or none. */
  personaAfter?(result: Result): string | undefined;
}

export function operation<Of extends Fields, Result>(
  definition: Operation<Of, Result>,
): Operation<Of, Result> {
  return definition;
}

/** All that a handler may touch. */
export interface Context {
  readonly features: readonly Feature[];
  readonly principal: Principal;
  /** One reading for the whole call. */
  readonly now: Date;
  readonly scope: Scope;
  readonly ports: Ports;
  /** For upkeep of the store itself. Everything else goes through `read` and `write`. */
  readonly store: Store & Archive;
  readonly progress: Progress;
  readonly hosted?: Hosted;
  /** It shows a person what their agent would get, so it must leave no trace. */
  readonly onlyLooks?: boolean;
  /** The caller wants to close, so nothing should go on waiting. */
  isClosing(): boolean;
  /** Reads with the indexes up to date. */
  read<Result>(work: (snapshot: Snapshot) => Promise<Result>): Promise<Result>;
  /**
   * Writes in one transaction. With an idempotency key the result is kept in the log and given to a
   * retry, so it must be JSON and hold no stored text. A call that writes in steps numbers them.
   */
  write<Result>(work: (writer: Writer) => Promise<Result>, step?: number): Promise<Result>;
  /** Writes what the caller did not ask for, such as a page's new text, so no retry is answered from it. */
  writeAside<Result>(work: (writer: Writer) => Promise<Result>): Promise<Result>;
  /** What `write` gave when this call was first made, if it is a retry. */
  earlier<Result>(): Promise<Result | undefined>;
}

/** What a server adds to a call. There the scope is only what the caller has told of it. */
export interface Hosted {
  readonly workspace: string;
  /** Throws if the call may not write, or not yet. */
  admitWrite(): void;
  /** The codes of findings that the caller holds to be no secrets. */
  readonly allowed: readonly string[];
  /** For a retry: when the call was first made. */
  readonly firstTried?: Date;
  /** For a retry: how long the earlier tries took, which a wait need not spend again. */
  readonly spentMs?: number;
  /** Resolves when the log has moved past this sequence, and at the latest after a second. Throws if the caller's rights have ended. */
  pause(sequence: number): Promise<void>;
}

export type Progress = (task: string, done: number, total?: number) => void;

export interface Writer {
  readonly transaction: Transaction;
  /** Appends changes to a record, given as its state or as a new id, and gives its state after them. */
  commit<State extends RecordState, Of extends Change>(
    type: RecordType<State, Of>,
    record: State | string,
    changes: readonly Of[],
    by?: Authorship,
  ): Promise<State>;
  newId(): string;
}

/** For an import, whose events are another's and from another time. Their place in the log's order is now. */
export type Authorship = Pick<Envelope, "actor" | "time" | "source">;

/** For a write that is more than one transaction and does no harm when repeated: keeps its result for a retry. */
export async function once<Result>(context: Context, work: () => Promise<Result>): Promise<Result> {
  const earlier = await context.earlier<Result>();
  if (earlier !== undefined) return earlier;
  const result = await work();
  return context.write(async () => result);
}

/** The name that a feed's cursors carry. On a server it has the workspace's, so that another's cursor skips nothing here. */
export function feedOf({ hosted }: Context, name: string): string {
  return hosted ? `${name} in ${hosted.workspace}` : name;
}

/** On a server, for what touches a record of `owner`'s for good, or with no owner one that is everyone's. */
export function requireOverseer({ principal }: Context, owner: Actor | undefined, action: string): void {
  if (!isTeammate(principal.actor.id) || oversees(principal, owner)) return;
  throw new RookeryError(
    "forbidden",
    `Only ${owner ? "its owner's human or " : ""}an admin can ${action}.`,
    "Ask them with a memo.",
  );
}

/** In a harness's shell the human must also confirm it, unless the act neither grants nor destroys. */
export function requireHuman(
  { principal }: Pick<Context, "principal">,
  action: string,
  { confirm = true } = {},
): void {
  if (principal.actor.kind !== "human")
    throw new RookeryError(
      "forbidden",
      `Only a human can ${action}.`,
      "Ask the user to run it in a terminal.",
    );
  if (confirm) requireConfirmed(principal, action);
}
