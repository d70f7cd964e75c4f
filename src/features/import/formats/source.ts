import type { ForeignDatabase } from "../../../store/sqlite/foreign.js";

/** The ending of a file that is read unpacked. */
export const PACKED = /\.(?:gz|zst)$/i;

/** What its name says of its content. */
export function plainName({ name }: Pick<SourceFile, "name">): string {
  return name.replace(PACKED, "");
}

/** A file, a folder or a zip, seen alike and never written to. */
export interface Source {
  /** Absolute. */
  readonly path: string;
  /** The one file, where the path names a file that is no archive. */
  readonly only?: SourceFile;
  /** All, by name, except what is under `.git` and `node_modules`. A zip's one top folder is left off. */
  readonly files: readonly SourceFile[];
  /** In any letter case. For a source of one file, it finds the files beside that one. */
  file(name: string): SourceFile | undefined;
}

export interface OpenSource extends Source {
  /** What lies there and is not among its files. */
  readonly passedOver: readonly { readonly place: string; readonly reason: string }[];
  /** Of its files' sizes, for showing progress. */
  bytesRead(): number;
  close(): void;
}

/** Its methods throw `invalid_input`, with the file's name. */
export interface SourceFile {
  /** From the source's top, with forward slashes. */
  readonly name: string;
  readonly size: number;
  readonly modifiedAt: string;
  /** To be told where a private tag without its partner has cut a text short, if not just in this file. */
  readonly onUnpaired?: (place?: string) => void;
  /** Unpacked, if its name ends in `.gz` or `.zst`. */
  bytes(): AsyncIterable<Uint8Array>;
  /** A copy, with what its WAL holds. Nothing if the file is not SQLite. */
  database(): Promise<ForeignDatabase | undefined>;
}
