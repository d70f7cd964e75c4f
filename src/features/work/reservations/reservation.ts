import type { Holder, Worker } from "../../../core/worker.js";
import type { Work } from "../work.js";

/** Its title is the reason. */
export interface Reservation extends Work<"reservation", "active" | "released"> {
  /** From the project's root. A folder's ends in a slash. */
  readonly paths?: readonly string[];
  readonly until?: string;
  readonly worker?: Worker;
}

export function holderOf({ owner, worker = {} }: Reservation): Holder {
  return { actor: owner, worker };
}

export function isExpired({ status, until = "" }: Reservation, now: Date): boolean {
  return status === "active" && Date.parse(until) <= now.getTime();
}
