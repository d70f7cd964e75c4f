import type { UnfinishedCall } from "../machine/unfinished.js";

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
