import { hasCode } from "../core/errors.js";
import type { UnfinishedCall } from "../machine/unfinished.js";

export interface Step<Result> {
  /** What tells it from other steps. */
  readonly content: unknown;
  /** Unless an earlier call left one. */
  readonly newKey: string;
  send(key: string): Promise<Result>;
  /** Whether what an earlier call stored is still there. */
  stands?(result: Result): Promise<boolean>;
}

/** Sends a write for which the caller gave no key, with the one that it had before if it is being repeated. */
export async function sendOnce<Result>(notes: UnfinishedCall, step: Step<Result>): Promise<Result> {
  const left = notes.resume(step.content);
  if (left !== undefined) {
    try {
      const result = await step.send(left);
      if ((await step.stands?.(result)) ?? true) return result;
    } catch (error) {
      if (!hasCode(error, "wrong_state")) throw error;
    }
    notes.discard(left);
  }
  const key = left === undefined ? step.newKey : crypto.randomUUID();
  notes.begin(step.content, key);
  try {
    return await step.send(key);
  } catch (error) {
    if (hasCode(error, "invalid_input", "secret_found", "not_found", "forbidden", "idempotency_conflict"))
      notes.discard(key);
    if (!hasCode(error, "idempotency_conflict")) throw error;
    // The key followed from an earlier call's, in which this step had other content.
    return sendOnce(notes, { ...step, newKey: crypto.randomUUID() });
  }
}
