import { randomUUID } from "node:crypto";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { asRookeryError, RookeryError } from "../../core/errors.js";
import { type Answer, type Effects, failureOf, HEADERS, httpStatusOf, pathOf } from "../api/protocol.js";
import { streamChanges } from "./change-stream.js";
import { Hono } from "./libraries.js";
import { callOperation } from "./operation-route.js";
import type { Api, Env, HttpExchange } from "./site.js";

// What a team's server and the viewer's own have in common.

const REQUEST_ID = /^[0-9a-f-]{16,64}$/i;

type Handler = (exchange: HttpExchange) => Response | Promise<Response>;

/** With no routes yet. Every answer names its request, and every failure is a refusal in JSON. */
export function newApp(api: Api): Hono<Env> {
  const app = new Hono<Env>();
  app.use(async (exchange, next) => {
    const given = exchange.req.header(HEADERS.request) ?? "";
    const visit = { request: REQUEST_ID.test(given) ? given : randomUUID(), route: "none" };
    const end = api.observe?.(visit);
    exchange.set("visit", visit);
    exchange.header(HEADERS.request, visit.request);
    exchange.header("Cache-Control", "no-store");
    exchange.header("X-Content-Type-Options", "nosniff");
    await next();
    end?.(exchange.res.status);
  });
  app.onError((error, exchange) => refuse(api, exchange, asRookeryError(error)));
  app.notFound((exchange) => refuse(api, exchange, noRoute()));
  return app;
}

/** Whoever calls this has put a check of the bearer token before these paths. */
export function addOperations(app: Hono<Env>, api: Api): void {
  app.get(
    pathOf(":workspace", "changes"),
    route("stream", (exchange) => streamChanges(api, exchange)),
  );
  app.post(pathOf(":workspace", ":name"), async (exchange) => {
    const outcome = await callOperation(api, exchange);
    if ("error" in outcome) return refuse(api, exchange, outcome.error, outcome.effects);
    return exchange.json({ request: exchange.get("visit").request, ...outcome } satisfies Answer as object);
  });
}

/** Gives a route its name in the log and the metrics. */
export function route(name: string, answer: Handler): Handler {
  return (exchange) => {
    exchange.get("visit").route = name;
    return answer(exchange);
  };
}

export function bearerOf({ req }: HttpExchange): string | undefined {
  return /^Bearer +(\S+)$/i.exec(req.header("Authorization") ?? "")?.[1];
}

export function noRoute(): RookeryError {
  return new RookeryError(
    "not_found",
    "There is no such route.",
    "/openapi.json lists them all. Operations take POST.",
  );
}

function refuse(api: Api, exchange: HttpExchange, error: RookeryError, effects?: Effects): Response {
  const visit = Object.assign(exchange.get("visit"), { error });
  const status = httpStatusOf(error.code) as ContentfulStatusCode;
  if (status === 429 || status === 503)
    exchange.header("Retry-After", String(Number(error.details.retryAfter ?? 1)));
  if (status === 401) exchange.header("WWW-Authenticate", api.challenge());
  const answer: Answer = {
    request: visit.request,
    error: failureOf(api.forCaller(error, visit.request)),
    effects,
  };
  return exchange.json(answer as object, status);
}
