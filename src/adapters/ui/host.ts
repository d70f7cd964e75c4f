import type { OpenHome } from "../local/open-home.js";
import type { Guard } from "./guard.js";

/** All that the routes of one `rookery ui` share. */
export interface ViewerHost {
  readonly openHome: OpenHome;
  readonly guard: Guard;
  readonly home: string;
  readonly cwd: string;
  readonly stopping: AbortSignal;
}
