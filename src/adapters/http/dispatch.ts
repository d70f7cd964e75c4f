import { RookeryError } from "../../core/errors.js";
import { timeLimitMs } from "../api/served.js";
import { type CallResult, runCall, type ServedCall, waits } from "./call.js";
import type { Site } from "./site.js";

/** Runs a call within the limits on time and on waiting. */
export async function dispatch(site: Site, call: ServedCall): Promise<CallResult> {
  const { caller } = call.credential;
  const limitMs = await timeLimitMs(call.name, call.input);
  const release = waits(call.input) ? site.limiter.hold(caller) : undefined;
  let timer: NodeJS.Timeout | undefined;
  let isAnswered = false;
  const isOver = (): boolean => isAnswered || site.stopping.aborted || call.isOver();
  try {
    const outcome = await Promise.race([
      site.workspaces.use(caller.workspace, (workspace) => runCall(workspace, { ...call, isOver })),
      new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(unfinished("The call took too long.")), limitMs);
      }),
    ]);
    // A wait that was cut short has not shown that there is nothing.
    if (waits(call.input) && site.stopping.aborted) throw unfinished("The server is stopping.");
    return outcome;
  } finally {
    isAnswered = true;
    clearTimeout(timer);
    release?.();
  }
}

/** For a caller that has no files to change. */
export async function resultOf(site: Site, call: ServedCall): Promise<unknown> {
  const outcome = await dispatch(site, call);
  if ("error" in outcome) throw outcome.error;
  return outcome.result;
}

export function unfinished(problem: string): RookeryError {
  return new RookeryError(
    "busy",
    problem,
    "Try again. With the same idempotency key, nothing is done twice.",
  );
}
