import { basename, dirname } from "node:path";
import { hasCode, messageOf, RookeryError, systemCode } from "../../core/errors.js";
import { DATABASE_NAME } from "./files.js";

const BUSY = 5;
const READ_ONLY = 8;
const IO_ERROR = 10;
const CORRUPT = 11;
const FULL = 13;
const PROTOCOL = 15;
const NOT_A_DATABASE = 26;
const SHARED_MEMORY_FULL = 4874;

/** The driver gives no code when a statement that returns many rows fails. */
const CODES_BY_MESSAGE = new Map([
  ["database is locked", BUSY],
  ["attempt to write a readonly database", READ_ONLY],
  ["disk I/O error", IO_ERROR],
  ["database disk image is malformed", CORRUPT],
  ["database or disk is full", FULL],
  ["locking protocol", PROTOCOL],
  ["file is not a database", NOT_A_DATABASE],
]);

/** The mean pause between tries for a lock. */
const RETRY_MS = 2;

function extendedCode(error: unknown): number | undefined {
  if (!(error instanceof Error)) return undefined;
  return "errcode" in error ? Number(error.errcode) : CODES_BY_MESSAGE.get(error.message);
}

function primaryCode(error: unknown): number | undefined {
  const code = extendedCode(error);
  return code === undefined ? undefined : code & 0xff;
}

export function busy(waitMs: number): RookeryError {
  return new RookeryError(
    "busy",
    `Another process has held the store for over ${waitMs / 1000} seconds.`,
    "Retry when it is done.",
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

/** Damage that SQLite does not see as such. The message says what was found. */
export class Damage extends Error {}

/** Whether the error shows that the file has lost some of what was written to it. */
export function isDamage(error: unknown): boolean {
  const code = primaryCode(error);
  if (error instanceof Damage || code === CORRUPT || code === NOT_A_DATABASE) return true;
  return code !== undefined && /^no such table: (?:events|home|backups|vectors)$/.test(messageOf(error));
}

/** When a file is attached, SQLite's own message for these says only that it cannot be opened. */
export function describeDamage(error: unknown): string {
  const code = primaryCode(error);
  if (code === NOT_A_DATABASE) return "its header is not a database's";
  return code === CORRUPT ? "a page of it is lost or malformed" : messageOf(error);
}

export function damaged(file: string, reason: string, cause?: unknown): RookeryError {
  const folder = dirname(file);
  const command = `rookery repair${basename(dirname(folder)) === "workspaces" ? ` --home ${folder}` : ""}`;
  const nextStep =
    basename(file) === DATABASE_NAME
      ? `Run \`${command}\`, which saves all that can be read. Nothing is written until then.`
      : "Put a sound copy in its place.";
  return new RookeryError("damaged", `${file} is damaged (${reason}).`, nextStep, { cause });
}

export function readOnly(file: string, reason: string, cause?: unknown): RookeryError {
  return new RookeryError(
    "storage",
    `${file} is read-only here (${reason}), so nothing was written.`,
    `Make ${dirname(file)} writable. In a harness's sandbox, add it to the writable folders, or use Rookery's MCP tools.`,
    { cause },
  );
}

/** Whether a failure to open the file for writing leaves hope of reading it. */
export function isUnwritable(error: unknown, file: string): boolean {
  return hasCode(explain(error, file), "storage", "disk_full");
}

/** A failure of SQLite or the file system in the user's terms. Any other error passes through. */
export function explain(error: unknown, file: string): unknown {
  if (isDamage(error)) return damaged(file, describeDamage(error), error);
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
  if (code === READ_ONLY || system === "EROFS") return readOnly(file, reason, error);
  if (reason.startsWith("no such ")) {
    const nextStep = "Run `rookery rebuild`.";
    return new RookeryError("damaged", `A part of ${file} is missing (${reason}).`, nextStep, {
      ...options,
      details: { lacks: "indexes" },
    });
  }
  const nextStep =
    "Check that the path is right and that you may write there. A harness's sandbox may forbid it.";
  return new RookeryError("storage", `Cannot use ${file} (${reason}).`, nextStep, options);
}
