import { HEADERS, httpStatusOf } from "../../src/adapters/api/protocol.js";
import { type ErrorCode, EXIT_CODES } from "../../src/core/errors.js";
import { describeBytes, LIMITS } from "../../src/core/limits.js";
import { INVITATION, SCOPES } from "../../src/features/team/access.js";
import { placeComponent } from "./place.js";
import { described, json, object, ref, type Schema, text } from "./schema.js";
import type { Sources } from "./sources.js";
import type { TypeSchemas } from "./type-schemas.js";

// What all operations have in common.

const { bytes, depth, timeoutMs, rate, windowSeconds, waits } = LIMITS.request;
const PROTOCOL = "src/adapters/api/protocol.ts";

export const OVERVIEW = [
  'Each operation is a POST of `{"input", "place"}`, answered with `{"request", "result"}` or `{"request", "error"}`. `docs/api.md` in the package explains retries, `place`, the error `incomplete` and `effects`.',
  "An input's schema gives its plain form. A server also takes `null` for an absent field, and a number, a switch or a list as a string. In an input, `maxLength` counts bytes of UTF-8. Results may gain fields, and their enumerations values.",
  `A request holds at most ${describeBytes(bytes)}, nested ${depth} deep (413). A call may take ${timeoutMs / 1000} seconds, or its \`x-timeout-ms\`, beyond its \`wait\` (503). In each of a server's processes, a token has ${rate * windowSeconds} requests in ${windowSeconds} seconds, unless the server sets another rate, and ${waits} streams and waiting calls at once (429).`,
].join("\n\n");

export const OWN_SCHEMAS = ["Place", "Answer", "Refusal", "Failure", "ErrorCode"] as const;
export const REFUSAL = ref("Refusal", "responses");
export const ANSWER_HEADERS = { [HEADERS.request]: ref(HEADERS.request, "headers") };

/** Of a route in a workspace. */
export function parameters(...more: string[]): Schema[] {
  return ["workspace", HEADERS.request, ...more].map((name) => ref(name, "parameters"));
}

export function protocolSchemas(
  sources: Sources,
  types: TypeSchemas,
): Record<(typeof OWN_SCHEMAS)[number], Schema> {
  const statuses = Object.keys(EXIT_CODES).map((code) => [code, httpStatusOf(code as ErrorCode)]);
  const request = text(`The request's id, as in ${HEADERS.request}`);
  const wanted = types.of(sources.exported(PROTOCOL, "Wanted"));
  return {
    Place: placeComponent(sources),
    Answer: described(
      object({ request, effects: types.of(sources.exported(PROTOCOL, "Effects")) }, ["request"]),
      "What every answer of an operation has. One that lacks the request's id came from something else, such as a proxy.",
    ),
    Refusal: { allOf: [ref("Answer"), object({ error: ref("Failure") })] },
    Failure: {
      ...object({
        code: ref("ErrorCode"),
        message: text("The problem, then the next step"),
        problem: text("What went wrong, for people"),
        nextStep: text("What to do about it, for people"),
        details: {
          description: "Facts that a program can act on. With `incomplete` it is a `Wanted`",
          ...object(
            {
              field: text("With `invalid_input`: the field at fault"),
              entry: {
                type: "integer",
                description: "From `rememberMany`: the entry at fault, counted from 0",
              },
              currentVersion: { type: "integer", description: "With `stale_version`" },
              retryAfter: { type: "integer", description: "With `rate_limited`: seconds" },
              findings: {
                type: "array",
                items: object({ code: text("As `place.allow` takes it") }),
                description: "With `secret_found`",
              },
            },
            [],
          ),
        },
      }),
      anyOf: [
        { properties: { code: { not: { const: "incomplete" } } } },
        { properties: { code: { const: "incomplete" }, details: wanted } },
      ],
    },
    ErrorCode: {
      description:
        "`x-statuses` gives the status of each. A later server may have more: take an unknown one for `internal`.",
      type: "string",
      enum: Object.keys(EXIT_CODES),
      "x-statuses": Object.fromEntries(statuses),
    },
  };
}

function header(name: string, description: string, schema: Schema): Record<string, object> {
  return { [name]: { name, in: "header", description, schema } };
}

const REQUEST_ID = { type: "string", pattern: "^[0-9a-fA-F-]{16,64}$" };

export const PROTOCOL_COMPONENTS = {
  securitySchemes: {
    bearer: {
      type: "http",
      scheme: "bearer",
      description: `A token of the server's, or an access token of its OpenID provider. It alone decides who acts. An operation names the least scope that it needs, of ${[INVITATION, ...SCOPES].join(", ")}: each includes those before it.`,
    },
  },
  parameters: {
    workspace: {
      name: "workspace",
      in: "path",
      required: true,
      description: "The one that the token is for. Any other gives 401",
      schema: { type: "string", pattern: "^[a-z0-9][a-z0-9_-]{0,63}$" },
    },
    ...header(
      HEADERS.request,
      "Such as a UUID, and the same on a retry. The answer repeats it. For a missing or malformed one, the server makes its own",
      REQUEST_ID,
    ),
    ...header(HEADERS.key, "Stands for the input's `idempotencyKey`. If both are given, they must be equal", {
      type: "string",
      maxLength: LIMITS.labelBytes,
    }),
    ...header(
      HEADERS.retry,
      "On a retry: the milliseconds since the first try. With it, the server gives the effects of a lost answer again",
      { type: "integer", minimum: 0, maximum: 999_999_999 },
    ),
    repository: {
      name: "repository",
      in: "query",
      description: "Names the project by its git remote, such as github.com/acme/shop",
      schema: { type: "string" },
    },
    timeZone: {
      name: "timeZone",
      in: "query",
      description: "Such as Europe/Paris: UTC unless given",
      schema: { type: "string" },
    },
  },
  headers: {
    [HEADERS.request]: { description: "The request's id", required: true, schema: REQUEST_ID },
    "Retry-After": { description: "With 429 and 503: the seconds to wait", schema: { type: "integer" } },
    "WWW-Authenticate": {
      description: "With 401: `Bearer`, and `resource_metadata` if the server has an OpenID provider",
      schema: { type: "string" },
    },
  },
  responses: {
    Refusal: {
      description: "The status follows from the error's code: see `ErrorCode`",
      headers: {
        ...ANSWER_HEADERS,
        "Retry-After": ref("Retry-After", "headers"),
        "WWW-Authenticate": ref("WWW-Authenticate", "headers"),
      },
      content: json(ref("Refusal")),
    },
  },
};
