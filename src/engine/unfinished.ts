/**
 * The steps of a call that has no idempotency key, noted until it succeeds. If it fails or is killed, the same
 * call made again finds the keys that its steps had, and so stores nothing twice.
 */
export interface UnfinishedCall {
  /** The key of a step with this content that an earlier call left. Each is given once. */
  resume(content: unknown): string | undefined;
  /** Call it before the step can have any effect. The key has only letters, digits and hyphens. */
  begin(content: unknown, key: string): void;
  /** For a step that left nothing, or nothing that is still wanted. */
  discard(key: string): void;
  end(hasSucceeded: boolean): void;
}

/** Runs a whole call, and ends its notes. */
export async function noting<Result>(
  notes: UnfinishedCall | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  let hasSucceeded = false;
  try {
    const result = await work();
    hasSucceeded = true;
    return result;
  } finally {
    notes?.end(hasSucceeded);
  }
}
