import { once } from "node:events";
import type { Server } from "node:http";
import { LIMITS } from "../../core/limits.js";
import { createAdaptorServer, type Hono } from "./libraries.js";
import type { Env } from "./site.js";

const GRACE_MS = 10_000;
/** Longer than proxies keep an idle connection, so that they are the ones to close it. */
const KEEP_ALIVE_MS = 75_000;

export function httpServer(app: Hono<Env>): Server {
  return createAdaptorServer({
    fetch: app.fetch,
    overrideGlobalObjects: false,
    serverOptions: { requestTimeout: LIMITS.request.timeoutMs, keepAliveTimeout: KEEP_ALIVE_MS },
  }) as Server;
}

/** Stops listening, and lets the requests that are under way finish. */
export async function drain(server: Server, graceMs = GRACE_MS): Promise<void> {
  const closed = once(server.close(), "close");
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const last = setTimeout(() => server.closeAllConnections(), graceMs);
  await closed;
  clearInterval(sweep);
  clearTimeout(last);
}
