/** Every error code, with the exit status that the command line gives it. */
export const EXIT_CODES = {
  internal: 1,
  storage: 1,
  busy: 1,
  disk_full: 1,
  damaged: 1,
  newer_format: 1,
  git_failed: 1,
  unreachable: 1,
  rate_limited: 1,
  incomplete: 1,
  invalid_input: 2,
  unconfirmed: 2,
  too_large: 2,
  local_only: 2,
  not_found: 3,
  ambiguous: 3,
  stale_version: 4,
  idempotency_conflict: 4,
  already_exists: 4,
  already_claimed: 4,
  already_reserved: 4,
  wrong_state: 4,
  forbidden: 5,
  unauthorized: 5,
  secret_found: 6,
  over_limit: 6,
} as const;

/** For a check that ran and found something wrong. */
export const EXIT_UNHEALTHY = 6;

export type ErrorCode = keyof typeof EXIT_CODES;

/** A failure with a stable `code`. Its message gives the cause, then the next step. */
export class RookeryError extends Error {
  override readonly name = "RookeryError";
  readonly code: ErrorCode;
  readonly problem: string;
  readonly nextStep: string;
  /** Facts a program can act on, such as `currentVersion` or `field`. */
  readonly details: Readonly<Record<string, unknown>>;

  constructor(
    code: ErrorCode,
    problem: string,
    nextStep: string,
    options: { details?: Record<string, unknown>; cause?: unknown } = {},
  ) {
    super(`${problem} ${nextStep}`, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.problem = problem;
    this.nextStep = nextStep;
    this.details = options.details ?? {};
  }
}

export function invalidField(
  field: string,
  problem: string,
  nextStep: string,
  more: object = {},
): RookeryError {
  return new RookeryError("invalid_input", `"${field}" ${problem}.`, nextStep, {
    details: { field, ...more },
  });
}

/** `name` is the record's, as a sentence starts with it. */
export function staleVersion(name: string, current: number, expected: number): RookeryError {
  return new RookeryError(
    "stale_version",
    `${name} is at version ${current}, not ${expected}.`,
    `Get it again, then retry with expected version ${current}.`,
    { details: { currentVersion: current } },
  );
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is RookeryError {
  return error instanceof RookeryError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a failed system call, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "syscall" in error && "code" in error ? String(error.code) : undefined;
}

export function asRookeryError(error: unknown): RookeryError {
  if (error instanceof RookeryError) return error;
  return new RookeryError(
    "internal",
    `Unexpected failure: ${messageOf(error)}.`,
    "Run `rookery doctor`. If it finds nothing, report this as a bug.",
    { cause: error },
  );
}

export function localOnly(what: string): RookeryError {
  return new RookeryError(
    "local_only",
    `${what} needs the files of your own machine, so a server cannot do it.`,
    "Use the `rookery` command there. For a command that is about a home, name a local one with --home.",
  );
}
