import { randomUUID } from "node:crypto";
import { digest } from "../../core/digest.js";
import { asRookeryError, hasCode, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { parseInput } from "../../engine/input.js";
import type { RemoteCall } from "../../engine/remote.js";
import { sendOnce } from "../../engine/send-once.js";
import { noting } from "../../engine/unfinished.js";
import type { UnfinishedCall } from "../../machine/unfinished.js";
import { readContent } from "./content.js";
import {
  ENTRY_FIELDS,
  GONE,
  NOTHING_STORED,
  rememberMany,
  SAFE_TO_REPEAT,
  withProgress,
} from "./remember-many.js";

/** A retry finds its receipts by these, so they must not change. */
const PART = { entries: 1000, bytes: LIMITS.request.bytes / 8 };

/** `rememberMany` takes any number, and a request does not. */
export async function rememberInParts(call: RemoteCall, given: unknown): Promise<{ id: string }[]> {
  const { entries, idempotencyKey: key } = parseInput(rememberMany.fields, given);
  const parts: object[][] = [];
  let bytes = 0;
  for (const [index, entry] of entries.entries()) {
    try {
      const input = parseInput(ENTRY_FIELDS, entry);
      await readContent({ now: new Date(), scope: call.scope }, input);
      const size = Buffer.byteLength(JSON.stringify(input));
      if (index === 0 || parts.at(-1)!.length === PART.entries || bytes + size > PART.bytes) {
        parts.push([]);
        bytes = 0;
      }
      parts.at(-1)!.push(input);
      bytes += size;
    } catch (error) {
      throw withProgress(error, `Entry ${index}: `, NOTHING_STORED, { entry: index });
    }
  }

  const notes = await call.ports.files.unfinishedCall!();
  return noting(notes, () =>
    sendParts(call, notes, parts, key, (done) => call.progress("Storing", done, entries.length)),
  );
}

type Stored = { id: string }[];

/** The first part has the call's key, and the others' follow from it. */
async function sendParts(
  call: RemoteCall,
  notes: UnfinishedCall,
  parts: readonly object[][],
  given: string | undefined,
  progress: (done: number) => void,
): Promise<Stored> {
  const stored: Stored = [];
  const where = [call.server.workspace, call.scope.checkout()?.name];
  let key = given ?? randomUUID();
  for (const [number, entries] of parts.entries()) {
    const [content, newKey] = [[where, entries], number === 0 ? key : digest([key, number])];
    const send = (idempotencyKey: string): Promise<Stored> => {
      if (number === 0) key = idempotencyKey;
      return call.onServer("rememberMany", { entries, idempotencyKey });
    };
    try {
      // A caller who repeats a call with the key that its error named finishes it too.
      if (given !== undefined) notes.resume(content);
      stored.push(
        ...(await (given === undefined
          ? sendOnce(notes, { content, newKey, send, stands: ([first]) => isKept(call, first!.id) })
          : send(newKey))),
      );
    } catch (error) {
      throw await explained(call, asRookeryError(error), entries, stored, key);
    }
    progress(stored.length);
  }
  return stored;
}

/** A caller may have taken back what a failed call stored, before making it again. */
function isKept(call: RemoteCall, id: string): Promise<boolean> {
  return call.onServer("get", { id }).then(
    (record) => !GONE.includes(record.status),
    (error: unknown) => {
      if (hasCode(error, "not_found")) return false;
      throw error;
    },
  );
}

async function explained(
  call: RemoteCall,
  { details, code, problem, nextStep }: RookeryError,
  part: readonly object[],
  stored: Stored,
  idempotencyKey: string,
): Promise<RookeryError> {
  const at = code === "secret_found" ? await firstWithSecret(call, part) : details.entry;
  const entry = typeof at === "number" ? stored.length + at : undefined;
  const named = entry === undefined ? problem : `Entry ${entry}: ${problem.replace(/^Entry \d+: /, "")}`;
  const more = { ...details, entry, idempotencyKey };
  const then = `${nextStep}${code === "unreachable" ? SAFE_TO_REPEAT : ""}`;
  if (stored.length === 0) return new RookeryError(code, named, then, { details: more });
  // The part whose reply was lost may be stored too.
  const first = code === "unreachable" ? "At least the first" : "The first";
  return new RookeryError(
    code,
    named,
    `${then.replace(NOTHING_STORED, "")} ${first} ${stored.length} entries are stored.`,
    {
      details: { ...more, stored },
    },
  );
}

/** The server's refusal does not say where. */
async function firstWithSecret(call: RemoteCall, part: readonly object[]): Promise<number | undefined> {
  for (const [index, entry] of part.entries()) if (await call.holdsSecret(entry)) return index;
  return undefined;
}
