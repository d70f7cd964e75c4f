import { randomUUID } from "node:crypto";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { type Answer, type Effects, failureOf, HEADERS, pathOf, statusOf } from "../api/protocol.js";
import { METADATA_PATH } from "../api/sign-in.js";
import { actorKey } from "../core/actors.js";
import { asRookeryError, RookeryError } from "../core/errors.js";
import { VERSION } from "../core/version.js";
import { hasMembers } from "../store/accounts.js";
import { principalOf, requireScope } from "../team/access.js";
import { streamChanges } from "./change-stream.js";
import { unfinished } from "./dispatch.js";
import { callerOf } from "./gate.js";
import { Hono } from "./libraries.js";
import { serveMcp } from "./mcp-route.js";
import { forCaller } from "./observe.js";
import { serveOpenApi } from "./openapi.js";
import { callOperation } from "./operation-route.js";
import type { Env, Exchange, Site } from "./site.js";

const REQUEST_ID = /^[0-9a-f-]{16,64}$/i;

export function createApp(site: Site): Hono<Env> {
  const { observer, provider, stopping } = site;
  const app = new Hono<Env>();
  const route =
    (name: string, answer: (exchange: Exchange) => Response | Promise<Response>) =>
    (exchange: Exchange): Response | Promise<Response> => {
      exchange.get("visit").route = name;
      return answer(exchange);
    };

  app.use(async (exchange, next) => {
    const given = exchange.req.header(HEADERS.request) ?? "";
    const visit = { request: REQUEST_ID.test(given) ? given : randomUUID(), route: "none" };
    const end = observer.begin(visit);
    exchange.set("visit", visit);
    exchange.header(HEADERS.request, visit.request);
    exchange.header("Cache-Control", "no-store");
    await next();
    end(exchange.res.status);
  });
  app.onError((error, exchange) => refuse(site, exchange, asRookeryError(error)));
  app.notFound((exchange) => refuse(site, exchange, noRoute()));

  app.get(
    "/health",
    route("health", (exchange) => exchange.json({ ok: true, version: VERSION })),
  );
  app.get(
    "/ready",
    route("ready", async (exchange) => {
      if (stopping.aborted) throw unfinished("The server is stopping.");
      await hasMembers(site.workspaces.database);
      return exchange.json({ ok: true });
    }),
  );
  app.get(
    "/metrics",
    route("metrics", async (exchange) => {
      // They count every workspace's calls, so they are not for whoever comes through the proxy.
      if (["Forwarded", "X-Forwarded-For"].some((name) => exchange.req.header(name) !== undefined))
        throw noRoute();
      return exchange.body(await observer.registry.metrics(), 200, {
        "Content-Type": observer.registry.contentType,
      });
    }),
  );
  app.get("/openapi.json", route("openapi", serveOpenApi));
  if (provider)
    app.get(
      `${METADATA_PATH}/*`,
      route("metadata", (exchange) => exchange.json(provider.metadata())),
    );

  app.use(pathOf(":workspace", "*"), async (exchange, next) => {
    const caller = await callerOf(site, exchange);
    exchange.set("caller", caller);
    Object.assign(exchange.get("visit"), {
      workspace: caller.workspace,
      actor: actorKey(principalOf(caller).actor),
    });
    if (stopping.aborted) throw unfinished("The server is stopping.");
    await site.limiter.admit(caller);
    await next();
  });
  app.all(
    pathOf(":workspace", "mcp"),
    route("mcp", (exchange) => {
      requireScope(exchange.get("caller"), "read");
      return serveMcp(site, exchange);
    }),
  );
  app.get(
    pathOf(":workspace", "changes"),
    route("stream", (exchange) => streamChanges(site, exchange)),
  );
  app.post(pathOf(":workspace", ":name"), async (exchange) => {
    const outcome = await callOperation(site, exchange);
    if ("error" in outcome) return refuse(site, exchange, outcome.error, outcome.effects);
    return exchange.json({ request: exchange.get("visit").request, ...outcome } satisfies Answer as object);
  });
  return app;
}

function refuse(site: Site, exchange: Exchange, error: RookeryError, effects?: Effects): Response {
  const visit = Object.assign(exchange.get("visit"), { error });
  const status = statusOf(error.code) as ContentfulStatusCode;
  if (status === 429 || status === 503)
    exchange.header("Retry-After", String(Number(error.details.retryAfter ?? 1)));
  if (status === 401)
    exchange.header(
      "WWW-Authenticate",
      site.provider ? `Bearer resource_metadata="${site.url()}${METADATA_PATH}"` : "Bearer",
    );
  const answer: Answer = {
    request: visit.request,
    error: failureOf(forCaller(error, visit.request)),
    effects,
  };
  return exchange.json(answer as object, status);
}

function noRoute(): RookeryError {
  return new RookeryError(
    "not_found",
    "There is no such route.",
    "/openapi.json lists them all. Operations take POST.",
  );
}
