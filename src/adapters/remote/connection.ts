import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { EXIT_CODES, hasCode, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { isPlainObject } from "../../core/objects.js";
import { type Answer, type CallBody, type Failure, HEADERS, pathOf, tooLarge } from "../api/protocol.js";
import { timeLimitMs } from "../api/served.js";
import type { Backend } from "./backend.js";
import { type HttpReply, post } from "./http.js";

/** Gives a bearer token. With `refused`, which the server would not take, it gives another if it can. */
export type Bearer = (refused?: string) => Promise<string>;

const PAUSE_MS = { first: 50, longest: 2000 };
/** A server that was never reached is more likely down than restarting. */
const FIRST_CONTACT_MS = 3000;
const ANSWER_SLACK_MS = 5000;

/** Requests to one workspace. One that gets no answer is repeated until its patience ends, with its idempotency key if it has one. */
export class ServerConnection {
  readonly backend: Backend;
  readonly #patienceMs: number;
  #reached = false;

  constructor(backend: Backend, patienceMs: number = LIMITS.busyWaitMs) {
    this.backend = backend;
    this.#patienceMs = patienceMs;
  }

  /** The result, for a call that changes no file of the caller's. */
  async call<Result>(bearer: Bearer, name: string, input?: unknown, key?: string): Promise<Result> {
    const answer = await this.send(bearer, name, { input }, key);
    if ("error" in answer) throw errorOf(answer.error);
    return answer.result as Result;
  }

  /** The server's own answer, which may be a refusal. `signal` gives up on it. */
  async send(
    bearer: Bearer,
    name: string,
    call: CallBody,
    key?: string,
    signal?: AbortSignal,
  ): Promise<Answer> {
    const body = JSON.stringify(call);
    if (Buffer.byteLength(body) > LIMITS.request.bytes) throw tooLarge();
    const url = new URL(this.backend.url + pathOf(this.backend.workspace, name));
    const limitMs = await timeLimitMs(name, call.input);
    const [request, start] = [randomUUID(), performance.now()];
    let [token, renewed, sent] = [await bearer(), false, false];
    let firstFailure: number | undefined;

    for (let pause = PAUSE_MS.first; ; pause = Math.min(2 * pause, PAUSE_MS.longest)) {
      const headers = {
        Authorization: `Bearer ${token}`,
        [HEADERS.request]: request,
        ...(key !== undefined && { [HEADERS.key]: key }),
        ...(sent && { [HEADERS.retry]: String(Math.ceil(performance.now() - start)) }),
      };
      const outcome = await this.#attempt(url, headers, body, limitMs, signal);
      const answer = outcome instanceof RookeryError ? undefined : outcome;
      const error = answer ? "error" in answer && errorOf(answer.error) : (outcome as RookeryError);
      // A long wait can outlast several short-lived tokens.
      const hasLapsed = hasCode(error, "unauthorized") && error.details.lapsed === true;
      if (hasLapsed || (hasCode(error, "unauthorized") && !renewed)) {
        const refused = token;
        [token, renewed, sent] = [await bearer(refused), true, sent || hasLapsed];
        if (token !== refused) continue;
      }
      if (answer && !hasCode(error, "busy", "unreachable", "rate_limited")) return answer;

      const { details } = error as RookeryError;
      sent ||= details.sent !== false && !hasCode(error, "rate_limited");
      this.#reached ||= details.sent !== false;
      const wait = Math.max(Number(details.retryAfter ?? 0) * 1000, pause * (0.5 + Math.random() / 2));
      const patience = this.#reached ? this.#patienceMs : Math.min(this.#patienceMs, FIRST_CONTACT_MS);
      const spent = performance.now() - (firstFailure ??= performance.now());
      if (details.final || signal?.aborted || spent + wait > patience) {
        if (answer) return answer;
        throw unanswered(error as RookeryError, sent ? key : undefined);
      }
      await sleep(wait);
    }
  }

  async #attempt(
    url: URL,
    headers: Record<string, string>,
    body: string,
    limitMs: number,
    signal: AbortSignal | undefined,
  ): Promise<Answer | RookeryError> {
    const ended = new AbortController();
    const end = (): void => ended.abort();
    const timer = setTimeout(end, limitMs + ANSWER_SLACK_MS);
    signal?.addEventListener("abort", end);
    try {
      const reply = await post(url, headers, body, ended.signal);
      this.#reached = true;
      return receiptIn(reply, headers[HEADERS.request]!) ?? strangerAt(url, reply);
    } catch (error) {
      return error as RookeryError;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
    }
  }
}

export function errorOf({ code, problem, nextStep, details }: Failure): RookeryError {
  // A newer server may have codes that this release lacks.
  return new RookeryError(Object.hasOwn(EXIT_CODES, code) ? code : "internal", problem, nextStep, {
    details,
  });
}

function receiptIn({ text }: HttpReply, request: string): Answer | undefined {
  try {
    const answer: unknown = JSON.parse(text);
    if (
      isPlainObject(answer) &&
      answer.request === request &&
      ("result" in answer || isPlainObject(answer.error))
    )
      return answer as Answer;
  } catch {
    // Such as a proxy's page.
  }
  return undefined;
}

/** Something else answered. Its text is not shown, since it may repeat the request's headers. */
function strangerAt({ origin }: URL, { status, retryAfter }: HttpReply): RookeryError {
  if (status === 413)
    return new RookeryError(
      "too_large",
      `A proxy before ${origin} refused the request's size.`,
      "Raise its limit to 16 MiB.",
      { details: { final: true, sent: false } },
    );
  const redirects = status >= 300 && status < 400;
  return new RookeryError(
    "unreachable",
    `${origin} answered with ${redirects ? "a redirect, which is never followed" : "something that is no receipt of Rookery's"} (status ${status}).`,
    "Check the address, and any proxy in between.",
    {
      details: {
        retryAfter: Number(retryAfter) || undefined,
        final: status >= 300 && status < 500 && status !== 429 && status !== 408,
      },
    },
  );
}

function unanswered({ code, problem, nextStep, cause }: RookeryError, key: string | undefined): RookeryError {
  if (key === undefined) return new RookeryError(code, problem, nextStep, { cause });
  return new RookeryError(
    code,
    `${problem} It is not known whether the write was stored.`,
    `${nextStep} Repeated with the idempotency key ${key}, it is stored only once.`,
    { cause, details: { idempotencyKey: key } },
  );
}
