import type { Service } from "../../app.js";
import type { HookSwitch } from "../../features/projects/settings/rules.js";
import type { Notes } from "./conversation.js";
import type { HookCall } from "./payload.js";

/** All that the handler of a moment may touch. It changes `notes` in place. */
export interface Scene {
  readonly call: HookCall;
  /** A folder of the project that the conversation saves to. */
  readonly cwd: string;
  /** Only where the conversation started outside any repository: that folder, the projects that it works in below it, and the files that it has edited. */
  readonly above?: {
    readonly folder: string;
    readonly projects: readonly string[];
    readonly edited: readonly string[];
  };
  readonly notes: Notes;
  readonly service: Service;
  /** The same agent, in one of those projects. */
  readonly serviceIn: (folder: string) => Service;
  readonly isOn: (name: HookSwitch) => boolean;
  /** The folder of pages, where project memory is on. */
  readonly pages?: string;
  /** When the process started, which is the nearest to when the event happened. */
  readonly now: number;
  readonly msLeft: () => number;
  /** Tells `doctor` of a trouble that the hook goes on despite. */
  readonly warn: (problem: string) => void;
}
