import type { HookSwitch } from "../agents/settings.js";
import type { Service } from "../operations/table.js";
import type { Notes } from "./conversation.js";
import type { HookCall } from "./payload.js";

/** All that the handler of a moment may touch. It changes `notes` in place. */
export interface Scene {
  readonly call: HookCall;
  readonly cwd: string;
  readonly notes: Notes;
  readonly service: Service;
  readonly isOn: (name: HookSwitch) => boolean;
  /** The folder of pages, where project memory is on. */
  readonly pages?: string;
  /** When the process started, which is the nearest to when the event happened. */
  readonly now: number;
  readonly msLeft: () => number;
  /** Tells `doctor` of a trouble that the hook goes on despite. */
  readonly warn: (problem: string) => void;
}
