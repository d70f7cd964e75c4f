import { messageOf, RookeryError, systemCode } from "../../core/errors.js";

const BUSY = 5;
const IO_ERROR = 10;
const CORRUPT = 11;
const FULL = 13;
const PROTOCOL = 15;
const NOT_A_DATABASE = 26;
const SHARED_MEMORY_FULL = 4874;

/** The mean pause between tries for a lock. */
const RETRY_MS = 2;

function extendedCode(error: unknown): number | undefined {
  return error instanceof Error && "errcode" in error ? Number(error.errcode) : undefined;
}

function primaryCode(error: unknown): number | undefined {
  const code = extendedCode(error);
  return code === undefined ? undefined : code & 0xff;
}

export function busy(waitMs: number): RookeryError {
  return new RookeryError(
    "busy",
    `Another process has held the store for over ${waitMs / 1000} seconds.`,
    "Retry when it is done; a rebuild or a purge of a large home takes a while.",
  );
}

/** Tries `attempt` until no other process is in its way, or until the wait is over. */
export async function patiently<Result>(
  waitMs: number,
  attempt: () => Result | Promise<Result>,
): Promise<Result> {
  const deadline = uptimeMs() + waitMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const code = primaryCode(error);
      if (code !== BUSY && code !== PROTOCOL && !(error instanceof Contended)) throw error;
      if (uptimeMs() >= deadline) throw busy(waitMs);
    }
    await new Promise((resolve) => setTimeout(resolve, Math.random() * 2 * RETRY_MS));
  }
}

/** Steady, like `performance.now`, whose first use costs a command two milliseconds. */
function uptimeMs(): number {
  return process.uptime() * 1000;
}

/** For a statement that reports contention in its result, not as an error. */
export class Contended extends Error {}

/** A failure of SQLite or the file system in the user's terms. Any other error passes through. */
export function explain(error: unknown, file: string): unknown {
  const code = primaryCode(error);
  const system = systemCode(error);
  if (code === undefined && system === undefined) return error;
  const reason = messageOf(error);
  const options = { cause: error };

  if (
    code === FULL ||
    extendedCode(error) === SHARED_MEMORY_FULL ||
    system === "ENOSPC" ||
    system === "EDQUOT"
  ) {
    const nextStep = "Free some space, then retry. Everything stored before is safe.";
    return new RookeryError("disk_full", `The disk that holds ${file} is full.`, nextStep, options);
  }
  if (code === IO_ERROR) {
    const nextStep =
      "Check that the disk is not full and no quota or file size limit is reached, then retry.";
    return new RookeryError("storage", `Reading or writing ${file} failed (${reason}).`, nextStep, options);
  }
  if (code === CORRUPT || code === NOT_A_DATABASE) {
    const nextStep =
      "Keep the file. Try `rookery export`, then `rookery restore` that or a backup into a new home.";
    return new RookeryError("damaged", `${file} is damaged (${reason}).`, nextStep, options);
  }
  if (reason.startsWith("no such ")) {
    const nextStep = "Run `rookery rebuild`. If that fails too, restore a backup into a new home.";
    return new RookeryError("damaged", `A part of ${file} is missing (${reason}).`, nextStep, options);
  }
  const nextStep = "Check that the path is right and that you may write there.";
  return new RookeryError("storage", `Cannot use ${file} (${reason}).`, nextStep, options);
}
