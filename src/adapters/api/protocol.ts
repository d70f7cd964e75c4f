import { type ErrorCode, EXIT_CODES, invalidField, RookeryError } from "../../core/errors.js";
import { describeBytes, LIMITS } from "../../core/limits.js";
import { isLoopback } from "../../core/names.js";
import type { Need } from "../../engine/needs.js";
import type { FileAnchor } from "../../features/memory/rules/memory.js";
import type { Place } from "./place.js";

// What a server and its clients agree on. `docs/openapi.json` is made from this and from the operations.

export const HEADERS = {
  /** The answer repeats it, which is what tells a receipt from a proxy's page. */
  request: "X-Request-Id",
  key: "Idempotency-Key",
  /** On a retry: the milliseconds since the first try. */
  retry: "Rookery-Retry-Ms",
} as const;

export function pathOf(workspace: string, name: string): string {
  return `/v1/workspaces/${workspace}/${name}`;
}

/** An address that a credential may be sent to. */
export function readSecureUrl(typed: string, field: string): URL {
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  // It is not quoted, since it may hold a password.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash)
    throw invalidField(field, "is no plain http or https URL", "Give one like https://memory.example.com.");
  if (url.protocol === "https:" || isLoopback(url.hostname)) return url;
  throw invalidField(
    field,
    "is plain HTTP to another machine, which would show tokens and memories to the network",
    "Use https. Plain HTTP works on loopback only.",
  );
}

export function tooLarge(): RookeryError {
  return new RookeryError(
    "too_large",
    `The request is over ${describeBytes(LIMITS.request.bytes)}.`,
    "Send less at a time.",
  );
}

export interface CallBody {
  readonly input?: unknown;
  readonly place?: Place;
  /** One of the calling human's agents. A read then gives what that agent would get, and changes nothing. */
  readonly as?: string;
}

/** What the client is to do to the pages that it sent, whether or not the call succeeded. */
export interface Effects {
  /** With no text, the file is to be removed. */
  readonly pages?: readonly { readonly name: string; readonly text?: string }[];
  /** Whether git is to see the folder. */
  readonly tracking?: "track" | "hide";
}

export interface Failure {
  readonly code: ErrorCode;
  /** The problem, then the next step. */
  readonly message: string;
  readonly problem: string;
  readonly nextStep: string;
  readonly details: Readonly<Record<string, unknown>>;
}

/** The `details` of the error `incomplete`. */
export interface Wanted {
  readonly needs: readonly Need[];
  readonly anchors?: readonly FileAnchor[];
}

export type Answer = { readonly request: string; readonly effects?: Effects } & (
  | { readonly result: unknown }
  | { readonly error: Failure }
);

export function failureOf({ code, message, problem, nextStep, details }: RookeryError): Failure {
  return { code, message, problem, nextStep, details };
}

const BY_EXIT = { 1: 500, 2: 400, 3: 404, 4: 409, 5: 403, 6: 422 } as const;
const BY_CODE: Partial<Record<ErrorCode, number>> = {
  unauthorized: 401,
  too_large: 413,
  incomplete: 428,
  rate_limited: 429,
  busy: 503,
  unreachable: 503,
  disk_full: 507,
};

export function httpStatusOf(code: ErrorCode): number {
  return BY_CODE[code] ?? BY_EXIT[EXIT_CODES[code]];
}
