import { isUnauthorized } from "./errors.js";
import type { Call } from "./index.js";

/** `signed-out` lasts until the person signs in again, or opens a restarted viewer's new address. */
export type LiveState = "live" | "offline" | "signed-out";

const WAIT_SECONDS = 15;
/** However fast the log grows, as in an import, the page hears of it no more often than this. */
const QUIET_MS = 500;
const RETRY_MS = 2000;

/**
 * It asks only whether anything came after the last watermark. The stream of changes would cost an
 * event for each one.
 */
export async function watchChanges(
  call: Call,
  signal: AbortSignal,
  onChange: () => void,
  onState: (state: LiveState) => void,
): Promise<void> {
  let after: string | undefined;
  let state: LiveState | undefined;
  while (!signal.aborted) {
    // A browser has six connections for a host, which tabs in the background must not use up.
    if (state) await untilVisible();
    const before = state;
    try {
      const wait = state === "live" ? WAIT_SECONDS : undefined;
      const { items, watermark } = await call(
        "changes",
        { after, wait, limit: 1, allProjects: true },
        { signal },
      );
      const missed = before !== undefined && before !== "live";
      if (missed || (after !== undefined && items.length > 0)) onChange();
      [after, state] = [watermark, "live"];
    } catch (error) {
      if (signal.aborted) return;
      [after, state] = [undefined, isUnauthorized(error) ? "signed-out" : "offline"];
    }
    if (state !== before) onState(state);
    await new Promise((resolve) => setTimeout(resolve, state === "live" ? QUIET_MS : RETRY_MS));
  }
}

async function untilVisible(): Promise<void> {
  while (document.hidden)
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}
