import { OPENAPI } from "../api/libraries.js";
import type { Exchange } from "./site.js";

const TEXT = JSON.stringify(OPENAPI);

/** `docs/openapi.json`, as it was at the build. */
export function serveOpenApi(exchange: Exchange): Response {
  return exchange.body(TEXT, 200, { "Content-Type": "application/json" });
}
