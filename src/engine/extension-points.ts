import type { Actor } from "../core/actors.js";
import type { Change } from "../core/events.js";
import type { RecordState } from "../core/records.js";
import type { Snapshot } from "../store/port.js";
import type { Context, Operation } from "./operation.js";

/** An operation, with its checked input. */
export interface Call {
  readonly name: string;
  readonly operation: Operation;
  readonly input: Readonly<Record<string, unknown>>;
}

/**
 * Where a feature joins in with what the engine, or a feature below it, does. At each point the features take
 * their turns in the order of the list in `app.ts`. A point loads its code only when it has something to do.
 */
export interface ExtensionPoints {
  /** Creates the acting agent if it is new. */
  readonly registerAgent?: (context: Context) => Promise<void>;
  /** Once for a service that acts as an agent. Gives who its name stands for, or throws if nobody. */
  readonly admitAgent?: (context: Context) => Promise<Actor>;
  readonly beforeCall?: (context: Context, call: Call) => Promise<void>;
  /** After a call has succeeded. It may give warnings to add to the result. */
  readonly afterCall?: (context: Context, call: Call) => Promise<readonly string[]>;
  /** In a write's transaction, before the handler's part. Throws to refuse the write. */
  readonly beforeWrite?: (context: Context, snapshot: Snapshot) => Promise<void>;
  /** In a write's transaction, with all that it changes. Throws to refuse the write. */
  readonly beforeCommit?: (context: Context, changes: readonly Change[]) => Promise<void>;
  /** The log has moved on. With `all`, nothing made from it earlier can be trusted. It must not throw. */
  readonly afterWrite?: (context: Context, all: boolean) => Promise<void>;
  /** Memories have changed, one of them from `before`. The write stands, so a failure is given as a warning. */
  readonly afterMemoryChange?: (
    context: Context,
    ids: readonly string[],
    before?: RecordState,
  ) => Promise<readonly string[]>;
  /** Erases the feature's own copies of a purged record's text. Gives the places that it could not reach. */
  readonly onPurge?: (
    context: Context,
    record: Pick<RecordState, "id" | "type">,
  ) => Promise<readonly string[]>;
}

type Point = Exclude<keyof ExtensionPoints, "admitAgent">;
type Arguments<Name extends Point> =
  NonNullable<ExtensionPoints[Name]> extends (context: Context, ...rest: infer Rest) => unknown
    ? Rest
    : never;

/** Gives every feature its turn at a point, and gathers the messages that they give. */
export async function notify<Name extends Point>(
  context: Context,
  point: Name,
  ...rest: Arguments<Name>
): Promise<string[]> {
  const messages: string[] = [];
  for (const feature of context.features) {
    const turn = feature[point] as ((...all: unknown[]) => Promise<string[] | undefined>) | undefined;
    if (turn) messages.push(...((await turn(context, ...rest)) ?? []));
  }
  return messages;
}
