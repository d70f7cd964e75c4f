import { asRookeryError } from "../../core/errors.js";
import { defined } from "../../core/objects.js";
import type { Runner } from "../../engine/tool.js";
import { createMcpHandler } from "../mcp/libraries.js";
import { createServer, type ServerHost } from "../mcp/server.js";
import { bytesOf, readCall, readJson } from "./body.js";
import { resultOf } from "./dispatch.js";
import { forCaller } from "./observe.js";
import { placeInQuery } from "./query-place.js";
import type { HttpExchange, Site } from "./site.js";

/** Streamable HTTP with no session, so that any process can answer any request. */
export async function serveMcp(site: Site, exchange: HttpExchange): Promise<Response> {
  const { req } = exchange;
  const [credential, visit, where] = [
    exchange.get("credential"),
    exchange.get("visit"),
    placeInQuery(exchange),
  ];
  const host: ServerHost = {
    isRemote: true,
    async serve(found, call) {
      const worker = defined({ session: (await found).session });
      const { place } = readCall({ place: { ...where, worker, source: worker.session && worker } });
      const run = (name: string, input: unknown): Promise<unknown> =>
        resultOf(site, { credential, name, input, place, isOver: () => req.raw.signal.aborted }).catch(
          (error: unknown) => {
            visit.error = asRookeryError(error);
            throw forCaller(visit.error, visit.request);
          },
        );
      return call({ run } as Runner);
    },
  };
  const parsedBody = req.method === "POST" ? readJson(await bytesOf(req.raw)) : undefined;
  return createMcpHandler(() => createServer(host)).fetch(req.raw, { parsedBody });
}
