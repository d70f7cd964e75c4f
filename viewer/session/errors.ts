import type { Failure } from "../../src/adapters/api/protocol.js";

/** A call that the server refused, or that did not reach it. Its message is the problem, then the next step. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly code: Failure["code"];
  readonly problem: string;
  readonly nextStep: string;
  /** Facts to act on, such as `currentVersion` or `field`. */
  readonly details: Failure["details"];

  constructor(code: Failure["code"], problem: string, nextStep: string, details: Failure["details"] = {}) {
    super(`${problem} ${nextStep}`);
    this.code = code;
    this.problem = problem;
    this.nextStep = nextStep;
    this.details = details;
  }
}

export function isUnauthorized(error: unknown): error is ApiError {
  return error instanceof ApiError && error.code === "unauthorized";
}
