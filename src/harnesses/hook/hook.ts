import type { Service } from "../../app.js";
import type { HookSwitch } from "../../features/projects/settings/rules.js";
import type { HookCall } from "./payload.js";

/**
 * One run of a hook: its event, the time that it has, and what it may call. A handler takes this and the state of the
 * conversation, changes neither, and returns the new state with its answer.
 */
export interface Hook {
  readonly call: HookCall;
  /** A folder of the project that the conversation saves to. */
  readonly cwd: string;
  /** Only where the conversation started outside any repository. */
  readonly above?: {
    /** Where it started. */
    readonly folder: string;
    /** Those below that folder in which it works. */
    readonly projects: readonly string[];
    /** The files that it has edited. */
    readonly edited: readonly string[];
  };
  readonly service: Service;
  /** The same agent, in one of the projects of `above`. It is closed with the hook. */
  readonly serviceIn: (folder: string) => Service;
  readonly isOn: (name: HookSwitch) => boolean;
  /** The folder of pages, where project memory is on. */
  readonly pages?: string;
  /** When the event happened. */
  readonly now: number;
  readonly msLeft: () => number;
  /** Tells `doctor` of a problem that does not stop the hook. */
  readonly warn: (problem: string) => void;
}
