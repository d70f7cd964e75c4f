import { hash } from "node:crypto";
import { invalidField, RookeryError } from "../../../core/errors.js";
import { describeBytes, LIMITS } from "../../../core/limits.js";

// A batch is events as JSON Lines. A manifest lists the checksums of a snapshot's batches, in order.

const CHECKSUM = /^[0-9a-f]{64}$/;

export function checksumOf(text: string): string {
  return hash("sha256", text);
}

export function batchOf(lines: readonly string[]): string {
  return lines.join("\n");
}

export function batchLinesOf(batch: string): string[] {
  return batch.split("\n");
}

/** `bytes` counts a line break for each line. */
export function fitsBatch(lines: number, bytes: number): boolean {
  return lines <= 1 || (lines <= LIMITS.move.events && bytes <= LIMITS.move.bytes);
}

export function manifestOf(checksums: readonly string[]): string {
  return checksums.join(" ");
}

export function readManifest(manifest: string): string[] {
  const checksums = manifest.split(" ");
  if (!checksums.every((checksum) => CHECKSUM.test(checksum)))
    throw invalidField(
      "manifest",
      "is no list of checksums",
      "Give each batch's SHA-256 in lower-case hex, with one space between two.",
    );
  requireRoom(checksums.length);
  return checksums;
}

export function requireRoom(batches: number): void {
  const { batches: most, events, bytes } = LIMITS.move;
  if (batches <= most) return;
  throw new RookeryError(
    "over_limit",
    `A move takes at most ${most} batches, which is ${most * events} events or ${describeBytes(most * bytes)}.`,
    "Choose fewer projects, and give the others a workspace of their own.",
  );
}
