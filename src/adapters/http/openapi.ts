import { OPENAPI } from "../api/libraries.js";
import type { HttpExchange } from "./site.js";

const TEXT = JSON.stringify(OPENAPI);

/** `docs/openapi.json`, as it was at the build. */
export function serveOpenApi(exchange: HttpExchange): Response {
  return exchange.body(TEXT, 200, { "Content-Type": "application/json" });
}
