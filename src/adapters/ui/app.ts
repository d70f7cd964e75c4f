import { pathOf } from "../api/protocol.js";
import type { ViewerSettings } from "../api/viewer.js";
import { addOperations, newApp } from "../http/api-routes.js";
import type { Hono } from "../http/libraries.js";
import { serveOpenApi } from "../http/openapi.js";
import type { Env } from "../http/site.js";
import { serveViewerFile } from "../http/viewer-files.js";
import type { ViewerHost } from "./host.js";
import { localApi } from "./local-api.js";

export function createApp(host: ViewerHost): Hono<Env> {
  const { guard } = host;
  const api = localApi(host);
  const app = newApp(api);
  app.use(async (exchange, next) => {
    guard.checkSender(exchange);
    await next();
  });
  app.use(pathOf(":workspace", "*"), async (exchange, next) => {
    guard.checkBearer(exchange);
    await next();
  });
  addOperations(app, api);

  app.on("GET", ["/", "/index.html"], (exchange) => {
    if (guard.takeTicket(exchange.req.query("ticket"))) return exchange.redirect(`/?token=${guard.token}`);
    if (guard.admitsToPage(exchange)) return serveViewerFile(exchange, "index.html");
    exchange.header("WWW-Authenticate", api.challenge());
    return serveViewerFile(exchange, "locked.html", 401);
  });
  app.get("/settings.json", (exchange) => exchange.json({ mode: "local" } satisfies ViewerSettings));
  app.get("/openapi.json", serveOpenApi);
  app.get("/:file", (exchange) => serveViewerFile(exchange, exchange.req.param("file")));
  return app;
}
