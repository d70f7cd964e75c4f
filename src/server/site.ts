import type { Context } from "hono";
import type { Caller } from "../team/access.js";
import type { SignIn } from "../team/tokens.js";
import type { Limiter } from "./limiter.js";
import type { Observer, Visit } from "./observe.js";
import type { Workspaces } from "./workspaces.js";

/** The team's OpenID provider, as far as a resource server knows it. */
export interface Provider {
  verify(bearer: string): Promise<SignIn>;
  /** As RFC 9728 has it. */
  metadata(): object;
}

/** All that the routes of one process share. */
export interface Site {
  readonly workspaces: Workspaces;
  readonly limiter: Limiter;
  readonly observer: Observer;
  readonly provider?: Provider;
  /** The address that clients use, with no slash at its end. */
  readonly url: () => string;
  readonly stopping: AbortSignal;
}

export interface Env {
  readonly Variables: { visit: Visit; caller: Caller };
}

export type Exchange = Context<Env>;
