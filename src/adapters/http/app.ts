import { actorKey } from "../../core/actors.js";
import { hasCode } from "../../core/errors.js";
import { VERSION } from "../../core/version.js";
import { principalOf, requireScope } from "../../features/team/access.js";
import { hasMembers } from "../../store/accounts.js";
import { pathOf } from "../api/protocol.js";
import { operationOfServer } from "../api/served.js";
import { METADATA_PATH } from "../api/sign-in.js";
import { addOperations, newApp, noRoute, route } from "./api-routes.js";
import { dispatch, unfinished } from "./dispatch.js";
import { answerForSpent, credentialOf } from "./gate.js";
import type { Hono } from "./libraries.js";
import { serveMcp } from "./mcp-route.js";
import { forCaller } from "./observe.js";
import { serveOpenApi } from "./openapi.js";
import type { Api, Env, Site } from "./site.js";
import { addViewer } from "./viewer-routes.js";

export function createApp(site: Site): Hono<Env> {
  const { observer, provider, stopping } = site;
  const api: Api = {
    offers: async (name) => (await operationOfServer(name)) !== undefined,
    run: (exchange, asked) => dispatch(site, { ...asked, credential: exchange.get("credential") }),
    forCaller,
    challenge: () => (provider ? `Bearer resource_metadata="${site.url()}${METADATA_PATH}"` : "Bearer"),
    observe: (visit) => observer.begin(visit),
  };
  const app = newApp(api);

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
  addViewer(app, site);

  app.use(pathOf(":workspace", "*"), async (exchange, next) => {
    try {
      exchange.set("credential", await credentialOf(site, exchange));
    } catch (error) {
      const result = hasCode(error, "unauthorized") && (await answerForSpent(site, exchange));
      if (!result) throw error;
      return exchange.json({ request: exchange.get("visit").request, result });
    }
    const { caller } = exchange.get("credential");
    Object.assign(exchange.get("visit"), {
      workspace: caller.workspace,
      actor: actorKey(principalOf(caller).actor),
    });
    if (stopping.aborted) throw unfinished("The server is stopping.");
    await site.limiter.admit(caller);
    return next();
  });
  app.all(
    pathOf(":workspace", "mcp"),
    route("mcp", (exchange) => {
      requireScope(exchange.get("credential").caller, "read");
      return serveMcp(site, exchange);
    }),
  );
  addOperations(app, api);
  return app;
}
