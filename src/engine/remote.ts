import type { OperationName, ResultOf } from "../app.js";
import type { Actor } from "../core/actors.js";
import { RookeryError } from "../core/errors.js";
import type { Need } from "./needs.js";
import type { Progress } from "./operation.js";
import type { Ports, Scope } from "./workplace.js";

/** What an operation asks of the client in a home that uses a server. */
export interface RemoteRules {
  /** What the server is sure to ask for, which is then sent with the first request. */
  readonly needs?: readonly Need[];
  /** Outside git, the server is told the working directory. */
  readonly sendsFolder?: boolean;
  /** Its `files` are looked up, in the neighbouring projects too, and not anchored. */
  readonly looksUpFiles?: boolean;
  /** It anchors a memory anew, so the server is told the new hashes of its files. */
  readonly sendsHashes?: boolean;
  /** Someone waits for it, so checking files may take only a moment. */
  readonly hurried?: boolean;
  /** Afterwards the hooks' notes on this machine are dropped, since they may quote what it erased. */
  readonly erases?: boolean;
  /** Runs it, where that is more or less than one call to the server. The input is not checked yet. */
  readonly run?: (call: RemoteCall, input: Record<string, unknown>) => Promise<unknown>;
}

/** One call in a home that uses a server. */
export interface RemoteCall {
  readonly name: OperationName;
  readonly server: { readonly url: string; readonly workspace: string };
  readonly actor: Actor;
  /** See `Principal.unconfirmed`. */
  readonly unconfirmed?: boolean;
  /** The agent as whom a human only looks. */
  readonly as?: string;
  /** Of the call as a whole. A request that names files may be about another project. */
  readonly scope: Scope;
  readonly ports: Ports;
  readonly progress: Progress;
  onServer<Name extends OperationName>(name: Name, input: unknown): Promise<ResultOf<Name>>;
  /** Runs an operation on this machine's files alone, with a log that is then thrown away. */
  locally<Name extends OperationName>(name: Name, input?: unknown): Promise<ResultOf<Name>>;
  /** Whom the server takes the caller for. The token may be an agent's. */
  whoami(): Promise<{ actor: Actor }>;
  /** Whether the server would refuse this as a secret. */
  holdsSecret(payload: object): Promise<boolean>;
}

/** For an operation that is about files, which stay on this machine. */
export const RUNS_LOCALLY: RemoteRules = {
  run: (call, input): Promise<unknown> => call.locally(call.name, input),
};

export function notWithServer(
  name: string,
  nextStep = "Name a local home with --home, or go back to this one's own with `rookery backend use local`.",
): RookeryError {
  return new RookeryError(
    "local_only",
    `"${name.replace(".", " ")}" is for a local home, and this one uses a server.`,
    nextStep,
  );
}
