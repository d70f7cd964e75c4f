import { digest } from "../core/digest.js";
import { asRookeryError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { readContent } from "../operations/content.js";
import { parseInput } from "../operations/input.js";
import type { Progress } from "../operations/operation.js";
import { ENTRY_FIELDS, rememberMany, withProgress } from "../operations/remember-many.js";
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
      throw withProgress(error, `Entry ${index}: `, " Nothing was stored.", { entry: index });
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
      if (stored.length === 0) throw error;
      const { entry } = asRookeryError(error).details;
      const details = { stored, entry: typeof entry === "number" ? stored.length + entry : undefined };
      throw withProgress(error, `After the first ${stored.length} entries, which are stored: `, "", details);
    }
    progress("Storing", stored.length, entries.length);
  }
  return stored;
}
