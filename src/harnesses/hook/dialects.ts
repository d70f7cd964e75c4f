import type { Moment } from "../harness.js";
import type { HookCall } from "./payload.js";

/** What Rookery has to say. */
export interface HookAnswer {
  readonly context?: string;
  /** The reason for one more step. */
  readonly step?: string;
}

/** What the hook's process prints, and how it ends. */
export interface Reply {
  readonly stdout: string;
  readonly stderr?: string;
  readonly exit?: number;
}

/** How a harness is answered. */
export interface Dialect {
  /** The moments at which text reaches the model. */
  readonly hears: readonly Moment[];
  /** When no start event fires, so that the brief has to go with the next moment that is heard. */
  readonly lacksStart: "always" | "after compaction" | "never";
  /** For a harness with no end event: the moment at which each finished turn saves the hand-off. */
  readonly handsOffAt?: Moment;
  readonly context: (text: string, event: string) => Reply;
  readonly step: (reason: string) => Reply;
  readonly silence: (moment?: Moment) => Reply;
  /** Stops a call of one of Rookery's MCP tools. */
  readonly refuseTool?: (reason: string) => Reply;
}

export const jsonReply = (value: object): Reply => ({ stdout: `${JSON.stringify(value)}\n` });

/** The answers that several harnesses share. */
export const COMMON_DIALECT: Dialect = {
  hears: ["start", "prompt", "edit"],
  lacksStart: "never",
  context: (additionalContext, hookEventName) =>
    jsonReply({ hookSpecificOutput: { hookEventName, additionalContext } }),
  step: (reason) => jsonReply({ decision: "block", reason }),
  silence: () => jsonReply({}),
};

/** What Rookery's own plugins read. */
export const PLUGIN_DIALECT: Dialect = {
  ...COMMON_DIALECT,
  context: (context) => jsonReply({ context }),
  step: (reason) => jsonReply({ continue: reason }),
};

export function replyTo({ dialect, event, moment }: HookCall, { context, step }: HookAnswer): Reply {
  if (step !== undefined) return dialect.step(step);
  return context === undefined ? dialect.silence(moment) : dialect.context(context, event);
}
