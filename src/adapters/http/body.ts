import { invalidField, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { isPlainObject } from "../../core/objects.js";
import { clip, oneLine } from "../../core/text.js";
import { readActorId } from "../../features/agents/identity.js";
import { type Place, placeSchema } from "../api/place.js";
import { tooLarge } from "../api/protocol.js";

const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const FORM = 'Send UTF-8 JSON like {"input": {"query": "staging port"}}.';

export async function bytesOf(request: Request): Promise<Uint8Array> {
  const stated = request.headers.get("Content-Length");
  if (Number(stated) > LIMITS.request.bytes) throw tooLarge();
  // Node reads no more than was stated, and this way is much the quicker.
  if (stated !== null) return new Uint8Array(await request.arrayBuffer());
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    if ((size += chunk.length) > LIMITS.request.bytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** An empty body is an empty object. */
export function readJson(bytes: Uint8Array): unknown {
  // Before it is parsed: millions of brackets would cost seconds.
  if (isTooDeep(bytes))
    throw new RookeryError(
      "too_large",
      `The request nests deeper than ${LIMITS.request.depth} levels.`,
      "No operation takes that. Flatten it.",
    );
  try {
    return bytes.length === 0 ? {} : JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw new RookeryError("invalid_input", "The body is not JSON.", FORM);
  }
}

export function readCall(body: unknown): { input: unknown; place: Place; as?: string } {
  if (!isPlainObject(body)) throw new RookeryError("invalid_input", "The body is not an object.", FORM);
  const { input, place, as, ...rest } = body;
  const [stranger] = Object.keys(rest);
  if (stranger !== undefined)
    throw invalidField(clip(oneLine(stranger), 60), 'is not "input", "place" or "as"', FORM);
  if (as !== undefined && typeof as !== "string")
    throw invalidField("as", "is not text", "Give an agent's id.");
  const { data, error } = placeSchema.safeParse(place ?? {});
  if (data) return { input, place: data, as: as === undefined ? as : readActorId(as, "agent") };
  throw invalidField(
    ["place", ...error.issues[0]!.path].join("."),
    "is missing, too long or of the wrong form",
    "/openapi.json has its schema.",
  );
}

function isTooDeep(bytes: Uint8Array): boolean {
  let [depth, inString] = [0, false];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at]!;
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    // Square brackets and braces differ in one bit.
    else if ((byte | 0x20) === 0x7d) depth -= 1;
    else if ((byte | 0x20) === 0x7b && ++depth > LIMITS.request.depth) return true;
  }
  return false;
}
