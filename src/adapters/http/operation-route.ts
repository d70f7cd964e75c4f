import { invalidField, RookeryError } from "../../core/errors.js";
import { isPlainObject } from "../../core/objects.js";
import { quote } from "../../core/text.js";
import { HEADERS } from "../api/protocol.js";
import { operationOfServer } from "../api/served.js";
import { bytesOf, readCall, readJson } from "./body.js";
import type { CallResult } from "./call.js";
import type { Api, HttpExchange } from "./site.js";

/** Allows for the time that the retry was on its way. */
const RETRY_SLACK_MS = 2000;

export async function callOperation(api: Api, exchange: HttpExchange): Promise<CallResult> {
  const { req } = exchange;
  const name = req.param("name") ?? "";
  if (!(await api.offers(name)))
    throw new RookeryError(
      "not_found",
      `This server has no operation ${quote(name)}.`,
      "/openapi.json lists them all.",
    );
  exchange.get("visit").route = name;
  const { input, place, as } = readCall(readJson(await bytesOf(req.raw)));
  const retryMs = /^\d{1,9}$/.exec(req.header(HEADERS.retry) ?? "")?.[0];
  return api.run(exchange, {
    name,
    input: await withKey(name, input ?? {}, req.header(HEADERS.key)),
    place,
    as,
    isOver: () => req.raw.signal.aborted,
    spentMs: Number(retryMs ?? 0),
    firstTried: retryMs === undefined ? undefined : new Date(Date.now() - Number(retryMs) - RETRY_SLACK_MS),
  });
}

/** A call that does no harm when repeated has no use for one. */
async function withKey(name: string, input: unknown, header: string | undefined): Promise<unknown> {
  if (!header || !isPlainObject(input)) return input;
  const operation = await operationOfServer(name);
  if (!operation || !("idempotencyKey" in operation.fields)) return input;
  if ((input.idempotencyKey ?? header) === header) return { ...input, idempotencyKey: header };
  throw invalidField("idempotencyKey", `differs from the header ${HEADERS.key}`, "Give only one of them.");
}
