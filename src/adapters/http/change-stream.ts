import type { ResultOf } from "../../app.js";
import { asRookeryError } from "../../core/errors.js";
import { failureOf } from "../api/protocol.js";
import { streamSSE } from "./libraries.js";
import { placeInQuery } from "./query-place.js";
import type { Api, HttpExchange } from "./site.js";

/** A comment goes out this often, which keeps proxies from closing a quiet stream. */
const HEARTBEAT_SECONDS = 15;

/** The operation `changes` as server-sent events. Each has the cursor after it as its id. */
export async function streamChanges(api: Api, exchange: HttpExchange): Promise<Response> {
  const { req } = exchange;
  const place = placeInQuery(exchange);
  const { signal } = req.raw;
  const filters = { type: req.query("type"), to: req.query("to"), allProjects: !place.project };
  const ask = async (more: object): Promise<ResultOf<"changes">> => {
    const input = { ...filters, limit: 1, ...more };
    const outcome = await api.run(exchange, { name: "changes", input, place, isOver: () => signal.aborted });
    if ("error" in outcome) throw outcome.error;
    return outcome.result as ResultOf<"changes">;
  };

  const given = req.header("Last-Event-ID") ?? req.query("after");
  // Before the stream starts, so that a bad filter or cursor gets its own status.
  const { watermark } = await ask({ after: given });
  let after = given ?? watermark;
  exchange.header("X-Accel-Buffering", "no");
  return streamSSE(exchange, async (stream) => {
    try {
      await stream.writeSSE({ event: "ready", id: after, data: "{}" });
      while (!stream.aborted && !signal.aborted) {
        const { items, cursor } = await ask({ after, wait: HEARTBEAT_SECONDS });
        after = cursor ?? after;
        if (items[0]) await stream.writeSSE({ event: "change", id: after, data: JSON.stringify(items[0]) });
        else await stream.write(":\n\n");
      }
    } catch (error) {
      const failure = failureOf(api.forCaller(asRookeryError(error), exchange.get("visit").request));
      await stream.writeSSE({ event: "error", data: JSON.stringify(failure) });
    }
  });
}
