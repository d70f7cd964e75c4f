import { RookeryError } from "./errors.js";
import type { Change } from "./events.js";

/**
 * Refuses a write, and names the changes that are still worth logging as a proposal. The writer rolls back all
 * else that the call did, stores those, and then gives this error to the caller.
 */
export class Proposed extends RookeryError {
  readonly record: string;
  readonly changes: readonly Change[];

  constructor(record: string, changes: readonly Change[], problem: string, nextStep: string) {
    super("forbidden", problem, nextStep, { details: { proposedFor: record } });
    this.record = record;
    this.changes = changes;
  }
}
