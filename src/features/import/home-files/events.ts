import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import * as z from "zod/mini";
import { LOCAL_HUMAN } from "../../../core/actors.js";
import { RookeryError } from "../../../core/errors.js";
import { EVENT_FORMAT, type LogEvent } from "../../../core/events.js";
import { importedId } from "../../../core/imported-ids.js";
import { describeBytes, LIMITS } from "../../../core/limits.js";
import { isPlainObject } from "../../../core/objects.js";
import { quote } from "../../../core/text.js";
import type { HomeFile } from "../port.js";
import { isOwnFile } from "./places.js";

// In an export and a backup, a person's files stand after the log, in the form of its events. They never enter a
// log, so no keep and no server gets them. Nothing in one depends on when or where it was written out.

const FILE_EVENT = "file.copied";
/** So that no line is too long to import. */
const PART_BYTES = 1024 * 1024;

const storedPart = z.strictObject({
  path: z.string(),
  executable: z.boolean(),
  /** From 1. */
  part: z.int(),
  parts: z.int().check(z.positive()),
  text: z.optional(z.string()),
  base64: z.optional(z.string()),
});

/** `before` is how many such events came before these. */
export function eventsOfFile({ path, bytes, executable }: HomeFile, before: number): LogEvent[] {
  const parts = Math.max(1, Math.ceil(bytes.length / PART_BYTES));
  return Array.from({ length: parts }, (_, index) => {
    const piece = Buffer.from(bytes.subarray(index * PART_BYTES, (index + 1) * PART_BYTES));
    const content =
      isUtf8(piece) && !piece.includes(0) ? { text: piece.toString() } : { base64: piece.toString("base64") };
    return {
      id: importedId(FILE_EVENT, [path, executable, index, hash("sha256", piece)]),
      type: FILE_EVENT,
      format: EVENT_FORMAT,
      workspace: "local",
      record: `file:${path}`,
      version: index + 1,
      time: new Date(0).toISOString(),
      origin: "0".repeat(26),
      counter: before + index + 1,
      clock: "000000000000000-000000",
      actor: LOCAL_HUMAN,
      payload: { path, executable, part: index + 1, parts, ...content },
    };
  });
}

/** One of a newer format is left for the check that refuses every such event. */
function isFileEvent(value: unknown): value is { payload?: unknown } {
  return isPlainObject(value) && value.type === FILE_EVENT && Number(value.format) <= EVENT_FORMAT;
}

export interface PlacedValue {
  readonly place: string;
  readonly value?: unknown;
}

/** Passes on the entries of an export or a backup, with each file's events put together as that `file`. */
export async function* withFiles(
  entries: AsyncIterable<PlacedValue>,
  onDamage: (error: RookeryError, place: string) => void,
): AsyncGenerator<PlacedValue & { readonly file?: HomeFile }> {
  let open: { readonly place: string; readonly path: string; readonly pieces: Buffer[] } | undefined;
  const damaged = (place: string, cause: string): void => onDamage(malformed(place, cause), place);
  const requireWhole = (): void => open && damaged(open.place, `the end of ${quote(open.path)} is missing`);
  for await (const entry of entries) {
    const { place, value } = entry;
    if (!isFileEvent(value)) {
      yield entry;
      continue;
    }
    const part = partIn(value.payload);
    if (typeof part === "string") {
      damaged(place, part);
      continue;
    }
    const { path, executable, text, base64 = "" } = part;
    if (part.part === 1) {
      requireWhole();
      open = { place, path, pieces: [] };
    }
    if (open?.path !== path || part.part !== open.pieces.length + 1) {
      damaged(place, `an earlier part of ${quote(path)} is missing`);
      continue;
    }
    const { pieces } = open;
    if (pieces.push(text === undefined ? Buffer.from(base64, "base64") : Buffer.from(text)) < part.parts)
      continue;
    open = undefined;
    yield { place, file: { path, executable, bytes: Buffer.concat(pieces) } };
  }
  requireWhole();
}

/** Or else what is wrong with it. */
function partIn(payload: unknown): z.infer<typeof storedPart> | string {
  const { data } = storedPart.safeParse(payload);
  if (!data || (data.text ?? data.base64) === undefined) return "its payload is not that of a file";
  if (!isOwnFile(data.path)) return `${quote(data.path)} is no place for a file of yours in a home`;
  return data.parts * PART_BYTES > LIMITS.homeFileBytes
    ? `it is over ${describeBytes(LIMITS.homeFileBytes)}`
    : data;
}

function malformed(place: string, cause: string): RookeryError {
  return new RookeryError(
    "damaged",
    `The file at ${place} is malformed: ${cause}.`,
    "Use another backup or export.",
  );
}
