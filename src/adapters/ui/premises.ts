import type { Desk } from "../local/desk.js";
import type { Guard } from "./guard.js";

/** All that the routes of one `rookery ui` share. */
export interface Premises {
  readonly desk: Desk;
  readonly guard: Guard;
  readonly home: string;
  readonly cwd: string;
  readonly stopping: AbortSignal;
}
