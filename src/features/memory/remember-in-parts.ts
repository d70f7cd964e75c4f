import { randomUUID } from "node:crypto";
import { digest } from "../../core/digest.js";
import { asRookeryError, hasCode, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { parseInput } from "../../engine/input.js";
import type { Progress } from "../../engine/operation.js";
import { noting } from "../../engine/unfinished.js";
import { readContent } from "./content.js";
import {
  ENTRY_FIELDS,
  GONE,
  NOTHING_STORED,
  rememberMany,
  SAFE_TO_REPEAT,
  withProgress,
} from "./remember-many.js";
import type { UnfinishedCall } from "../../machine/unfinished.js";
import { sendOnce } from "../../engine/send-once.js";
import { type RemoteCall, runServed } from "../../adapters/remote/served.js";

/** A retry finds its receipts by these, so they must not change. */
const PART = { entries: 1000, bytes: LIMITS.request.bytes / 8 };

/** `rememberMany` takes any number, and a request does not. */
export async function rememberInParts(
  line: RemoteCall,
  given: unknown,
  progress: Progress,
): Promise<{ id: string }[]> {
  const { entries, idempotencyKey: key } = parseInput(rememberMany.fields, given);
  const parts: object[][] = [];
  let bytes = 0;
  for (const [index, entry] of entries.entries()) {
    try {
      const input = parseInput(ENTRY_FIELDS, entry);
      await readContent({ now: new Date(), scope: line.scope }, input);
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

  const notes = await line.workplace.ports.files.unfinishedCall!();
  return noting(notes, () =>
    sendParts(line, notes, parts, key, (done) => progress("Storing", done, entries.length)),
  );
}

type Stored = { id: string }[];

/** The first part has the call's key, and the others' follow from it. */
async function sendParts(
  line: RemoteCall,
  notes: UnfinishedCall,
  parts: readonly object[][],
  given: string | undefined,
  progress: (done: number) => void,
): Promise<Stored> {
  const stored: Stored = [];
  const where = [line.link.backend.workspace, line.scope.checkout()?.name];
  let key = given ?? randomUUID();
  for (const [number, entries] of parts.entries()) {
    const [content, newKey] = [[where, entries], number === 0 ? key : digest([key, number])];
    const send = (idempotencyKey: string): Promise<Stored> => {
      if (number === 0) key = idempotencyKey;
      return runServed(line, "rememberMany", { entries, idempotencyKey }) as Promise<Stored>;
    };
    try {
      // A caller who repeats a call with the key that its error named finishes it too.
      if (given !== undefined) notes.resume(content);
      stored.push(
        ...(await (given === undefined
          ? sendOnce(notes, { content, newKey, send, stands: ([first]) => isKept(line, first!.id) })
          : send(newKey))),
      );
    } catch (error) {
      throw await explained(line, asRookeryError(error), entries, stored, key);
    }
    progress(stored.length);
  }
  return stored;
}

/** A caller may have taken back what a failed call stored, before making it again. */
function isKept(line: RemoteCall, id: string): Promise<boolean> {
  return runServed(line, "get", { id }).then(
    (record) => !GONE.includes((record as { status: string }).status),
    (error: unknown) => {
      if (hasCode(error, "not_found")) return false;
      throw error;
    },
  );
}

async function explained(
  line: RemoteCall,
  { details, code, problem, nextStep }: RookeryError,
  part: readonly object[],
  stored: Stored,
  idempotencyKey: string,
): Promise<RookeryError> {
  const at = code === "secret_found" ? await firstWithSecret(part, line.link.backend.allow) : details.entry;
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
async function firstWithSecret(
  part: readonly object[],
  allowed: readonly string[] = [],
): Promise<number | undefined> {
  const { screen } = await import("../team/screen.js");
  for (const [index, payload] of part.entries())
    if (
      await screen([{ type: "", payload }], allowed).then(
        () => false,
        () => true,
      )
    )
      return index;
  return undefined;
}
