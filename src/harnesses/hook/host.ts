import type { Service } from "../../app.js";
import type { HomeOptions } from "../../engine/home-options.js";
import type { Harness } from "../harness.js";

/** What a hook is told by the process that runs it, which may be `rookery hook` or one that serves many events. */
export interface HookHost {
  /** The harness that the hook was registered with. */
  readonly harness: Harness;
  readonly home: string;
  /** Stands in for that harness's own agent. */
  readonly agent?: string;
  readonly connect: (options: HomeOptions) => Service;
  /** The time since the event. */
  readonly elapsedMs: () => number;
  /** The variables and the folder that the harness gave the hook, and the id of the harness's process. */
  readonly env: NodeJS.ProcessEnv;
  readonly cwd: () => string;
  readonly harnessPid: number;
  /** The script of the `rookery` command, for work that goes on after the hook. */
  readonly cli: string;
}
