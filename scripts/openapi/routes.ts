import { pathOf } from "../../src/adapters/api/protocol.js";
import { changes } from "../../src/features/records/feeds.js";
import { ANSWER_HEADERS, parameters, REFUSAL } from "./protocol.js";
import { described, json, object, ref, type Schema, text } from "./schema.js";

// The routes that are no operation.

const OK = { const: true };
const READS = [{ bearer: ["read"] }];
const STRING = { type: "string" };
const STRINGS = { type: "array", items: STRING };
const JSON_RPC = object({ jsonrpc: { const: "2.0" } });

function open(operationId: string, summary: string, description: string, content: object): object {
  return {
    get: {
      operationId,
      summary,
      tags: ["server"],
      security: [],
      responses: { 200: { description, headers: ANSWER_HEADERS, content }, default: REFUSAL },
    },
  };
}

export const OPEN_PATHS = {
  "/health": open(
    "server.health",
    "Tell whether the process is alive",
    "It is",
    json(object({ ok: OK, version: text("Rookery's") })),
  ),
  "/ready": open(
    "server.ready",
    "Tell whether it can take calls",
    "Its database answers, and it is not stopping",
    json(object({ ok: OK })),
  ),
  "/metrics": open(
    "server.metrics",
    "Give the process's metrics. A request with Forwarded or X-Forwarded-For gets 404",
    "In Prometheus's text format",
    { "text/plain": { schema: STRING } },
  ),
  "/openapi.json": open("server.openapi", "Give this file", "OpenAPI 3.1", json({ type: "object" })),
  "/.well-known/oauth-protected-resource": open(
    "server.resourceMetadata",
    "Name the OpenID provider to sign in with. A server that has none gives 404",
    "As RFC 9728 has it. Every path below this one gives the same",
    json(
      object(
        {
          resource: text("The server's address"),
          authorization_servers: described(STRINGS, "The provider's issuer"),
          scopes_supported: STRINGS,
          bearer_methods_supported: STRINGS,
          resource_name: STRING,
          rookery_client_id: text("The client that `rookery login` signs in as at the provider"),
        },
        ["resource", "authorization_servers"],
      ),
    ),
  ),
};

export const MCP_PATH = {
  [pathOf("{workspace}", "mcp")]: {
    post: {
      operationId: "server.mcp",
      summary: "Speak MCP over Streamable HTTP, with no session",
      description:
        "The tools, resources and prompts are those of `docs/mcp.md`. A tool that writes needs the scope write. Accept both `application/json` and `text/event-stream`.",
      tags: ["server"],
      security: READS,
      parameters: parameters("repository", "timeZone"),
      requestBody: { required: true, content: json(JSON_RPC) },
      responses: {
        200: {
          description: "The answer. A tool's failure is a result with `isError`",
          content: { ...json(JSON_RPC), "text/event-stream": { schema: STRING } },
        },
        202: { description: "A notification was taken" },
        default: {
          description: "The server's refusal, as for an operation, or MCP's own",
          content: json({ anyOf: [ref("Refusal"), JSON_RPC] }),
        },
      },
    },
  },
};

/** It shares its path with the operation `changes`. `change` is the schema of one of that's items. */
export function streamOperation(change: Schema): object {
  const given = (name: string, place: string, description: string): object => ({
    name,
    in: place,
    description,
    schema: STRING,
  });
  return {
    operationId: "server.stream",
    summary: "Follow what changes, as server-sent events",
    description:
      "`x-events` gives the JSON in each event's `data`. The `id` of `ready` and of `change` is the cursor to go on from. Without `repository`, it follows every project.",
    tags: ["server"],
    security: READS,
    parameters: [
      ...parameters("repository", "timeZone"),
      given("after", "query", "A cursor or a watermark: from now unless given"),
      given(
        "type",
        "query",
        `${changes.fields.type.description}, with commas: ${changes.fields.type.choices!.join(", ")}`,
      ),
      given("to", "query", changes.fields.to.description),
      given("Last-Event-ID", "header", "Takes the place of `after`"),
    ],
    responses: {
      200: {
        description: "It lasts until the client leaves, or an event `error` ends it",
        headers: ANSWER_HEADERS,
        content: {
          "text/event-stream": {
            schema: STRING,
            "x-events": { ready: { type: "object" }, change, error: ref("Failure") },
          },
        },
      },
      default: REFUSAL,
    },
  };
}
