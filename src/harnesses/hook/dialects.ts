import type { Harness, Moment } from "./harnesses.js";
import type { HookCall } from "./payload.js";

/** What Rookery has to say. */
export interface Answer {
  readonly context?: string;
  /** The reason for one more step. */
  readonly step?: string;
}

export interface Reply {
  readonly stdout: string;
  readonly stderr?: string;
  readonly exit?: number;
}

/** How a harness is spoken to. */
export interface Dialect {
  /** The moments at which text reaches the model. */
  readonly hears: readonly Moment[];
  /** When no start event fires, so that the brief has to go with the next moment that is heard. */
  readonly lacksStart: "always" | "after compaction" | "never";
  /** It has no end event, so each finished turn saves the hand-off. */
  readonly handsOffAt?: Moment;
  readonly context: (text: string, call: HookCall) => Reply;
  readonly step: (reason: string) => Reply;
  readonly silence: (call?: HookCall) => Reply;
}

const json = (value: object): Reply => ({ stdout: `${JSON.stringify(value)}\n` });

const COMMON: Dialect = {
  hears: ["start", "prompt", "edit"],
  lacksStart: "never",
  context: (additionalContext, { event }) =>
    json({ hookSpecificOutput: { hookEventName: event, additionalContext } }),
  step: (reason) => json({ decision: "block", reason }),
  silence: () => json({}),
};

/** For Rookery's own plugins, and for Hermes, whose context is the same. */
const PLUGIN: Dialect = {
  ...COMMON,
  context: (context) => json({ context }),
  step: (reason) => json({ continue: reason }),
};

export const DIALECTS: Readonly<Record<Harness, Dialect>> = {
  claude: COMMON,
  codex: COMMON,
  gemini: { ...COMMON, lacksStart: "after compaction" },
  opencode: { ...PLUGIN, handsOffAt: "stop" },
  cursor: {
    hears: ["start", "edit"],
    lacksStart: "after compaction",
    context: (text) => json({ additional_context: text }),
    step: (reason) => json({ followup_message: reason }),
    silence: (call) => json(call?.moment === "prompt" ? { continue: true } : {}),
  },
  openclaw: { ...PLUGIN, lacksStart: "always" },
  hermes: {
    ...PLUGIN,
    lacksStart: "always",
    handsOffAt: "answer",
    step: (message) => json({ action: "continue", message }),
  },
  grok: { ...COMMON, hears: [] },
  letta: {
    hears: ["start", "prompt"],
    lacksStart: "after compaction",
    context: (text) => ({ stdout: `${text}\n` }),
    step: (reason) => ({ stdout: "", stderr: `${reason}\n`, exit: 2 }),
    silence: () => ({ stdout: "" }),
  },
};

export function replyTo(call: HookCall, { context, step }: Answer): Reply {
  const dialect = DIALECTS[call.harness];
  if (step !== undefined) return dialect.step(step);
  return context === undefined ? dialect.silence(call) : dialect.context(context, call);
}
