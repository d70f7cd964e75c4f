import type { Actor } from "../core/actors.js";
import type { EventSource } from "../core/events.js";
import type { Progress } from "./operation.js";

export interface HomeOptions {
  /** The folder that holds the store: `ROOKERY_HOME`, or else `~/.rookery`. */
  readonly home?: string;
  /** Who acts: the local human unless given. */
  readonly actor?: Actor;
  /** Decides the project. Without it there is none. */
  readonly cwd?: string;
  /** Noted on every event. The repository and branch are filled in from `cwd`. Its `session` holds claims. */
  readonly source?: EventSource;
  /** @internal Tells one MCP server of an agent from another. */
  readonly mcpProcess?: string;
  /** How long a write waits for other writers before it fails as `busy`. */
  readonly busyWaitMs?: number;
  /** Called often during long work. */
  readonly onProgress?: Progress;
  /** `true` switches semantic recall on for the home, and `false` keeps this caller to words. Else the home decides. */
  readonly semantic?: boolean;
  readonly clock?: () => Date;
  /** A team's server, in the place of the home's own choice. Without a token it looks where the command does. */
  readonly server?: { readonly url: string; readonly workspace: string; readonly token?: string };
}
