import type { Context } from "hono";
import type { RookeryError } from "../../core/errors.js";
import type { SignIn } from "../../features/team/tokens.js";
import type { ResourceMetadata } from "../api/sign-in.js";
import type { Asked, CallResult } from "./call.js";
import type { CheckedCredential } from "./credential.js";
import type { Limiter } from "./limiter.js";
import type { Observer, Visit } from "./observe.js";
import type { Workspaces } from "./workspaces.js";

/** The team's OpenID provider, as far as a resource server knows it. */
export interface Provider {
  verify(bearer: string): Promise<SignIn>;
  /** As RFC 9728 has it. */
  metadata(): ResourceMetadata;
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

/** What differs between the servers that have the routes of the API: a team's, and the viewer's on one machine. */
export interface Api {
  offers(name: string): Promise<boolean>;
  run(exchange: HttpExchange, asked: Asked): Promise<CallResult>;
  /** The error as far as the caller may know it. */
  forCaller(error: RookeryError, request: string): RookeryError;
  /** The `WWW-Authenticate` of a refusal. */
  challenge(): string;
  /** Gives the function that ends the visit. */
  observe?(visit: Visit): (status: number) => void;
}

export interface Env {
  readonly Variables: { visit: Visit; credential: CheckedCredential };
}

export type HttpExchange = Context<Env>;
