import { RookeryError } from "../../../core/errors.js";
import { describeBytes, LIMITS } from "../../../core/limits.js";

/** A file of a source as it lies there, on disk or in an archive. */
export interface HeldSource {
  readonly name: string;
  readonly size: number;
  readonly modifiedAt: string;
  /** Absent in an archive. */
  readonly path?: string;
  chunks(): AsyncIterable<Uint8Array>;
}

export interface SourceListing {
  readonly files: HeldSource[];
  readonly passedOver: { place: string; reason: string }[];
}

/** What other programs leave in a folder or a zip. */
export function isClutter(name: string): boolean {
  return [".git", "node_modules", "__MACOSX", ".DS_Store"].includes(name);
}

export function requireFew(count: number, path: string): void {
  if (count <= LIMITS.import.files) return;
  throw new RookeryError(
    "too_large",
    `${path} holds over ${LIMITS.import.files} files.`,
    "Import the folders in it one by one.",
  );
}

export function requireBounded(unpacked: number, packed: number, name: string): void {
  const { wholeBytes, growth, unpackedBytes } = LIMITS.import;
  const most = Math.min(unpackedBytes, Math.max(wholeBytes, packed * growth));
  if (unpacked <= most) return;
  throw new RookeryError(
    "invalid_input",
    `${name} unpacks to over ${describeBytes(most - (most % 2 ** 20))}, which is too much for its size.`,
    "If you trust it, unpack it yourself and import that.",
  );
}
