import { type ErrorCode, EXIT_CODES, RookeryError } from "../../core/errors.js";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "./libraries.js";

// Neither logs nor metrics get anything that a caller wrote: no input, no address, and no error's message.

export interface Visit {
  readonly request: string;
  /** A known operation's or route's name. */
  route: string;
  workspace?: string;
  actor?: string;
  error?: RookeryError;
}

export type Log = (level: "info" | "error", event: string, fields?: object) => void;

export function logTo(write: (line: string) => void): Log {
  return (level, event, fields) =>
    write(`${JSON.stringify({ time: new Date(), level, event, ...fields })}\n`);
}

/** Its code, and for a fault of the server's own what kind it was and where it happened. */
export function logFieldsOf({ code, cause }: RookeryError): object {
  if (EXIT_CODES[code] !== 1 || !(cause instanceof Error)) return { code };
  const frames = cause.stack?.slice(cause.stack.indexOf(cause.message) + cause.message.length);
  return {
    code,
    cause: "code" in cause ? `${cause.name} ${String(cause.code)}` : cause.name,
    stack: frames?.match(/(?<=^ {4}at ).*/gm)?.slice(0, 5),
  };
}

const OWN_FAULTS: Partial<Record<ErrorCode, string>> = {
  internal: "met an unexpected failure",
  storage: "cannot use its database",
  damaged: "found its database damaged",
  disk_full: "has a full disk",
  newer_format: "is older than its database",
  unreachable: "cannot reach a service that it needs",
};

/** The words of a fault of the server's own may name its files and hosts. */
export function forCaller(error: RookeryError, request: string): RookeryError {
  const fault = OWN_FAULTS[error.code];
  if (fault === undefined) return error;
  return new RookeryError(
    error.code,
    `The server ${fault}.`,
    `Try again, or tell whoever runs it of the request ${request}.`,
  );
}

export class Observer {
  readonly log: Log;
  readonly registry = new Registry();
  readonly #open = new Gauge({
    name: "rookery_requests_open",
    help: "Requests under way",
    registers: [this.registry],
  });
  readonly #count = new Counter({
    name: "rookery_requests_total",
    help: "Requests answered",
    labelNames: ["route", "status"],
    registers: [this.registry],
  });
  readonly #seconds = new Histogram({
    name: "rookery_request_seconds",
    help: "The time to answer",
    labelNames: ["route"],
    registers: [this.registry],
  });

  constructor(log: Log) {
    this.log = log;
    collectDefaultMetrics({ register: this.registry });
  }

  /** Gives the function that ends it. */
  begin(visit: Visit): (status: number) => void {
    const start = performance.now();
    this.#open.inc();
    return (status) => {
      const { error, ...known } = visit;
      const ms = performance.now() - start;
      this.#open.dec();
      this.#count.inc({ route: visit.route, status });
      this.#seconds.observe({ route: visit.route }, ms / 1000);
      const fields = { ...known, status, ms: Math.round(ms), ...(error && logFieldsOf(error)) };
      this.log(status >= 500 ? "error" : "info", "request", fields);
    };
  }
}
