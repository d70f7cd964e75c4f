import { digest } from "../core/digest.js";
import { asRookeryError, RookeryError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { readContent } from "../operations/content.js";
import { parseInput } from "../operations/input.js";
import type { Progress } from "../operations/operation.js";
import { ENTRY_FIELDS, NOTHING_STORED, rememberMany, withProgress } from "../operations/remember-many.js";
import { type Line, runServed } from "./served.js";

/** A retry finds its receipts by these, so they must not change. */
const PART = { entries: 1000, bytes: LIMITS.request.bytes / 8 };

/** `rememberMany` takes any number, and a request does not. */
export async function rememberInParts(
  line: Line,
  given: unknown,
  progress: Progress,
): Promise<{ id: string }[]> {
  const { entries, idempotencyKey: key } = parseInput(rememberMany.fields, given);
  const parts: object[][] = [];
  let bytes = 0;
  for (const [index, entry] of entries.entries()) {
    try {
      const input = parseInput(ENTRY_FIELDS, entry);
      await readContent({ now: new Date(), workplace: line.workplace }, input);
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

  const stored: { id: string }[] = [];
  for (const [number, part] of parts.entries()) {
    const idempotencyKey = key === undefined || number === 0 ? key : digest([key, number]);
    try {
      stored.push(
        ...((await runServed(line, "rememberMany", { entries: part, idempotencyKey })) as { id: string }[]),
      );
    } catch (error) {
      const { details, code, problem, nextStep } = asRookeryError(error);
      const at =
        code === "secret_found" ? await firstWithSecret(part, line.link.backend.allow) : details.entry;
      const entry = typeof at === "number" ? stored.length + at : undefined;
      const named = entry === undefined ? problem : `Entry ${entry}: ${problem.replace(/^Entry \d+: /, "")}`;
      if (stored.length === 0)
        throw new RookeryError(code, named, nextStep, { details: { ...details, entry } });
      const then = `${nextStep.replace(NOTHING_STORED, "")} The first ${stored.length} entries are stored.`;
      throw new RookeryError(code, named, then, { details: { ...details, entry, stored } });
    }
    progress("Storing", stored.length, entries.length);
  }
  return stored;
}

/** The server's refusal does not say where. */
async function firstWithSecret(
  part: readonly object[],
  allowed: readonly string[] = [],
): Promise<number | undefined> {
  const { screen } = await import("../operations/screen.js");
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
